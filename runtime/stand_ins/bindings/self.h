// `def(py::self + py::self)` and its kin.
#pragma once

namespace pybind11 {

struct self_t {};
inline constexpr self_t self;

/// `Other` is the type of the operand that is not `self`, or else `self_t`.
template <class Other, class Compute>
struct __operator {
  template <class Class>
  void __define_in(Class& bound) const {
    using Type = typename Class::type;
    using Operand = std::conditional_t<std::is_same_v<Other, self_t>, Type, Other>;
    const Compute run = compute;
    if constexpr (std::is_void_v<Other>)
      bound.def(name, [run](const Type& own) { return run(own); });
    else
      bound.def(
          name,
          [run](Type& own, const Operand& other) -> decltype(auto) { return run(own, other); },
          is_operator());
  }
  const char* name;
  Compute compute;
};
template <class Other, class Compute>
__operator<Other, Compute> __make_operator(const char* name, Compute compute) {
  return {name, compute};
}

#define __CUBINET_SELF_ON_LEFT(op, name)                                              \
  template <class Other>                                                              \
  auto operator op(self_t, const Other&) {                                            \
    return __make_operator<Other>(                                                    \
        "__" name "__",                                                               \
        [](auto& own, const auto& other) -> decltype(auto) { return own op other; }); \
  }
#define __CUBINET_SELF(op, name, reversed)                                                    \
  __CUBINET_SELF_ON_LEFT(op, name)                                                            \
  template <class Other, std::enable_if_t<!std::is_same_v<Other, self_t>, int> = 0>           \
  auto operator op(const Other&, self_t) {                                                    \
    return __make_operator<Other>("__" reversed "__",                                         \
                                  [](auto& own, const auto& other) { return other op own; }); \
  }
#define __CUBINET_SELF_ARITHMETIC(op, name) \
  __CUBINET_SELF(op, name, "r" name) __CUBINET_SELF_ON_LEFT(op## =, "i" name)
__CUBINET_SELF_ARITHMETIC(+, "add")
__CUBINET_SELF_ARITHMETIC(-, "sub")
__CUBINET_SELF_ARITHMETIC(*, "mul")
__CUBINET_SELF_ARITHMETIC(/, "truediv")
__CUBINET_SELF_ARITHMETIC(%, "mod")
__CUBINET_SELF_ARITHMETIC(&, "and")
__CUBINET_SELF_ARITHMETIC(|, "or")
__CUBINET_SELF_ARITHMETIC(^, "xor")
__CUBINET_SELF(==, "eq", "eq")
__CUBINET_SELF(!=, "ne", "ne")
__CUBINET_SELF(<, "lt", "gt")
__CUBINET_SELF(>, "gt", "lt")
__CUBINET_SELF(<=, "le", "ge")
__CUBINET_SELF(>=, "ge", "le")
template <class Self, std::enable_if_t<std::is_same_v<Self, self_t>, int> = 0>
auto operator-(Self) {
  return __make_operator<void>("__neg__", [](const auto& own) { return -own; });
}

/// `def(py::pickle(get, set))`.
template <class Get, class Set>
struct __pickling {
  template <class Class>
  void __define_in(Class& bound) const {
    bound.def("__getstate__", get).__def_constructor("__setstate__", set);
  }
  Get get;
  Set set;
};
template <class Get, class Set>
__pickling<Get, Set> pickle(Get get, Set set) {
  return {get, set};
}

}  // namespace pybind11
