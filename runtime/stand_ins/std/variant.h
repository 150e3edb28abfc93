#pragma once

#include <cubinet/std/functional.h>
#include <cubinet/std/optional.h>
#include <cubinet/std/tuple.h>
#include <cubinet/throw.h>

namespace std {

template <class... Types>
class variant;

struct monostate {
  friend constexpr bool operator==(monostate, monostate) { return true; }
  friend constexpr bool operator<(monostate, monostate) { return false; }
  __CUBINET_DERIVED_COMPARISONS(monostate)
};
template <class Type>
struct in_place_type_t {};
template <class Type>
inline constexpr in_place_type_t<Type> in_place_type{};
template <size_t index>
struct in_place_index_t {};
template <size_t index>
inline constexpr in_place_index_t<index> in_place_index{};
inline constexpr size_t variant_npos = size_t(-1);

template <class Variant>
struct variant_size : variant_size<remove_cv_t<Variant>> {};
template <class... Types>
struct variant_size<variant<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <class Variant>
inline constexpr size_t variant_size_v = variant_size<Variant>::value;
template <size_t index, class Variant>
struct variant_alternative
    : add_const<typename variant_alternative<index, remove_cv_t<Variant>>::type> {};
template <size_t index, class... Types>
struct variant_alternative<index, variant<Types...>> : tuple_element<index, tuple<Types...>> {};
template <size_t index, class Variant>
using variant_alternative_t = typename variant_alternative<index, Variant>::type;

template <class Type, class... Types>
constexpr size_t __index_of() {
  static_assert((is_same_v<Type, Types> + ...) == 1,
                "the variant must have that type exactly once");
  size_t index = 0;
  (void)((is_same_v<Type, Types> || (++index, false)) || ...);
  return index;
}

/// A union of them all, which is trivially destructible if they are.
template <bool is_trivial, class... Types>
union __choices {};
#define __CUBINET_CHOICES(is_trivial, destructor)                               \
  template <class First, class... Rest>                                         \
  union __choices<is_trivial, First, Rest...> {                                 \
    constexpr __choices() : rest() {}                                           \
    template <class... Given>                                                   \
    constexpr __choices(in_place_index_t<0>, Given&&... given)                  \
        : first(std::forward<Given>(given)...) {}                               \
    template <size_t index, class... Given>                                     \
    constexpr __choices(in_place_index_t<index>, Given&&... given)              \
        : rest(in_place_index_t<index - 1>(), std::forward<Given>(given)...) {} \
    destructor First first;                                                     \
    __choices<is_trivial, Rest...> rest;                                        \
  };
__CUBINET_CHOICES(true, )
__CUBINET_CHOICES(false, ~__choices(){})

template <size_t index, class Choices>
constexpr auto&& __choice(Choices&& choices) {
  if constexpr (index == 0)
    return std::forward<Choices>(choices).first;
  else
    return std::__choice<index - 1>(std::forward<Choices>(choices).rest);
}

/// Calls `use` with the index as a constant.
template <size_t count, size_t index = 0, class Use>
constexpr decltype(auto) __with_index(size_t chosen, Use&& use) {
  if constexpr (index + 1 < count)
    if (chosen != index) return std::__with_index<count, index + 1>(chosen, use);
  return use(integral_constant<size_t, index>());
}

template <bool is_trivial, class... Types>
struct __variant_state {
  template <size_t index, class... Given>
  constexpr __variant_state(in_place_index_t<index> tag, Given&&... given)
      : __items(tag, std::forward<Given>(given)...), __index(index) {}
  void __destroy() {}
  __choices<true, Types...> __items;
  unsigned char __index;
};
template <class... Types>
struct __variant_state<false, Types...> {
  template <size_t index, class... Given>
  __variant_state(in_place_index_t<index> tag, Given&&... given)
      : __items(tag, std::forward<Given>(given)...), __index(index) {}
  __variant_state(const __variant_state& other) { __construct(other); }
  __variant_state(__variant_state&& other) noexcept { __construct(std::move(other)); }
  __variant_state& operator=(const __variant_state& other) {
    __assign(other);
    return *this;
  }
  __variant_state& operator=(__variant_state&& other) noexcept {
    __assign(std::move(other));
    return *this;
  }
  ~__variant_state() { __destroy(); }

