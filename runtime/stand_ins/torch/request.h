// The one way in which host code reaches torch: push values, and then make a request of requests.h.
#pragma once

#include <cubinet/host_abi.h>
#include <cubinet/requests.h>
#include <cubinet/std/array.h>
#include <cubinet/std/optional.h>
#include <cubinet/std/string.h>
#include <cubinet/std/tuple.h>
#include <cubinet/std/vector.h>

// Makes a function a template, so that an unused one costs little more than its declaration.
#define __CUBINET_LAZY template <int = 0>

extern "C" {
void cubinet_push(const cubinet_abi::Value*, int64_t count);
/// Sets aside the last value that was pushed, until it is pushed again as `Kind::kept`.
int64_t cubinet_keep();
/// It takes all that was pushed. Its result is valid until the next request.
cubinet_abi::Value* cubinet_request(cubinet_abi::Request, const char* result_type);
/// As `cubinet_request`, but it takes only the last `count` values that were pushed.
cubinet_abi::Value* cubinet_request_of(cubinet_abi::Request, const char* result_type, size_t count);
}

namespace __cubinet {

using cubinet_abi::Kind;
using cubinet_abi::Value;

namespace calls {

struct Any {};
struct More {};  ///< any number of anything
struct Number {};
struct Text {};
struct Tensor {};

template <class Declared, class Given>
__CUBINET_CONSTANT bool fits =
    std::is_same_v<Declared, Any> || std::__is_among<Given, Declared, Value, void>;
template <class Given>
__CUBINET_CONSTANT bool fits<Number, Given> = std::is_integral_v<Given> || std::is_void_v<Given>;
template <class Given>
__CUBINET_CONSTANT bool fits<Text, Given> = std::is_convertible_v<Given, std::string_view>;
template <class Given>
__CUBINET_CONSTANT bool fits<Tensor, Given> = std::is_class_v<Given> && !fits<Text, Given>;

template <class Declared, class... Given>
__CUBINET_CONSTANT bool takes = std::__is_among<Declared, void(Given...), void(More*)>;
template <class First, class... Rest, class Given, class... Others>
__CUBINET_CONSTANT bool takes<void(First*, Rest...), Given, Others...> =
    std::is_same_v<First, More> || (fits<First, Given> && takes<void(Rest...), Others...>);

template <cubinet_abi::Request, class Type>
struct Call;
template <cubinet_abi::Request number, class Gives, class... Takes>
struct Call<number, Gives(Takes...)> {
  constexpr operator cubinet_abi::Request() const { return number; }

