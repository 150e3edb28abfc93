// What some headers declare, judged from their tokens alone.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

struct Overload {
  std::size_t least = 0;                  ///< arguments
  std::size_t most = 0;                   ///< arguments
  std::vector<std::string> parameters{};  ///< each one's words, with a space around each
  bool is_template = false;
};

/// Every branch of an `#if` counts, and no macro is expanded. A scope is known by the last part of
/// its name, so `at::cuda` and `c10::cuda` are one. The global scope, which has the macros, is "".
class DeclaredNames {
 public:
  using Overloads = std::vector<Overload>;
  struct Scope {
    std::map<std::string, Overloads, std::less<>> names;
    std::vector<std::string>
        bases;  ///< also the namespaces that it uses, or what it is an alias of
    bool is_class = false;
  };

  void read(Tokens tokens);
  Scope& scope(std::string_view name) { return scopes_[std::string(name)]; }

  [[nodiscard]] const std::map<std::string, Scope, std::less<>>& scopes() const { return scopes_; }
  // These two look in the scope's bases too.
  [[nodiscard]] bool has(std::string_view scope, std::string_view name) const;
  [[nodiscard]] Overloads overloads(std::string_view scope, std::string_view name) const;
  /// The scopes that declare the name themselves.
  [[nodiscard]] std::vector<std::string_view> homes_of(std::string_view name) const;

 private:
  [[nodiscard]] std::vector<const Overloads*> find(std::string_view scope,
                                                   std::string_view name) const;

  std::map<std::string, Scope, std::less<>> scopes_;
};

/// Splits at the commas that are in no brackets, counting `<` after a word as one.
std::vector<Tokens> split_list(Tokens tokens);

}  // namespace cubinet::detail
