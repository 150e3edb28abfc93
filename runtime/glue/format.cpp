#include "runtime/glue/format.hpp"

#include <cstdio>

#include "runtime/glue/code.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail::glue {
namespace {

class Formatter {
 public:
  explicit Formatter(const std::byte* arguments) : arguments_(arguments) {}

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

 private:
  template <class T>
  T next() {
    used_ = (used_ + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    return read<T>(arguments_ + used_ - sizeof(T));
  }

  template <class T>
  static std::string print(const std::string& directive, T value) {
    std::string text(
        static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, directive.c_str(), value))),
        '\0');
    std::snprintf(text.data(), text.size() + 1, directive.c_str(), value);
    return text;
  }

  const std::byte* arguments_;
  std::size_t used_ = 0;
};

}  // namespace

std::string format(std::string_view pattern, const std::byte* arguments) {
  Formatter formatter(arguments);
  std::string text;
  for (auto start = pattern.find('%'); start != std::string_view::npos; start = pattern.find('%')) {
    const auto end = pattern.find_first_not_of("-+ #0123456789.*hlzjtL", start + 1);
    if (end == std::string_view::npos) break;
    text.append(pattern.substr(0, start))
        .append(formatter.convert(pattern.substr(start, end + 1 - start)));
    pattern.remove_prefix(end + 1);
  }
  return text.append(pattern);
}

}  // namespace cubinet::detail::glue
