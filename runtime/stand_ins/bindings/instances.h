// Objects of the user's own classes and enums, on their way to and from Python.
#pragma once
#include <cubinet/std/memory.h>
#include <cubinet/torch/request.h>

namespace pybind11 {
enum class return_value_policy {
  automatic,
  automatic_reference,
  copy,
  move,
  reference,
  reference_internal,
  take_ownership
};
}

namespace __cubinet {
constexpr std::string_view name_in(const char* text) {
  while (*text != '=') ++text;
  size_t length = 0;
  while (text[length + 3] != '\0') ++length;
  return {text + 2, length};
}
constexpr bool is_a_librarys(std::string_view name) {
  for (const char* space : {"std::", "at::", "c10::", "torch::", "pybind11::", "__"}) {
    size_t same = 0;
    while (same < name.size() && space[same] == name[same]) ++same;
    if (space[same] == '\0') return true;
  }
  return false;
}

/// To an older NVRTC a type's name is no constant, and then `name_of` makes the check.
template <class Type, class = void>
constexpr bool is_refused = false;
template <class Type>
constexpr bool is_refused<Type, std::enable_if_t<is_a_librarys(name_in(signature_with<Type>()))>> =
    true;

inline __noinline__ std::string_view checked_name(const char* signature) {
  const std::string_view name = name_in(signature);
  if (is_a_librarys(name)) request(__cubinet::calls::refuse_type(), name);
  return name;
}

template <class Type>
std::string_view name_of() {
  return checked_name(signature_with<Type>());
}

/// Puts each name after its `o`. What follows an `H` is a name already, and may have that letter.
template <class... Types>
std::string with_names(const char* letters, Named<Types...>) {
  const std::string_view names[] = {name_of<Types>()...};
  std::string text;
  for (const std::string_view* name = names; *letters != '\0'; ++letters) {
    text += *letters;
    if (*letters == 'o') text += *name++;
    if (*letters != 'H') continue;
    while (*letters != ';') text += *++letters;
  }
  return text;
}

/// The letters of a type, with those names.
template <class Type, class Letters = typename ConvertOf<Type>::Letters>
std::string type_of() {
  if constexpr (std::is_same_v<typename Letters::Names, Named<>>)
    return Letters::text;
  else
    return with_names(Letters::text, typename Letters::Names{});
}

/// Python holds an object as the address of one of these.
using Handle = std::shared_ptr<char>;

template <class Type>
uint64_t new_handle(const std::shared_ptr<Type>& owner) {
  return (uint64_t)new Handle(owner, (char*)owner.get());
}

/// `number` is a new handle, or an enum's value. With an `address`, Python may have it already.
inline __noinline__ void push_instance(std::string_view type, int64_t number, const void* address,
                                       bool is_new) {
  const cubinet_abi::Instance instance{type.data(), int64_t(type.size()), number, address, is_new};
  push_value(pointing(Kind::instance, &instance));
}

/// Never moved from, since Python still has the object.
template <class Type>
struct Lent {
  operator Type&() const { return *object; }
  Type* object;
};

template <class Type>
struct ConvertInstance {
  static_assert((std::is_class_v<Type> || std::is_enum_v<Type>) && !is_refused<Type>,
                "cubinet does not support passing this type to or from Python");
  using Instance = Type;
  using Letters = Spelling<Named<Type>, 'o', ';'>;

  static auto from(Value& given) {
    if constexpr (std::is_enum_v<Type>)
      return Type(given.integer);
    else
      return Lent<Type>{(Type*)((Handle*)given.pointer)->get()};
  }
  template <class Given>
  static void push(Given&& given) {
    if constexpr (std::is_enum_v<Type>) {
      push_instance(name_of<Type>(), int64_t(given), nullptr, true);
    } else {
      const auto made = std::make_shared<Type>(std::forward<Given>(given));
      push_instance(name_of<Type>(), new_handle(made), made.get(), true);
    }
  }
};

template <class Type>
struct Convert<std::shared_ptr<Type>> {
  using Bare = std::remove_const_t<Type>;
  using Letters = Joined<Code<'*'>, typename ConvertInstance<Bare>::Letters>;
  static std::shared_ptr<Type> from(Value& given) {
    if (given.kind == Kind::none) return {};
    return std::shared_ptr<Type>(*(Handle*)given.pointer, Convert<Bare>::from(given).object);
  }
  static void push(const std::shared_ptr<Type>& given) {
    given ? push_instance(name_of<Bare>(), new_handle(given), given.get(), false)
          : __cubinet::push(std::nullopt);
  }
};

template <class Type>
struct Convert<Type*, std::enable_if_t<std::is_class_v<Type>>> {
  using Letters = typename Convert<std::shared_ptr<Type>>::Letters;
  static Type* from(Value& given) { return Convert<std::shared_ptr<Type>>::from(given).get(); }
};

template <class Type>
struct Convert<std::unique_ptr<Type>> {
  using Letters = typename Convert<std::shared_ptr<Type>>::Letters;
};

template <class Type, class = void>
constexpr bool is_bound_class = false;
template <class Type>
constexpr bool is_bound_class<Type, std::void_t<typename Convert<Type>::Instance>> =
    std::is_class_v<Type>;

template <class Result>
using Pointee = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Result>>>;

inline __noinline__ bool has_instance(std::string_view type, const void* object) {
  push(type);
  push((uint64_t)object);
  return cubinet_request_of(__cubinet::calls::has_instance(), "b", 2)->integer;
}

/// A result that is a pointer or a reference. `parent` is the function's first argument.
template <class Type>
void push_lent(const Type* lent, pybind11::return_value_policy policy, const Value* parent) {
  using Policy = pybind11::return_value_policy;
  Type* object = const_cast<Type*>(lent);
  if (object == nullptr || has_instance(name_of<Type>(), object)) policy = Policy::reference;
  if (policy == Policy::take_ownership) return push(std::shared_ptr<Type>(object));
  if (policy == Policy::reference || policy == Policy::reference_internal) {
    const bool inside =
        policy == Policy::reference_internal && parent && parent->kind == Kind::instance;
    return push(std::shared_ptr<Type>(inside ? *(Handle*)parent->pointer : Handle(), object));
  }
  if constexpr (std::is_move_constructible_v<Type>) {
    if (policy == Policy::move) return Convert<Type>::push(std::move(*object));
  }
  if constexpr (std::is_copy_constructible_v<Type>) return Convert<Type>::push(*lent);
  cubinet_raise("RuntimeError", "return_value_policy = copy, but type is non-copyable");
}

template <class Result>
void push_result(Result&& result, pybind11::return_value_policy policy, const Value* parent) {
  using Policy = pybind11::return_value_policy;
  using Bare = __cubinet::Plain<Result>;
  if constexpr (std::is_pointer_v<Bare> && std::is_class_v<Pointee<Result>>) {
    push_lent(result,
              policy == Policy::automatic             ? Policy::take_ownership
              : policy == Policy::automatic_reference ? Policy::reference
                                                      : policy,
              parent);
  } else if constexpr (!is_bound_class<std::decay_t<Result>>) {
    __cubinet::push(result);
  } else if constexpr (std::is_lvalue_reference_v<Result>) {
    push_lent(std::addressof(result), policy, parent);
  } else {
    Convert<Bare>::push(std::move(result));
  }
}
template <class Type>
void push_result(std::unique_ptr<Type>&& result, pybind11::return_value_policy, const Value*) {
  push(result ? std::shared_ptr<Type>(result.release()) : nullptr);
}
}  // namespace __cubinet
