// The rarer types of the standard library that pass to and from Python.
#pragma once

#include <cubinet/bindings/function.h>
#include <cubinet/bindings/held.h>
#include <cubinet/std/functional.h>
#include <cubinet/std/map.h>

#ifndef __CUBINET_NATIVE
namespace std {
template <class...>
class variant;
template <size_t>
struct in_place_index_t;
struct monostate;
template <class>
struct complex;
}  // namespace std
#endif

namespace __cubinet {

template <class Container, class Item, char letter, Kind kind>
struct ConvertContainer {
  using Letters = Joined<Code<letter>, typename Convert<Item>::Letters>;
  static Container from(Value& given) {
    std::vector<Item> items = ConvertList<Item>::from(given);
    return Container(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  }
  static void push(const Container& items) {
    for (const auto& item : items) __cubinet::push(item);
    push_value(make_value(kind, 0, items.size()));
  }
};
#define __CUBINET_CONVERT_MAP(name)               \
  template <class Key, class Item, class... Rest> \
  struct Convert<std::name<Key, Item, Rest...>>   \
      : ConvertContainer<std::name<Key, Item, Rest...>, std::pair<Key, Item>, '{', Kind::dict> {};
#define __CUBINET_CONVERT_CONTAINER(name, letter, kind) \
  template <class Item, class... Rest>                  \
  struct Convert<std::name<Item, Rest...>>              \
      : ConvertContainer<std::name<Item, Rest...>, Item, letter, kind> {};
__CUBINET_CONVERT_MAP(map)
__CUBINET_CONVERT_MAP(unordered_map)
__CUBINET_CONVERT_CONTAINER(set, 'E', Kind::set)
__CUBINET_CONVERT_CONTAINER(unordered_set, 'E', Kind::set)
#ifdef __CUBINET_NATIVE
__CUBINET_CONVERT_CONTAINER(list, '[', Kind::list)
__CUBINET_CONVERT_CONTAINER(deque, '[', Kind::list)
#endif

template <class... Types>
struct Convert<std::variant<Types...>> {
  using Letters = Joined<Code<'V', '('>, typename ConvertOf<Types>::Letters..., Code<')'>>;
  template <size_t index = 0>
  static std::variant<Types...> from(Value& given) {
    if constexpr (index + 1 < sizeof...(Types))
      if (given.items[0].integer != index) return from<index + 1>(given);
    using Type = std::tuple_element_t<index, std::tuple<Types...>>;
    return std::variant<Types...>(std::in_place_index_t<index>(),
                                  pass_as<Type>(ConvertOf<Type>::from(given.items[1])));
  }
  static void push(const std::variant<Types...>& given) {
    visit([](const auto& each) { __cubinet::push(each); }, given);
  }
};
template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, std::monostate>>> {
  using Letters = Code<'H', 'N', 'o', 'n', 'e', ';'>;
  static Type from(Value&) { return {}; }
  static Value value(const Type&) { return make_value(Kind::none); }
};

template <class Real>
struct Convert<std::complex<Real>> {
  using Letters = Code<'S'>;
  static std::complex<Real> from(Value& given) {
    if (given.kind == Kind::complex)
      return {Real(given.real), Real(__cubinet::same_bits<double, long long>(given.count))};
    return given.kind == Kind::real ? Real(given.real) : Real(given.integer);
  }
  static Value value(const std::complex<Real>& given) {
    return make_value(Kind::complex, __cubinet::same_bits<long long, double>(given.real()),
                      __cubinet::same_bits<long long, double>(given.imag()));
  }
};

template <class Result, class... Parameters>
struct Convert<std::function<Result(Parameters...)>> {
  using Function = std::function<Result(Parameters...)>;
  using Letters = Code<'*', 'H', 'f', 'u', 'n', 'c', 't', 'i', 'o', 'n', ';'>;
  static Function from(Value& given) {
    if (given.kind == Kind::none) return {};
    return [called = Convert<Held>::from(given)](Parameters... values) -> Result {
      __cubinet::push(called);
      (__cubinet::push_result(std::forward<Parameters>(values),
                              pybind11::return_value_policy::automatic_reference, nullptr),
       ...);
      Value* result = cubinet_request_of(__cubinet::calls::python_call_with(),
                                         type_of<Result>().c_str(), 1 + sizeof...(values));
      if constexpr (!std::is_void_v<Result>)
        return pass_as<Result>(ConvertOf<Result>::from(*result));
    };
  }
  static void push(const Function& given) {
    given ? push_function(given) : __cubinet::push(std::nullopt);
  }
};

}  // namespace __cubinet
