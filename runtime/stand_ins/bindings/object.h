// pybind11's `handle` and `object`, and what any Python object can do. _torch/objects.py answers.
#pragma once
#define __CUBINET_HAS_OBJECTS

#include <cubinet/bindings/function.h>
#include <cubinet/bindings/held.h>
#include <cubinet/std/ostream.h>

/// The address of a record, so it serves only to be handed back to pybind11.
struct PyObject;

namespace pybind11 {

using ssize_t = ::ssize_t;
using size_t = ::size_t;
class handle;
class object;
class iterator;
class __accessor;
struct __unpacked;
template <class Type>
struct arg_v;
template <class Type>
constexpr bool __is_keyword_argument = false;
template <class Type>
constexpr bool __is_keyword_argument<arg_v<Type>> = true;

/// Calls a function of Python's `operator` or `builtins`.
template <class Result = object, class... Arguments>
Result __apply(const char* name, const Arguments&... arguments) {
  return __cubinet::ask<Result>(__cubinet::calls::python_apply(), name, arguments...);
}

/// What `Self::ptr()` gives is the object.
template <class Self>
class __object_api {
 public:
  template <class Type>
  Type cast() const;
  template <class Key>
  __accessor attr(const Key& name) const;
  template <class Key>
  __accessor operator[](const Key& key) const;
  __accessor doc() const;
  template <return_value_policy = return_value_policy::automatic_reference, class... Arguments>
  object operator()(Arguments&&... arguments) const;
  __unpacked operator*() const;
  iterator begin() const;
  iterator end() const;
  object get_type() const;

