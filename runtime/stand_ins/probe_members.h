// Adds to probe.h the members of a plain struct, and the scalar types of CUTLASS. A struct that
// this cannot take apart, such as one with a bit-field, fails the run, and the next goes without
// it.
#pragma once

#include <cubinet/probe.h>

namespace cutlass {
struct half_t;
struct bfloat16_t;
struct tfloat32_t;
struct float_e4m3_t;
struct float_e5m2_t;
}  // namespace cutlass

namespace __cubinet {

__CUBINET_ELEMENT(cutlass::half_t, float16, false)
__CUBINET_ELEMENT(cutlass::bfloat16_t, bfloat16, false)
__CUBINET_ELEMENT(cutlass::tfloat32_t, float32, false)
__CUBINET_ELEMENT(cutlass::float_e4m3_t, float8_e4m3, false)
__CUBINET_ELEMENT(cutlass::float_e5m2_t, float8_e5m2, false)

template <int count>
struct Count {};
template <class... Members>
struct MemberTypes {};
template <class... Members>
MemberTypes<Members...> types_of(Members*...);

template <class Type>
char takes(...);

#define __CUBINET_EACH_1(each) each(1)
#define __CUBINET_EACH_2(each) __CUBINET_EACH_1(each), each(2)
#define __CUBINET_EACH_3(each) __CUBINET_EACH_2(each), each(3)
#define __CUBINET_EACH_4(each) __CUBINET_EACH_3(each), each(4)
#define __CUBINET_EACH_5(each) __CUBINET_EACH_4(each), each(5)
#define __CUBINET_EACH_6(each) __CUBINET_EACH_5(each), each(6)
#define __CUBINET_EACH_7(each) __CUBINET_EACH_6(each), each(7)
#define __CUBINET_EACH_8(each) __CUBINET_EACH_7(each), each(8)
#define __CUBINET_EACH_9(each) __CUBINET_EACH_8(each), each(9)
#define __CUBINET_EACH_10(each) __CUBINET_EACH_9(each), each(10)
#define __CUBINET_EACH_11(each) __CUBINET_EACH_10(each), each(11)
#define __CUBINET_EACH_12(each) __CUBINET_EACH_11(each), each(12)
#define __CUBINET_EACH_13(each) __CUBINET_EACH_12(each), each(13)
#define __CUBINET_EACH_14(each) __CUBINET_EACH_13(each), each(14)
#define __CUBINET_EACH_15(each) __CUBINET_EACH_14(each), each(15)
#define __CUBINET_EACH_16(each) __CUBINET_EACH_15(each), each(16)
#define __CUBINET_EACH_17(each) __CUBINET_EACH_16(each), each(17)
#define __CUBINET_EACH_18(each) __CUBINET_EACH_17(each), each(18)
#define __CUBINET_EACH_19(each) __CUBINET_EACH_18(each), each(19)
#define __CUBINET_EACH_20(each) __CUBINET_EACH_19(each), each(20)
#define __CUBINET_EACH_21(each) __CUBINET_EACH_20(each), each(21)
#define __CUBINET_EACH_22(each) __CUBINET_EACH_21(each), each(22)
#define __CUBINET_EACH_23(each) __CUBINET_EACH_22(each), each(23)
#define __CUBINET_EACH_24(each) __CUBINET_EACH_23(each), each(24)
#define __CUBINET_EACH_25(each) __CUBINET_EACH_24(each), each(25)
#define __CUBINET_EACH_26(each) __CUBINET_EACH_25(each), each(26)
#define __CUBINET_EACH_27(each) __CUBINET_EACH_26(each), each(27)
#define __CUBINET_EACH_28(each) __CUBINET_EACH_27(each), each(28)
#define __CUBINET_EACH_29(each) __CUBINET_EACH_28(each), each(29)
#define __CUBINET_EACH_30(each) __CUBINET_EACH_29(each), each(30)
#define __CUBINET_EACH_31(each) __CUBINET_EACH_30(each), each(31)
#define __CUBINET_EACH_32(each) __CUBINET_EACH_31(each), each(32)

#define __CUBINET_BRACES(number) \
  {                              \
  }
#define __CUBINET_NAME(number) m##number
#define __CUBINET_ADDRESS(number) &m##number
#define __CUBINET_OFFSET(number) Word(__INTADDR__(&m##number))
// An empty pair of braces initialises exactly one member, even if that is an array. Offsets are the
// compiler's own, since `alignas` and packing move members.
#define __CUBINET_MEMBERS(count)                                                          \
  template <class Type, class = decltype(Type{__CUBINET_EACH_##count(__CUBINET_BRACES)})> \
  int takes(Count<count>);                                                                \
  template <class Type>                                                                   \
  auto member_types(Type& whole, Count<count>) {                                          \
    auto& [__CUBINET_EACH_##count(__CUBINET_NAME)] = whole;                               \
    return decltype(types_of(__CUBINET_EACH_##count(__CUBINET_ADDRESS)))();               \
  }                                                                                       \
  template <class Type>                                                                   \
  constexpr Word member_offset(int index, Count<count>) {                                 \
    auto& [__CUBINET_EACH_##count(__CUBINET_NAME)] = *static_cast<Type*>(nullptr);        \
    const Word offsets[] = {__CUBINET_EACH_##count(__CUBINET_OFFSET)};                    \
    return offsets[index];                                                                \
  }
#pragma nv_diag_suppress 284
__CUBINET_MEMBERS(1)
__CUBINET_MEMBERS(2)
__CUBINET_MEMBERS(3)
__CUBINET_MEMBERS(4)
__CUBINET_MEMBERS(5)
__CUBINET_MEMBERS(6)
__CUBINET_MEMBERS(7)
__CUBINET_MEMBERS(8)
__CUBINET_MEMBERS(9)
__CUBINET_MEMBERS(10)
__CUBINET_MEMBERS(11)
__CUBINET_MEMBERS(12)
__CUBINET_MEMBERS(13)
__CUBINET_MEMBERS(14)
__CUBINET_MEMBERS(15)
__CUBINET_MEMBERS(16)
__CUBINET_MEMBERS(17)
__CUBINET_MEMBERS(18)
__CUBINET_MEMBERS(19)
__CUBINET_MEMBERS(20)
__CUBINET_MEMBERS(21)
__CUBINET_MEMBERS(22)
__CUBINET_MEMBERS(23)
__CUBINET_MEMBERS(24)
__CUBINET_MEMBERS(25)
__CUBINET_MEMBERS(26)
__CUBINET_MEMBERS(27)
__CUBINET_MEMBERS(28)
__CUBINET_MEMBERS(29)
__CUBINET_MEMBERS(30)
__CUBINET_MEMBERS(31)
__CUBINET_MEMBERS(32)

template <class Type, class = decltype(Type{__CUBINET_EACH_32(__CUBINET_BRACES), {}})>
int takes(Count<33>);

/// 0 if there are too many.
template <class Type, int count = 0>
constexpr int count_members() {
  if constexpr (sizeof(takes<Type>(Count<count + 1>())) == 1) {
    return count > 32 ? 0 : count;
  } else {
    return count_members<Type, count + 1>();
  }
}

template <class Type>
struct AnyBase {
  template <class Base,
            class = std::enable_if_t<__is_base_of(Base, Type) && !std::is_same_v<Base, Type>>>
  operator Base() const;
};
template <class Type, class = void>
__CUBINET_CONSTANT bool has_a_base = false;
template <class Type>
__CUBINET_CONSTANT bool has_a_base<Type, decltype(void(Type{AnyBase<Type>()}))> = true;

template <class Type>
constexpr int members_to_list() {
  if constexpr (__is_aggregate(Type) && !__is_union(Type)) {
    return has_a_base<Type> ? 0 : count_members<Type>();
  } else {
    return 0;
  }
}

template <class Type, int count, class First, class... Rest>
auto member_codes(MemberTypes<First, Rest...>) {
  constexpr Word offset = member_offset<Type>(count - 1 - sizeof...(Rest), Count<count>());
  auto first = codes_for<First, place_code(sizeof(First), offset)>();
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return first + member_codes<Type, count>(MemberTypes<Rest...>());
  }
}

template <class Type>
struct Structure<Type, std::enable_if_t<members_to_list<Type>() != 0>> {
  enum : int { count = members_to_list<Type>() };
  template <Word place>
  using codes =
      decltype(Codes<structure_code | count * one_member | place>() +
               member_codes<Type, count>(member_types(std::declval<Type&>(), Count<count>())));
};

}  // namespace __cubinet
