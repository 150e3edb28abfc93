// NumPy's arrays, and buffers. _torch/arrays.py answers.
#pragma once

#include <cubinet/bindings/object.h>

namespace pybind11 {

template <class Type>
struct format_descriptor {
  static_assert(std::is_arithmetic_v<Type>, "cubinet does not support an array of this type");
  static constexpr char c = std::is_same_v<Type, bool> ? '?'
                            : std::is_floating_point_v<Type>
                                ? "fd"[sizeof(Type) / 8]
                                : "bBhHiI..qQ"[sizeof(Type) / 2 * 2 + std::is_unsigned_v<Type>];
  static std::string format() { return std::string(1, c); }
};

/// Sizes or strides, from braces or any container.
struct __Extents : std::vector<ssize_t> {
  __Extents() {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  __Extents(std::initializer_list<Integer> items) : vector(items.begin(), items.end()) {}
  template <class Range, class = decltype(std::declval<Range>().begin()[0] + 1),
            class = decltype(std::declval<Range>().data())>
  __Extents(const Range& items) : vector(items.begin(), items.end()) {}
  const vector& plain() const { return *this; }
};

struct buffer_info {
  void* ptr = nullptr;
  ssize_t itemsize = 0, size = 0;
  std::string format;
  ssize_t ndim = 0;
  std::vector<ssize_t> shape, strides;
  bool readonly = false;
  object __view;
};

struct buffer : object {
  __CUBINET_PYTHON_TYPE(buffer, "", 'b', 'u', 'f', 'f', 'e', 'r')
  buffer_info request(bool writable = false) const {
    buffer_info info;
    uint64_t address;
    std::tie(address, info.itemsize, info.size, info.format, info.shape, info.strides,
             info.readonly, info.__view) =
        __cubinet::ask<std::tuple<uint64_t, ssize_t, ssize_t, std::string, std::vector<ssize_t>,
                                  std::vector<ssize_t>, bool, object>>(
            __cubinet::calls::python_describe_buffer(), *this, writable);
    info.ptr = (void*)address;
    info.ndim = info.shape.size();
    return info;
  }
};

struct dtype : object {
  __CUBINET_PYTHON_TYPE(dtype, "", 'd', 't', 'y', 'p', 'e')
  explicit dtype(const char* name)
      : object(__cubinet::ask<object>(__cubinet::calls::array_dtype(), name)) {}
  explicit dtype(const std::string& name) : dtype(name.c_str()) {}
  template <class Type>
  static dtype of() {
    return dtype(format_descriptor<Type>::format());
  }
  ssize_t itemsize() const { return attr("itemsize").cast<ssize_t>(); }
  char kind() const { return attr("kind").cast<char>(); }
};

/// Indexes with no check.
template <class Type>
class __unchecked {
 public:
  explicit __unchecked(const buffer_info& info) : info_(info) {}
  template <class... Indices>
  Type* data(Indices... indices) const {
    char* place = (char*)info_.ptr;
    const ssize_t* stride = info_.strides.data();
    ((place += ssize_t(indices) * *stride++), ...);
    return (Type*)place;
  }
  template <class... Indices>
  Type* mutable_data(Indices... indices) const {
    return data(indices...);
  }
  template <class... Indices>
  Type& operator()(Indices... indices) const {
    return *data(indices...);
  }
  Type& operator[](ssize_t index) const { return *data(index); }
  ssize_t ndim() const { return info_.ndim; }
  ssize_t shape(ssize_t axis) const { return info_.shape[axis]; }
  ssize_t size() const { return info_.size; }
  ssize_t itemsize() const { return sizeof(Type); }
  ssize_t nbytes() const { return size() * itemsize(); }

 private:
  buffer_info info_;
};

class array : public buffer {
 public:
  enum { c_style = 1, f_style = 2, forcecast = 16 };
  using __Kind = __cubinet::Code<'a', 'r', 'r', 'a', 'y'>;
  using ShapeContainer = __Extents;
  using StridesContainer = __Extents;

  array(handle given, __borrowed tag) : buffer(given, tag) {}
  array(const object& given)
      : array(__cubinet::ask<object>(__cubinet::calls::python_as_array(), __Kind::text, given),
              __borrowed()) {}
  array(const __accessor& given) : array(object(given)) {}
  array() : array(pybind11::dtype("d"), {0}) {}
  /// It copies `items`, unless a `base` owns them.
  array(const pybind11::dtype& type, const __Extents& sizes, const __Extents& steps,
        const void* items = nullptr, handle base = {})
      : array(__cubinet::ask<object>(__cubinet::calls::make_array(), type, sizes.plain(),
                                     steps.plain(), uint64_t(items), base),
              __borrowed()) {}
  array(const pybind11::dtype& type, const __Extents& sizes, const void* items = nullptr,
        handle base = {})
      : array(type, sizes, __Extents(), items, base) {}
  template <class Type>
  array(const __Extents& sizes, const __Extents& steps, const Type* items, handle base = {})
      : array(pybind11::dtype::of<Type>(), sizes, steps, items, base) {}
  template <class Type>
  array(const __Extents& sizes, const Type* items, handle base = {})
      : array(sizes, __Extents(), items, base) {}
  template <class Type>
  explicit array(ssize_t count, const Type* items, handle base = {})
      : array(__Extents{count}, items, base) {}

