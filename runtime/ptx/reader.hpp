#pragma once

#include <cstdint>
#include <set>
#include <stdexcept>
#include <string_view>

namespace cubinet::detail::ptx {

/// PTX that we cannot read. The message names the construct.
struct Unreadable : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Splits PTX into tokens: a word such as `ld.param.u64` or `%r1`, a string, or one other
/// character. At the end of the text, the token is empty.
class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text) { advance(); }

  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool done() const { return token_.empty(); }
  /// Throws at the end of the text.
  std::string_view next();
  bool accept(std::string_view token) {
    // Most calls are settled by the first character, and are spared a call to memcmp.
    if (token_.size() != token.size() || token_[0] != token[0]) return false;
    if (token.size() > 1 && token_ != token) return false;
    advance();
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) unexpected(token);
  }

  /// An integer, or the bits of a `0f` or `0d` literal, with any minus sign.
  std::uint64_t number();

  /// Consumes the rest of the current token's line.
  std::string_view rest_of_line();
  /// Consumes tokens through the next `;`, and returns those before it.
  std::string_view rest_of_statement();
  /// Consumes a `{` through its `}`, and returns what is between them.
  std::string_view braces();

 private:
  void advance();
  [[noreturn]] void unexpected(std::string_view wanted) const;

  std::string_view text_;
  std::string_view token_;
  std::size_t position_ = 0;
};

/// The size in bytes of a type such as `u32`, without its dot, or 0 if it is not a type.
std::size_t type_size(std::string_view type);

}  // namespace cubinet::detail::ptx
