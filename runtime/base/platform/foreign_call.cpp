#include "runtime/base/platform/foreign_call.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <tuple>

namespace cubinet::detail {
namespace {

using ForeignWord = std::uint64_t;

/// A large struct goes by its address.
ForeignWord word_of(const ForeignArgument& argument) {
  if (argument.bytes.size() > 8) return reinterpret_cast<ForeignWord>(argument.bytes.data());
  ForeignWord word = 0;
  std::memcpy(&word, argument.bytes.data(), argument.bytes.size());
  return word;
}

}  // namespace

#ifdef _WIN32

/// A variadic call puts each of the first four in a register of both kinds.
std::uint64_t call_foreign(void* function, std::span<const ForeignArgument> arguments) {
  std::array<double, most_foreign_words> words{};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    words.at(i) = std::bit_cast<double>(word_of(arguments[i]));
  return std::apply(reinterpret_cast<ForeignWord (*)(...)>(function), words);
}

#else

/// Integers and reals each have registers of their own, and what does not fit goes on the stack.
std::uint64_t call_foreign(void* function, std::span<const ForeignArgument> arguments) {
#ifdef __x86_64__
  constexpr std::size_t registers = 6;
  constexpr bool copies_structs = true;
#else
  constexpr std::size_t registers = 8;
  constexpr bool copies_structs = false;
#endif
  std::array<double, most_foreign_reals> reals{};
  std::array<ForeignWord, registers + most_foreign_words> words{};
  std::size_t next_real = 0;
  std::size_t next_register = 0;
  std::size_t next_on_stack = registers;
  for (const ForeignArgument& each : arguments) {
    if (each.is_real) {
      reals.at(next_real++) = std::bit_cast<double>(word_of(each));
    } else if (copies_structs && each.bytes.size() > 8) {
      const bool is_in_registers = each.bytes.size() == 16 && next_register + 2 <= registers;
      std::size_t& next = is_in_registers ? next_register : next_on_stack;
      std::memcpy(&words.at(next), each.bytes.data(), each.bytes.size());
      next += (each.bytes.size() + 7) / 8;
    } else {
      words.at(next_register < registers ? next_register++ : next_on_stack++) = word_of(each);
    }
  }
  return std::apply(
      [&](auto... each) {
        return reinterpret_cast<ForeignWord (*)(decltype(each)...)>(function)(each...);
      },
      std::tuple_cat(reals, words));
}

#endif

}  // namespace cubinet::detail