  pybind11::dtype dtype() const { return attr("dtype"); }
  ssize_t size() const { return __facts().size; }
  ssize_t ndim() const { return __facts().ndim; }
  ssize_t itemsize() const { return __facts().itemsize; }
  ssize_t nbytes() const { return size() * itemsize(); }
  const ssize_t* shape() const { return __facts().shape.data(); }
  const ssize_t* strides() const { return __facts().strides.data(); }
  ssize_t shape(ssize_t axis) const { return shape()[__axis(axis)]; }
  ssize_t strides(ssize_t axis) const { return strides()[__axis(axis)]; }
  bool writeable() const { return !__facts().readonly; }
  bool owndata() const { return attr("flags").attr("owndata").cast<bool>(); }
  int flags() const { return attr("flags").attr("num").cast<int>(); }
  object base() const { return attr("base"); }
  array reshape(const __Extents& sizes) const { return attr("reshape")(sizes.plain()); }
  array squeeze() const { return attr("squeeze")(); }
  void resize(const __Extents& sizes, bool = true) {
    __cubinet::ask(__cubinet::calls::python_resize_array(), *this, sizes.plain());
  }

  template <class... Indices>
  const void* data(Indices... indices) const {
    const buffer_info& facts = __facts();
    char* place = (char*)facts.ptr;
    ssize_t axis = 0;
    for (const ssize_t index : std::initializer_list<ssize_t>{ssize_t(indices)...}) {
      if (axis >= facts.ndim || index < 0 || index >= facts.shape[axis]) __refuse_index();
      place += index * facts.strides[axis++];
    }
    return place;
  }
  template <class... Indices>
  void* mutable_data(Indices... indices) {
    if (!writeable())
      cubinet_raise("ValueError std::domain_error std::logic_error", "array is not writeable");
    return const_cast<void*>(data(indices...));
  }
  template <class Type, ssize_t rank = -1>
  __unchecked<const Type> unchecked() const {
    return __unchecked<const Type>(__of_rank(rank));
  }
  template <class Type, ssize_t rank = -1>
  __unchecked<Type> mutable_unchecked() {
    mutable_data();
    return __unchecked<Type>(__of_rank(rank));
  }

 protected:
  /// It is read again each time, but its lists move only if the rank grows.
  const buffer_info& __facts() const {
    buffer_info now = request();
    now.__view = object();
    return facts_ = std::as_const(now);
  }
  const buffer_info& __of_rank(ssize_t rank) const {
    if (rank >= 0 && ndim() != rank)
      cubinet_raise("ValueError std::domain_error std::logic_error",
                    "array has incorrect number of dimensions");
    return __facts();
  }
  ssize_t __axis(ssize_t axis) const { return axis < ndim() ? axis : (__refuse_index(), 0); }
  static void __refuse_index() {
    cubinet_raise("IndexError pybind11::index_error std::runtime_error",
                  "an index or an axis of an array is out of range");
  }

 private:
  mutable buffer_info facts_;
};

template <class Type, int style = array::forcecast>
class array_t : public array {
 public:
  using value_type = Type;
  /// Its format, its order, and whether it takes a cast that loses something.
  using __Kind =
      __cubinet::Joined<array::__Kind,
                        __cubinet::Code<':', format_descriptor<std::remove_const_t<Type>>::c,
                                        style & c_style   ? 'C'
                                        : style & f_style ? 'F'
                                                          : 'K',
                                        style & forcecast ? '!' : '.'>>;

  array_t(handle given, __borrowed tag) : array(given, tag) {}
  array_t(const object& given)
      : array(__cubinet::ask<object>(__cubinet::calls::python_as_array(), __Kind::text, given),
              __borrowed()) {}
  array_t(const __accessor& given) : array_t(object(given)) {}
  array_t() : array_t(0) {}
  array_t(const __Extents& sizes, const __Extents& steps, const Type* items = nullptr,
          handle base = {})
      : array(sizes, steps, items, base) {}
  explicit array_t(const __Extents& sizes, const Type* items = nullptr, handle base = {})
      : array(sizes, usual_strides(sizes), items, base) {}
  explicit array_t(ssize_t count, const Type* items = nullptr, handle base = {})
      : array(count, items, base) {}
  static array_t ensure(handle given) {
    const auto made = __cubinet::ask<std::optional<object>>(__cubinet::calls::python_ensure_array(),
                                                            __Kind::text, given);
    return {made.value_or(object()), __borrowed()};
  }

  template <class... Indices>
  const Type* data(Indices... indices) const {
    return static_cast<const Type*>(array::data(indices...));
  }
  template <class... Indices>
  Type* mutable_data(Indices... indices) {
    return static_cast<Type*>(array::mutable_data(indices...));
  }
  template <class... Indices>
  const Type& at(Indices... indices) const {
    sizeof...(indices) == ndim() ? void() : __refuse_index();
    return *data(indices...);
  }
  template <class... Indices>
  Type& mutable_at(Indices... indices) {
    at(indices...);
    return *mutable_data(indices...);
  }
  template <ssize_t rank = -1>
  auto unchecked() const {
    return array::unchecked<Type, rank>();
  }
  template <ssize_t rank = -1>
  auto mutable_unchecked() {
    return array::mutable_unchecked<Type, rank>();
  }

 private:
  static __Extents usual_strides(const __Extents& sizes) {
    __Extents steps;
    for (size_t axis = 0; (style & f_style) && axis < sizes.size(); ++axis)
      steps.push_back(axis == 0 ? sizeof(Type) : steps.back() * sizes[axis - 1]);
    return steps;
  }
};

}  // namespace pybind11
