#include "runtime/host/format.hpp"

#include <cstdio>

#include "runtime/base/text.hpp"
#include "runtime/vm/code.hpp"

namespace cubinet::detail::host {
namespace {

using vm::Raised;
using vm::read;

struct PackedArguments {
  template <class T>
  T next() {
    used = (used + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    return read<T>(bytes + used - sizeof(T));
  }

  const std::byte* bytes;
  std::size_t used = 0;
};

struct SeparateArguments {
  template <class T>
  T next() {
    constexpr bool is_real = std::is_floating_point_v<T>;
    std::size_t& at = is_real ? reals_used : integers_used;
    while (at < all.size() && (all[at].is_real != 0) != is_real) ++at;
    return at < all.size() ? read<T>(reinterpret_cast<const std::byte*>(&all[at++].bits)) : T{};
  }

  std::span<const Printed> all;
  std::size_t integers_used = 0;
  std::size_t reals_used = 0;
};

template <class Arguments>
class Formatter {
 public:
  explicit Formatter(Arguments arguments) : arguments_(arguments) {}

  std::string format(std::string_view pattern) {
    std::string text;
    for (auto start = pattern.find('%'); start != pattern.npos; start = pattern.find('%')) {
      const auto end = pattern.find_first_not_of("-+ #0123456789.*hlzjtL", start + 1);
      if (end == pattern.npos) break;
      text.append(pattern.substr(0, start)).append(convert(pattern.substr(start, end + 1 - start)));
      pattern.remove_prefix(end + 1);
    }
    return text.append(pattern);
  }

 private:
  /// `directive` runs from a `%` through its conversion.
  std::string convert(std::string_view directive) {
    std::string plain;
    for (const char c : directive.substr(0, directive.size() - 1)) {
      if (c != '*') {
        plain += c;
      } else if (const int number = next<int>(); number >= 0 || !plain.ends_with('.')) {
        plain += std::to_string(number);
      } else {
        plain.pop_back();  // a negative precision means none
      }
    }
    const auto length = plain.substr(std::min(plain.size(), plain.find_first_of("hlzjtL")));
    const std::string conversion(1, directive.back());
    const std::string bare = plain.substr(0, plain.size() - length.size());
    if (conversion == "%") return "%";
    if (contains("diuoxXc", conversion)) {
      if (is_one_of(length, {"", "h", "hh"}) || (length == "l" && sizeof(long) == 4))
        return print(plain + conversion, next<int>());
      return print(bare + "ll" + conversion, next<long long>());
    }
    if (contains("fFeEgGaA", conversion)) return print(bare + conversion, next<double>());
    if (contains("sp", conversion) && length.empty())
      return print(bare + conversion, next<const char*>());
    throw Raised(concat("printf in an extension's host code cannot do '", directive, "'"));
  }

  template <class T>
  T next() {
    return arguments_.template next<T>();
  }

  template <class T>
  static std::string print(const std::string& directive, T value) {
    std::string text(
        static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, directive.c_str(), value))),
        '\0');
    std::snprintf(text.data(), text.size() + 1, directive.c_str(), value);
    return text;
  }

  Arguments arguments_;
};

}  // namespace

std::string format(std::string_view pattern, const std::byte* arguments) {
  return Formatter(PackedArguments{arguments}).format(pattern);
}

std::string format(std::string_view pattern, std::span<const Printed> arguments) {
  return Formatter(SeparateArguments{arguments}).format(pattern);
}

}  // namespace cubinet::detail::host