  template <class Item>
  bool contains(const Item& item) const {
    return __apply<bool>("contains", self(), item);
  }
  template <class Other>
  bool is(const __object_api<Other>& other) const {
    return self().ptr() == static_cast<const Other&>(other).ptr();
  }
  bool is_none() const { return __apply<bool>("is_", self(), std::nullopt); }
#define __CUBINET_PYTHON_TEST(name, python)                                 \
  template <class Other>                                                    \
  bool name(const __object_api<Other>& other) const {                       \
    return __apply<bool>(python, self(), static_cast<const Other&>(other)); \
  }
  __CUBINET_PYTHON_TEST(equal, "eq")
  __CUBINET_PYTHON_TEST(not_equal, "ne")
  __CUBINET_PYTHON_TEST(operator<, "lt")
  __CUBINET_PYTHON_TEST(operator<=, "le")
  __CUBINET_PYTHON_TEST(operator>, "gt")
  __CUBINET_PYTHON_TEST(operator>=, "ge")
#define __CUBINET_PYTHON_OPERATOR(op, python)                                 \
  template <class Other, class Result = object>                               \
  Result operator op(const __object_api<Other>& other) const {                \
    return __apply<Result>(python, self(), static_cast<const Other&>(other)); \
  }
  __CUBINET_PYTHON_OPERATOR(+, "add")
  __CUBINET_PYTHON_OPERATOR(-, "sub")
  __CUBINET_PYTHON_OPERATOR(*, "mul")
  __CUBINET_PYTHON_OPERATOR(/, "truediv")
  __CUBINET_PYTHON_OPERATOR(|, "or_")
  __CUBINET_PYTHON_OPERATOR(&, "and_")
  __CUBINET_PYTHON_OPERATOR(^, "xor")
  template <class Result = object>
  Result operator-() const {
    return __apply<Result>("neg", self());
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

class handle : public __object_api<handle> {
 public:
  using __Kind = __cubinet::Code<>;
  constexpr handle() {}
  template <class Pointer,
            std::enable_if_t<std::__is_among<Pointer, PyObject*, std::nullptr_t>, int> = 0>
  handle(Pointer given) : __record((__cubinet::Record*)given) {}

  PyObject* ptr() const { return (PyObject*)__record; }
  explicit operator bool() const { return __record != nullptr; }
  const handle& inc_ref() const {
    __cubinet::retained(__record);
    return *this;
  }
  const handle& dec_ref() const {
    __cubinet::let_go(__record);
    return *this;
  }

  __cubinet::Record* __record = nullptr;
};

struct __borrowed {};

class object : public handle {
 public:
  constexpr object() {}
  object(handle given, __borrowed) : handle(given.inc_ref()) {}
  object(const object& other) : object(other, __borrowed()) {}
  object(object&& other) noexcept : handle(other.release()) {}
  object& operator=(object other) noexcept {
    std::swap(__record, other.__record);
    return *this;
  }
  ~object() { release().dec_ref(); }
  handle release() { return (PyObject*)std::exchange(__record, nullptr); }
};

template <class Type>
Type reinterpret_borrow(handle given) {
  return Type(given, __borrowed());
}
template <class Type>
Type reinterpret_steal(handle given) {
  Type taken(given, __borrowed());
  given.dec_ref();
  return taken;
}

}  // namespace pybind11

template <class Type>
struct __cubinet::Convert<Type, std::enable_if_t<std::is_base_of_v<pybind11::handle, Type>>> {
  using Letters = Joined<Code<'H'>, typename Type::__Kind, Code<';'>>;
  static Type from(Value& given) {
    if constexpr (std::is_same_v<Type, pybind11::handle>)
      return (PyObject*)given.tensor;
    else
      return Type((PyObject*)given.tensor, pybind11::__borrowed());
  }
  static Value value(const pybind11::handle& given) { return held_value(given.__record); }
};
template <class Type>
struct __cubinet::Convert<Type, std::enable_if_t<std::is_same_v<Type, pybind11::__accessor>>> {
  using Letters = Code<'H', ';'>;
  static Value value(const Type& given) { return held_value((Record*)given.ptr()); }
};

namespace pybind11 {

template <int = 0, class Type,
          std::enable_if_t<!std::is_base_of_v<handle, __cubinet::Plain<Type>>, int> = 0>
object cast(Type&& value, return_value_policy policy = return_value_policy::automatic_reference,
            handle = {}) {
  using Bare = __cubinet::Plain<Type>;
  if constexpr (std::is_pointer_v<Bare> && std::is_class_v<std::remove_pointer_t<Bare>>) {
    if (policy == return_value_policy::automatic_reference) policy = return_value_policy::reference;
  }
  __cubinet::push_result(std::forward<Type>(value), policy, nullptr);
  return __cubinet::Convert<object>::from(
      *cubinet_request_of(__cubinet::calls::identity(), "H;", 1));
}

/// An attribute or an item, which is read when it is first needed.
class __accessor : public __object_api<__accessor> {
 public:
  __accessor(handle owner, object key, bool is_item)
      : owner_(owner, __borrowed()), key_(std::move(key)), is_item_(is_item) {}
  __accessor(const __accessor&) = default;

  template <class Type>
  void operator=(Type&& value) && {
    __apply<void>(is_item_ ? "setitem" : "setattr", owner_, key_,
                  as_object(std::forward<Type>(value)));
  }
  void operator=(const __accessor& other) && { std::move(*this) = object(other); }
  /// As in pybind11, this changes only the variable.
  template <class Type>
  void operator=(Type&& value) & {
    found_ = as_object(std::forward<Type>(value));
  }

  operator object() const { return get(); }
  PyObject* ptr() const { return get().ptr(); }

  template <class Type>
  static object as_object(Type&& value) {
    if constexpr (std::is_base_of_v<handle, __cubinet::Plain<Type>>)
      return object(value, __borrowed());
    else
      return pybind11::cast(std::forward<Type>(value));
  }

 private:
  const object& get() const {
    if (!found_) found_ = __apply(is_item_ ? "getitem" : "getattr", owner_, key_);
    return found_;
  }