  void __destroy() {
    std::__with_index<sizeof...(Types)>(__index, [&](auto index) {
      using Type = tuple_element_t<index, tuple<Types...>>;
      std::__choice<index>(__items).~Type();
    });
  }
  template <class Other>
  void __construct(Other&& other) {
    std::__with_index<sizeof...(Types)>(__index = other.__index, [&](auto index) {
      ::new ((void*)&__items) tuple_element_t<index, tuple<Types...>>(
          std::__choice<index>(std::forward<Other>(other).__items));
    });
  }
  template <class Other>
  void __assign(Other&& other) {
    if (__index != other.__index) {
      __destroy();
      return __construct(std::forward<Other>(other));
    }
    std::__with_index<sizeof...(Types)>(__index, [&](auto index) {
      std::__choice<index>(__items) = std::__choice<index>(std::forward<Other>(other).__items);
    });
  }

  __choices<false, Types...> __items;
  unsigned char __index;
};

/// Overload resolution chooses among those that take the value with no narrowing.
template <class Type>
struct __braced {
  Type only[1];
};
template <size_t index, class Type, class Given, class = void>
struct __candidate {
  void operator()() const;
};
template <size_t index, class Type, class Given>
struct __candidate<
    index, Type, Given,
    enable_if_t<!is_same_v<remove_cv_t<Type>, bool> || is_same_v<remove_cvref_t<Given>, bool>,
                void_t<decltype(__braced<Type>{{declval<Given>()}})>>> {
  integral_constant<size_t, index> operator()(Type) const;
};
template <class Given, class Indices, class... Types>
struct __candidates;
template <class Given, size_t... indices, class... Types>
struct __candidates<Given, index_sequence<indices...>, Types...>
    : __candidate<indices, Types, Given>... {
  using __candidate<indices, Types, Given>::operator()...;
};

template <class... Types>
class variant : public __variant_state<(is_trivially_copyable_v<Types> && ...), Types...>,
                __copying<(is_copy_constructible_v<Types> && ...), true> {
  using __State = __variant_state<(is_trivially_copyable_v<Types> && ...), Types...>;
  template <class Given, class = enable_if_t<!is_base_of_v<variant, remove_cvref_t<Given>>>>
  using __Chosen =
      decltype(__candidates<Given, index_sequence_for<Types...>, Types...>()(declval<Given>()));

 public:
  constexpr variant() : __State(in_place_index_t<0>()) {}
  template <class Given, size_t chosen = __Chosen<Given>::value>
  constexpr variant(Given&& given)
      : __State(in_place_index_t<chosen>(), std::forward<Given>(given)) {}
  template <size_t chosen, class... Given>
  constexpr explicit variant(in_place_index_t<chosen> tag, Given&&... given)
      : __State(tag, std::forward<Given>(given)...) {}
  template <class Type, class... Given>
  constexpr explicit variant(in_place_type_t<Type>, Given&&... given)
      : __State(in_place_index_t<__index_of<Type, Types...>()>(), std::forward<Given>(given)...) {}

  template <class Given, size_t chosen = __Chosen<Given>::value>
  variant& operator=(Given&& given) {
    if (index() == chosen)
      std::__choice<chosen>(this->__items) = std::forward<Given>(given);
    else
      emplace<chosen>(std::forward<Given>(given));
    return *this;
  }
  /// The new value is made first, so that a variant always has one.
  template <size_t chosen, class... Given, class Type = variant_alternative_t<chosen, variant>>
  Type& emplace(Given&&... given) {
    if constexpr (is_move_constructible_v<Type>) {
      Type made(std::forward<Given>(given)...);
      this->__destroy();
      this->__index = chosen;
      return *::new ((void*)&this->__items) Type(std::move(made));
    } else {
      this->__destroy();
      this->__index = chosen;
      return *::new ((void*)&this->__items) Type(std::forward<Given>(given)...);
    }
  }
  template <class Type, class... Given>
  Type& emplace(Given&&... given) {
    return emplace<__index_of<Type, Types...>()>(std::forward<Given>(given)...);
  }
  constexpr size_t index() const noexcept { return this->__index; }
  constexpr bool valueless_by_exception() const noexcept { return false; }
  void swap(variant& other) { other = std::exchange(*this, std::move(other)); }
};

#define __CUBINET_VARIANT_COMPARISON(op)                                                      \
  template <class... Types>                                                                   \
  constexpr bool operator op(const variant<Types...>& left, const variant<Types...>& right) { \
    if (left.index() != right.index()) return left.index() op right.index();                  \
    return std::__with_index<sizeof...(Types)>(left.index(), [&](auto index) -> bool {        \
      return std::__choice<index>(left.__items) op std::__choice<index>(right.__items);       \
    });                                                                                       \
  }
__CUBINET_VARIANT_COMPARISON(==)
__CUBINET_VARIANT_COMPARISON(!=)
__CUBINET_VARIANT_COMPARISON(<)
__CUBINET_VARIANT_COMPARISON(>)
__CUBINET_VARIANT_COMPARISON(<=)
__CUBINET_VARIANT_COMPARISON(>=)

template <class Type, class... Types>
constexpr bool holds_alternative(const variant<Types...>& given) noexcept {
  return given.index() == __index_of<Type, Types...>();
}

#define __CUBINET_VARIANT_GET(qualifier, reference)                                               \
  template <size_t index, class... Types>                                                         \
  constexpr auto&& get(qualifier variant<Types...> reference given) {                             \
    if (given.index() != index)                                                                   \
      cubinet_raise("RuntimeError std::bad_variant_access", "std::get: wrong index for variant"); \
    return std::__choice<index>(static_cast<decltype(given)>(given).__items);                     \
  }                                                                                               \
  template <class Type, class... Types>                                                           \
  constexpr auto&& get(qualifier variant<Types...> reference given) {                             \
    return std::get<__index_of<Type, Types...>()>(static_cast<decltype(given)>(given));           \
  }
#define __CUBINET_VARIANT_GET_IF(qualifier)                                                    \
  template <size_t index, class... Types>                                                      \
  constexpr auto* get_if(qualifier variant<Types...>* given) noexcept {                        \
    return given && given->index() == index ? &std::__choice<index>(given->__items) : nullptr; \
  }                                                                                            \
  template <class Type, class... Types>                                                        \
  constexpr auto* get_if(qualifier variant<Types...>* given) noexcept {                        \
    return std::get_if<__index_of<Type, Types...>()>(given);                                   \
  }
__CUBINET_VARIANT_GET(, &)
__CUBINET_VARIANT_GET(, &&)
__CUBINET_VARIANT_GET(const, &)
__CUBINET_VARIANT_GET_IF()
__CUBINET_VARIANT_GET_IF(const)

template <class... Types>
integral_constant<size_t, sizeof...(Types)> __count_choices(const variant<Types...>&);

template <class Visit>
constexpr decltype(auto) visit(Visit&& use) {
  return use();
}
template <class Visit, class First, class... Rest>
constexpr decltype(auto) visit(Visit&& use, First&& first, Rest&&... rest) {
  return std::__with_index<decltype(std::__count_choices(first))::value>(
      first.index(), [&](auto index) -> decltype(auto) {
        auto&& chosen = std::__choice<index>(std::forward<First>(first).__items);
        return std::visit(
            [&](auto&&... others) -> decltype(auto) {
              return std::__invoke(use, static_cast<decltype(chosen)>(chosen),
                                   static_cast<decltype(others)>(others)...);
            },
            std::forward<Rest>(rest)...);
      });
}

}  // namespace std
