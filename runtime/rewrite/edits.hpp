#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

/// Replacements in one text, which keep its line breaks. One that starts inside an earlier one, or
/// at the same place, is dropped.
class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  void replace(std::size_t offset, std::size_t length, std::string replacement);
  void replace(const Token& first, const Token& last, std::string replacement);
  void insert_before(const Token& token, std::string text) {
    replace(offset_of(token), 0, std::move(text));
  }

  [[nodiscard]] std::string apply() const;

 private:
  struct Edit {
    std::size_t length;
    std::string replacement;
  };

  [[nodiscard]] std::size_t offset_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - text_.data());
  }

  std::string_view text_;
  std::multimap<std::pair<std::size_t, bool>, Edit> edits_;  ///< at one offset, insertions first
};

}  // namespace cubinet::detail