  template <class Result, class... Arguments>
  static constexpr cubinet_abi::Request checked() {
    static_assert(fits<Gives, Result> && takes<void(Takes * ...), Arguments...>, "see requests.h");
    return number;
  }
};

#define __CUBINET_DECLARE_CALL(name, owner, effect, ...) \
  using name = Call<cubinet_abi::Request::name, __VA_ARGS__>;
CUBINET_REQUESTS(__CUBINET_DECLARE_CALL)

}  // namespace calls

inline Value make_value(Kind kind, int64_t integer = 0, int64_t count = 0) {
  return {kind, count, {integer}};
}
inline Value pointing(Kind kind, const void* pointer, int64_t count = 0) {
  return make_value(kind, (int64_t)pointer, count);
}
inline void push_value(const Value& value) { cubinet_push(&value, 1); }

template <class... Types>
struct Named {
  template <class... Others>
  Named<Types..., Others...> operator+(Named<Others...>) const;
};

/// A type, as host_abi.h writes them, but with the names of the classes and enums in it left out.
template <class Types, char... letters>
struct Spelling {
  using Names = Types;
  static constexpr char text[] = {letters..., '\0'};
  template <class Others, char... others>
  Spelling<decltype(Types{} + Others{}), letters..., others...> operator+(
      Spelling<Others, others...>) const;
};
template <char... letters>
using Code = Spelling<Named<>, letters...>;
template <class... Codes>
using Joined = decltype((Code<>{} + ... + Codes{}));

template <class Type>
struct ConvertInstance;

/// `Letters` describes a type, `from` reads one, and `value` or `push` writes one.
template <class Type, class = void>
struct Convert : ConvertInstance<Type> {};
template <class Type>
using ConvertOf = Convert<std::decay_t<Type>>;

template <class Type, class = void>
__CUBINET_CONSTANT bool is_single_value = false;
template <class Type>
__CUBINET_CONSTANT bool is_single_value<Type, decltype(void(&ConvertOf<Type>::value))> = true;

template <class Type>
void push(const Type& given) {
  if constexpr (is_single_value<const Type>) {
    push_value(ConvertOf<const Type>::value(given));
  } else {
    ConvertOf<const Type>::push(given);
  }
}

template <class Result>
Result finish_request(cubinet_abi::Request name) {
  Value* result = cubinet_request(name, Convert<Result>::Letters::text);
  if constexpr (!std::is_void_v<Result>) return std::move(Convert<Result>::from(*result));
}

template <class Result = void, class Call, class... Arguments>
Result request(Call, const Arguments&... arguments) {
  (__cubinet::push(arguments), ...);
  return finish_request<Result>(Call::template checked<Result, Arguments...>());
}

/// Pushes a request's result, whatever its type. Nothing may have been pushed before.
template <class Call, class... Arguments>
void push_made(Call, const Arguments&... arguments) {
  (__cubinet::push(arguments), ...);
  push_value(*cubinet_request(Call::template checked<void, Arguments...>(), "O"));
}

template <>
struct Convert<void> {
  using Letters = Code<'n'>;
};

template <>
struct Convert<Value> {
  static Value value(const Value& given) { return given; }
};

template <>
struct Convert<std::nullopt_t> {
  static Value value(std::nullopt_t) { return make_value(Kind::none); }
};

template <class Type>
__CUBINET_CONSTANT bool is_character = std::__is_among<Type, char, char16_t, char32_t, wchar_t>;

template <class Type>
struct Convert<Type, std::enable_if_t<is_character<Type>>> {
  using Letters = Code<'c', '0' + sizeof(Type)>;
  static Type from(Value& given) {
    if (given.integer < 0)
      cubinet_raise("ValueError", "Expected a text of one character that fits its type");
    return Type(given.integer);
  }
  static Value value(Type given) {
    return make_value(Kind::character, given & ((int64_t(1) << 8 * sizeof(Type)) - 1));
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_integral_v<Type> && !is_character<Type>>> {
  static __CUBINET_CONSTANT bool is_bool = std::is_same_v<Type, bool>;
  using Letters = std::conditional_t<is_bool, Code<'b'>,
                                     Code<std::is_signed_v<Type> ? 'i' : 'u', '0' + sizeof(Type)>>;
  static Type from(Value& given) { return Type(given.integer); }
  static Value value(Type given) {
    return make_value(is_bool                  ? Kind::boolean
                      : std::is_signed_v<Type> ? Kind::integer
                                               : Kind::unsigned_integer,
                      given);
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_floating_point_v<Type>>> {
  using Letters = Code<'f'>;
  static Type from(Value& given) { return Type(given.real); }
  static Value value(double given) {
    return make_value(Kind::real, __cubinet::same_bits<long long, double>(given));
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_among<Type, std::string, std::string_view>>> {
  using Letters = Code<'s'>;
  static Type from(Value& given) { return Type((const char*)given.pointer, given.count); }
  static Value value(std::string_view given) {
    return pointing(Kind::text, given.data(), given.size());
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_among<Type, const char*, char*>>> {
  using Letters = Code<'*', 's'>;
  static Type from(Value& given) {
    return given.kind == Kind::none ? nullptr : Type(given.pointer);
  }
  static Value value(const char* given) {
    return given ? Convert<std::string_view>::value(given) : make_value(Kind::none);
  }
};

template <class Type>
struct Convert<std::optional<Type>> {
  using Letters = Joined<Code<'?'>, typename ConvertOf<Type>::Letters>;
  static std::optional<Type> from(Value& given) {
    if (given.kind == Kind::none) return {};
    return Type(std::move(ConvertOf<Type>::from(given)));
  }
  static void push(const std::optional<Type>& given) {
    given ? __cubinet::push(*given) : __cubinet::push(std::nullopt);
  }
};

template <class Item>
struct ConvertList {
  using Letters = Joined<Code<'['>, typename Convert<Item>::Letters>;
  static __noinline__ std::vector<Item> from(Value& given) {
    std::vector<Item> items;
    items.reserve(given.count);
    for (int64_t at = 0; at < given.count; ++at)
      items.emplace_back(std::move(Convert<Item>::from(given.items[at])));
    return items;
  }
  template <class Range>
  static void push(const Range& items) {
    for (const Item& item : items) __cubinet::push(item);
    push_value(make_value(Kind::list, 0, items.size()));
  }
};
template <class Item>
struct Convert<std::vector<Item>> : ConvertList<Item> {};

template <size_t number>
auto digits_of() {
  if constexpr (number < 10)
    return Code<'0' + number>();
  else
    return Joined<decltype(digits_of<number / 10>()), Code<'0' + number % 10>>();
}

template <class Item, size_t length>
struct Convert<std::array<Item, length>> : ConvertList<Item> {
  using Letters =
      Joined<Code<'A'>, decltype(digits_of<length>()), Code<';'>, typename Convert<Item>::Letters>;
  static std::array<Item, length> from(Value& given) {
    std::array<Item, length> items;
    for (size_t at = 0; at < length; ++at) items[at] = Convert<Item>::from(given.items[at]);
    return items;
  }
};

template <class Tuple, class Indices, class... Items>
struct ConvertTuple;
template <class Tuple, size_t... indices, class... Items>
struct ConvertTuple<Tuple, std::index_sequence<indices...>, Items...> {
  using Letters = Joined<Code<'('>, typename ConvertOf<Items>::Letters..., Code<')'>>;
  static Tuple from(Value& given) {
    return Tuple(std::move(ConvertOf<Items>::from(given.items[indices]))...);
  }
  static void push(const Tuple& items) {
    (__cubinet::push(std::get<indices>(items)), ...);
    push_value(make_value(Kind::tuple, 0, sizeof...(Items)));
  }
};
template <class... Items>
struct Convert<std::tuple<Items...>>
    : ConvertTuple<std::tuple<Items...>, std::index_sequence_for<Items...>, Items...> {};
template <class First, class Second>
struct Convert<std::pair<First, Second>>
    : ConvertTuple<std::pair<First, Second>, std::index_sequence<0, 1>, First, Second> {};
}  // namespace __cubinet

#include <cubinet/bindings/instances.h>
