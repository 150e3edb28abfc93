// Every `#define` of a tree, whether or not an `#if` leaves it out.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

class MacroIndex {
 public:
  struct Definition {
    bool is_function = false;
    Tokens parameters;  ///< with their commas
    Tokens body;
  };

  /// Nothing, unless that directive is a whole `#define`.
  static std::optional<Definition> read(Tokens directive);

  /// `definitions` come before the tree's own. Both must outlive this.
  explicit MacroIndex(const SourceTree& tree, std::string_view definitions = {});

  [[nodiscard]] const std::vector<Definition>& definitions_of(std::string_view name) const;

  /// The words that expanding these tokens may bring, including those inside string literals.
  [[nodiscard]] std::set<std::string_view> words_reached_from(Tokens tokens) const;

  /// These tokens, and the name of each macro whose expansion may have one of them.
  [[nodiscard]] std::set<std::string_view> with_those_that_reach(
      std::set<std::string_view> tokens) const;

 private:
  void add(Tokens tokens);

  std::vector<Token> given_;
  std::unordered_map<std::string_view, std::vector<Definition>> definitions_;
};

}  // namespace cubinet::detail
