// The AT_DISPATCH family. The type may also be `tensor.type()`, which torch no longer takes.
#pragma once

#include <cubinet/torch/options.h>

namespace __cubinet {
inline c10::ScalarType dispatched(c10::ScalarType type) { return type; }
inline c10::ScalarType dispatched(const at::DeprecatedTypeProperties& type) {
  return type.scalarType();
}

[[noreturn]] inline __noinline__ void refuse_dispatch(std::string_view name, c10::ScalarType type) {
  request(__cubinet::calls::refuse_dispatch(), name, c10::toString(type));
  __builtin_unreachable();
}
}  // namespace __cubinet

#define AT_DISPATCH_SWITCH(type, name, ...)                      \
  [&] {                                                          \
    switch (const auto __type = ::__cubinet::dispatched(type)) { \
      __VA_ARGS__                                                \
      default: ::__cubinet::refuse_dispatch(name, __type);       \
    }                                                            \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...)  \
  case type: {                                             \
    using alias = ::c10::impl::ScalarTypeToCPPTypeT<type>; \
    return __VA_ARGS__();                                  \
  }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)

#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)            \
  AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)  \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)  \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// A group of cases, and then one, two or three more types.
#define __CUBINET_DISPATCH(group, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##group(__VA_ARGS__))
#define __CUBINET_DISPATCH1(group, one, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name,                         \
                     AT_DISPATCH_CASE_##group(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__))
#define __CUBINET_DISPATCH2(group, one, two, type, name, ...)                                 \
  AT_DISPATCH_SWITCH(type, name,                                                              \
                     AT_DISPATCH_CASE_##group(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__) \
                         AT_DISPATCH_CASE(two, __VA_ARGS__))
#define __CUBINET_DISPATCH3(group, one, two, three, type, name, ...)                          \
  AT_DISPATCH_SWITCH(type, name,                                                              \
                     AT_DISPATCH_CASE_##group(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__) \
                         AT_DISPATCH_CASE(two, __VA_ARGS__) AT_DISPATCH_CASE(three, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) __CUBINET_DISPATCH(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) \
  AT_DISPATCH_FLOATING_TYPES_AND(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __CUBINET_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __CUBINET_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __CUBINET_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) \
  __CUBINET_DISPATCH(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __CUBINET_DISPATCH(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __CUBINET_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __CUBINET_DISPATCH(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES_AND(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __CUBINET_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __CUBINET_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __CUBINET_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __CUBINET_DISPATCH(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) \
  __CUBINET_DISPATCH(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) \
  __CUBINET_DISPATCH1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) \
  __CUBINET_DISPATCH2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) \
  __CUBINET_DISPATCH(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) \
  __CUBINET_DISPATCH1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) \
  __CUBINET_DISPATCH2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) \
  __CUBINET_DISPATCH3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                        \
  AT_DISPATCH_SWITCH(type, name,                                                        \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__) \
                         AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))