  object owner_, key_;
  bool is_item_;
  mutable object found_;
};

class iterator : public object {
 public:
  using __Kind = __cubinet::Code<'i', 't', 'e', 'r', 'a', 't', 'o', 'r'>;
  using iterator_category = std::input_iterator_tag;
  using value_type = handle;
  using reference = const handle;
  using pointer = const handle*;
  using difference_type = ptrdiff_t;
  using object::object;
  iterator() {}

  static iterator sentinel() { return {}; }
  iterator& operator++() {
    current();
    is_read_ = false;
    return *this;
  }
  handle operator*() const { return current(); }
  const handle* operator->() const { return &current(); }
  friend bool operator==(const iterator& left, const iterator& right) {
    return left.current().is(right.current());
  }
  friend bool operator!=(const iterator& left, const iterator& right) { return !(left == right); }

 private:
  const object& current() const {
    if (*this && !std::exchange(is_read_, true)) {
      const auto next = __cubinet::ask<std::vector<object>>(__cubinet::calls::python_next(), *this);
      item_ = next.empty() ? object() : next[0];
    }
    return item_;
  }
  mutable object item_;
  mutable bool is_read_ = false;
};

/// `*sequence` or `**mapping` in a call.
struct __unpacked {
  __unpacked operator*() const { return {items, true}; }
  object items;
  bool by_keyword = false;
};

template <class Type>
Type cast(const handle& given) {
  using Bare = __cubinet::Plain<Type>;
  if constexpr (std::is_same_v<Bare, handle>) {
    return given;
  } else if constexpr (std::is_base_of_v<object, Bare>) {
    return Type(object(given, __borrowed()));
  } else {
    __cubinet::push(given);
    auto* value =
        cubinet_request_of(__cubinet::calls::identity(), __cubinet::type_of<Bare>().c_str(), 1);
    return __cubinet::pass_as<Type>(__cubinet::ConvertOf<Bare>::from(*value));
  }
}
template <class Type, class Given, std::enable_if_t<std::is_same_v<Given, __accessor>, int> = 0>
Type cast(const Given& given) {
  return pybind11::cast<Type>(handle(given.ptr()));
}

/// Each argument of a call is a pair: a keyword, `*`, `**` or None, and its value.
template <class Given>
auto __argument(Given&& given) {
  using Pair = std::pair<const char*, object>;
  if constexpr (std::is_same_v<__cubinet::Plain<Given>, __unpacked>)
    return Pair(given.by_keyword ? "**" : "*", given.items);
  else if constexpr (__is_keyword_argument<__cubinet::Plain<Given>>)
    return Pair(given.parameter.name, __accessor::as_object(given.value));
  else
    return Pair(nullptr, __accessor::as_object(std::forward<Given>(given)));
}

template <class Self>
template <class Type>
Type __object_api<Self>::cast() const {
  return pybind11::cast<Type>(handle(self().ptr()));
}
template <class Self>
template <class Key>
__accessor __object_api<Self>::attr(const Key& name) const {
  return {self().ptr(), __accessor::as_object(name), false};
}
template <class Self>
template <class Key>
__accessor __object_api<Self>::operator[](const Key& key) const {
  return {self().ptr(), __accessor::as_object(key), true};
}
template <class Self>
__accessor __object_api<Self>::doc() const {
  return attr("__doc__");
}
template <class Self>
template <return_value_policy, class... Arguments>
object __object_api<Self>::operator()(Arguments&&... arguments) const {
  return __cubinet::ask<object>(__cubinet::calls::python_call(), self(),
                                __argument(std::forward<Arguments>(arguments))...);
}
template <class Self>
__unpacked __object_api<Self>::operator*() const {
  return {object(self().ptr(), __borrowed())};
}
template <class Self>
iterator __object_api<Self>::begin() const {
  return __apply<iterator>("iter", self());
}
template <class Self>
iterator __object_api<Self>::end() const {
  return {};
}
template <class Self>
object __object_api<Self>::get_type() const {
  return __apply("type", self());
}

}  // namespace pybind11

#include <cubinet/bindings/builtin_types.h>
