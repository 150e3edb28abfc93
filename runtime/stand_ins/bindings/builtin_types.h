// pybind11's classes for Python's own types, its exceptions, and its free functions.
#pragma once

// `name` converts any other object, as Python's `python(object)` does. An empty `python` only
// checks.
#define __CUBINET_PYTHON_TYPE(name, python, ...)                                                \
  using __Kind = __cubinet::Code<__VA_ARGS__>;                                                  \
  name(handle given, __borrowed tag) : object(given, tag) {}                                    \
  name(const object& given)                                                                     \
      : name(given ? __cubinet::ask<object>(::__cubinet::calls::python_convert(), __Kind::text, \
                                            python, given)                                      \
                   : given,                                                                     \
             __borrowed()) {}                                                                   \
  name(const __accessor& given) : name(object(given)) {}
#define __CUBINET_PYTHON_SIZE                                   \
  size_t size() const { return __apply<size_t>("len", *this); } \
  bool empty() const { return size() == 0; }

namespace pybind11 {

struct none : object {
  __CUBINET_PYTHON_TYPE(none, "", 'N', 'o', 'n', 'e')
  none() : object(pybind11::cast(std::nullopt)) {}
  template <class Type>
  operator std::optional<Type>() const {
    return {};
  }
};
struct ellipsis : object {
  ellipsis() : object(pybind11::cast(__cubinet::make_value(__cubinet::Kind::ellipsis))) {}
};
struct bool_ : object {
  __CUBINET_PYTHON_TYPE(bool_, "bool", 'b', 'o', 'o', 'l')
  bool_(bool value = false) : object(pybind11::cast(value)) {}
  operator bool() const { return cast<bool>(); }
};
struct int_ : object {
  __CUBINET_PYTHON_TYPE(int_, "int", 'i', 'n', 't')
  int_() : int_(0) {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  int_(Integer value) : object(pybind11::cast(+value)) {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  operator Integer() const {
    return cast<std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>>();
  }
};
struct float_ : object {
  __CUBINET_PYTHON_TYPE(float_, "float", 'f', 'l', 'o', 'a', 't')
  float_(double value = 0) : object(pybind11::cast(value)) {}
  operator double() const { return cast<double>(); }
  operator float() const { return cast<double>(); }
};
struct str : object {
  __CUBINET_PYTHON_TYPE(str, "str", 's', 't', 'r')
  explicit str(handle given) : str(object(given, __borrowed())) {}
  str(const char* text = "") : object(pybind11::cast(text)) {}
  str(const char* text, size_t length) : str(std::string_view(text, length)) {}
  str(const std::string& text) : object(pybind11::cast(text)) {}
  str(std::string_view text) : object(pybind11::cast(text)) {}
  operator std::string() const { return cast<std::string>(); }
  template <class... Arguments>
  str format(Arguments&&... arguments) const {
    return attr("format")(std::forward<Arguments>(arguments)...);
  }
};
struct bytes : object {
  __CUBINET_PYTHON_TYPE(bytes, "", 'b', 'y', 't', 'e', 's')
  bytes(const char* text, size_t length)
      : object(__cubinet::ask<object>(::__cubinet::calls::bytes_at(), uint64_t(text), length)) {}
  bytes(const char* text = "") : bytes(text, strlen(text)) {}
  bytes(const std::string& text) : bytes(text.data(), text.size()) {}
  operator std::string() const { return cast<std::string>(); }
  operator std::string_view() const { return cast<std::string_view>(); }
};
struct bytearray : object {
  __CUBINET_PYTHON_TYPE(bytearray, "bytearray", 'b', 'y', 't', 'e', 'a', 'r', 'r', 'a', 'y')
  __CUBINET_PYTHON_SIZE
  bytearray(const char* text, size_t length) : bytearray(object(bytes(text, length))) {}
  explicit operator std::string() const { return cast<std::string>(); }
};
struct iterable : object {
  __CUBINET_PYTHON_TYPE(iterable, "", 'i', 't', 'e', 'r', 'a', 'b', 'l', 'e')
};
struct function : object {
  __CUBINET_PYTHON_TYPE(function, "", 'f', 'u', 'n', 'c', 't', 'i', 'o', 'n')
  function() {}
};
struct cpp_function : function {
  template <class Callable>
  cpp_function(Callable callable) : function(made(std::move(callable)), __borrowed()) {}

 private:
  template <class Callable>
  static object made(Callable callable) {
    __cubinet::push_function(std::move(callable));
    return __cubinet::Convert<object>::from(
        *cubinet_request_of(::__cubinet::calls::identity(), "H;", 1));
  }
};
struct slice : object {
  __CUBINET_PYTHON_TYPE(slice, "", 's', 'l', 'i', 'c', 'e')
  slice(std::optional<ssize_t> start, std::optional<ssize_t> stop, std::optional<ssize_t> step)
      : object(__apply("slice", start, stop, step)) {}
  template <class Size>
  bool compute(typename __cubinet::Itself<Size>::type length, Size* start, Size* stop, Size* step,
               Size* count) const {
    const object bounds = attr("indices")(length);
    std::tie(*start, *stop, *step) = bounds.cast<std::tuple<ssize_t, ssize_t, ssize_t>>();
    *count =
        __apply<size_t>("len", __apply("range", ssize_t(*start), ssize_t(*stop), ssize_t(*step)));
    return true;
  }
};

struct sequence : object {
  __CUBINET_PYTHON_TYPE(sequence, "", 's', 'e', 'q', 'u', 'e', 'n', 'c', 'e')
  __CUBINET_PYTHON_SIZE
};
struct list : object {
  __CUBINET_PYTHON_TYPE(list, "list", 'l', 'i', 's', 't')
  __CUBINET_PYTHON_SIZE
  list() : list(0) {}
  template <class Size, std::enable_if_t<std::is_integral_v<Size>, int> = 0>
  explicit list(Size length)
      : object(__cubinet::ask<object>(::__cubinet::calls::empty_list(), length)) {}
  template <class Item>
  void append(Item&& item) const {
    attr("append")(std::forward<Item>(item));
  }
  template <class Item>
  void insert(ssize_t at, Item&& item) const {
    attr("insert")(at, std::forward<Item>(item));
  }
  void clear() const { attr("clear")(); }
};
struct tuple : object {
  __CUBINET_PYTHON_TYPE(tuple, "tuple", 't', 'u', 'p', 'l', 'e')
  __CUBINET_PYTHON_SIZE
  tuple() : tuple(0) {}
  template <class Size, std::enable_if_t<std::is_integral_v<Size>, int> = 0>
  explicit tuple(Size length)
      : object(__cubinet::ask<object>(::__cubinet::calls::empty_tuple(), length)) {}
};
struct set : object {
  __CUBINET_PYTHON_TYPE(set, "set", 's', 'e', 't')
  __CUBINET_PYTHON_SIZE
  set() : object(__apply("set")) {}
  template <class Item>
  bool add(Item&& item) const {
    attr("add")(std::forward<Item>(item));
    return true;
  }
  void clear() const { attr("clear")(); }
};

struct dict : object {
  __CUBINET_PYTHON_TYPE(dict, "dict", 'd', 'i', 'c', 't')
  __CUBINET_PYTHON_SIZE
  template <class... Keywords,
            std::enable_if_t<
                ((__is_keyword_argument<Keywords> || std::is_same_v<Keywords, __unpacked>) && ...),
                int> = 0>
  dict(const Keywords&... keywords) : object(__apply("dict").get_type()(keywords...)) {}
  void clear() const { attr("clear")(); }

  struct __iterator {
    const std::pair<handle, handle>& operator*() const {
      return item = {(*at)[0].ptr(), (*at)[1].ptr()};
    }
    const std::pair<handle, handle>* operator->() const { return &**this; }
    __iterator& operator++() {
      ++at;
      return *this;
    }
    bool operator==(const __iterator& other) const { return at == other.at; }
    bool operator!=(const __iterator& other) const { return at != other.at; }
    iterator at;
    mutable std::pair<handle, handle> item;
  };
  __iterator begin() const { return {attr("items")().begin()}; }
  __iterator end() const { return {}; }
};

/// A function's last parameters may be these two.
struct args : tuple {
  using __Kind = __cubinet::Code<'a', 'r', 'g', 's'>;
  using tuple::tuple;
};
struct kwargs : dict {
  using __Kind = __cubinet::Code<'k', 'w', 'a', 'r', 'g', 's'>;
  using dict::dict;
};

struct capsule : object {
  __CUBINET_PYTHON_TYPE(capsule, "", 'c', 'a', 'p', 's', 'u', 'l', 'e')
  explicit capsule(const void* memory, void (*release)(void*) = nullptr)
      : object(__cubinet::ask<object>(::__cubinet::calls::capsule(), uint64_t(memory),
                                      release ? releaser(release) : none())) {}
  template <class Type = void>
  Type* get_pointer() const {
    return (Type*)attr("address").cast<uint64_t>();
  }
  template <class Type>
  operator Type*() const {
    return get_pointer<Type>();
  }

 private:
  static object releaser(void (*release)(void*)) {
    return cpp_function([release](uint64_t memory) { release((void*)memory); });
  }
};

struct type : object {
  __CUBINET_PYTHON_TYPE(type, "", 't', 'y', 'p', 'e')
  static type of(handle given) { return given.get_type(); }
  template <class Bound>
  static type of() {
    return __cubinet::ask<type>(::__cubinet::calls::type_of(), __cubinet::name_of<Bound>());
  }
};

template <return_value_policy = return_value_policy::automatic_reference, class... Items>
tuple make_tuple(Items&&... items) {
  return pybind11::cast(std::make_tuple(__accessor::as_object(std::forward<Items>(items))...));
}
inline size_t len(handle given) { return __apply<size_t>("len", given); }
inline str repr(handle given) { return __apply("repr", given); }
inline ssize_t hash(handle given) { return __apply<ssize_t>("hash", given); }
inline iterator iter(handle given) { return given.begin(); }
template <class Key>
bool hasattr(handle given, const Key& name) {
  return __apply<bool>("hasattr", given, name);
}
template <class Key, class... Otherwise>
object getattr(handle given, const Key& name, const Otherwise&... otherwise) {
  return __apply("getattr", given, name, otherwise...);
}
template <class Key>
void setattr(handle given, const Key& name, handle value) {
  __apply<void>("setattr", given, name, value);
}
template <class Key>
void delattr(handle given, const Key& name) {
  __apply<void>("delattr", given, name);
}
inline bool isinstance(handle given, handle kind) {
  return __apply<bool>("isinstance", given, kind);
}
template <class Type>
bool isinstance(handle given) {
  if constexpr (std::is_base_of_v<handle, Type>)
    return given && __cubinet::ask<bool>(::__cubinet::calls::is_kind(), Type::__Kind::text, given);
  else
    return isinstance(given, type::of<Type>());
}
template <class... Arguments>
void print(Arguments&&... arguments) {
  __cubinet::ask<object>(::__cubinet::calls::builtin(),
                         "print")(std::forward<Arguments>(arguments)...);
}
inline std::ostream& operator<<(std::ostream& stream, const handle& given) {
  return stream << std::string(str(given));
}

#define __CUBINET_PYTHON_ERROR(name, python) \
  __CUBINET_EXCEPTION(name, std::runtime_error, python " pybind11::" #name " std::runtime_error")
__CUBINET_PYTHON_ERROR(attribute_error, "AttributeError")
__CUBINET_PYTHON_ERROR(buffer_error, "BufferError")
__CUBINET_PYTHON_ERROR(cast_error, "RuntimeError")
__CUBINET_PYTHON_ERROR(import_error, "ImportError")
__CUBINET_PYTHON_ERROR(index_error, "IndexError")
__CUBINET_PYTHON_ERROR(key_error, "KeyError")
__CUBINET_PYTHON_ERROR(type_error, "TypeError")
__CUBINET_PYTHON_ERROR(value_error, "ValueError")
struct stop_iteration : __cubinet::Raising<std::runtime_error> {
  explicit stop_iteration(const std::string& message = "")
      : __cubinet::Raising<std::runtime_error>(message) {}
  const char* __classes() const override {
    return "StopIteration pybind11::stop_iteration std::runtime_error";
  }
};

/// Only a handler makes one. The names of the Python exception's classes follow its own.
struct error_already_set : __cubinet::Raising<std::__with_message> {
  error_already_set(const char* message, const char* classes)
      : __cubinet::Raising<std::__with_message>(message), classes_(classes) {}
  const char* __classes() const override { return "RuntimeError pybind11::error_already_set"; }
  bool matches(handle kind) const {
    return (classes_ + ' ').find(' ' + kind.attr("__name__").cast<std::string>() + ' ') !=
           std::string::npos;
  }

 private:
  std::string classes_;
};

}  // namespace pybind11

// The classes are Python's for good, so the reference that each of these takes is never dropped.
#define __CUBINET_BUILTIN(name) \
  (::__cubinet::ask<::pybind11::object>(::__cubinet::calls::builtin(), name).release().ptr())
#define PyExc_AttributeError __CUBINET_BUILTIN("AttributeError")
#define PyExc_Exception __CUBINET_BUILTIN("Exception")
#define PyExc_ImportError __CUBINET_BUILTIN("ImportError")
#define PyExc_IndexError __CUBINET_BUILTIN("IndexError")
#define PyExc_KeyError __CUBINET_BUILTIN("KeyError")
#define PyExc_RuntimeError __CUBINET_BUILTIN("RuntimeError")
#define PyExc_StopIteration __CUBINET_BUILTIN("StopIteration")
#define PyExc_TypeError __CUBINET_BUILTIN("TypeError")
#define PyExc_ValueError __CUBINET_BUILTIN("ValueError")
#define PyExc_ZeroDivisionError __CUBINET_BUILTIN("ZeroDivisionError")
