// From the compiler's symbols back to names as people write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

struct SymbolName {
  std::string name;  ///< without anonymous namespaces or a return type
  std::vector<std::string> parameter_types;
};

/// Nothing, if the symbol is mangled and cannot be demangled.
std::optional<SymbolName> read_symbol(const std::string& symbol);

/// Demangled, if it can be.
std::string readable(std::string_view symbol);

/// Takes a trailing `(int, float*)` off demangled text.
SymbolName split_parameter_list(const std::string& text);

/// `a::k<int>` without its template arguments.
std::string_view without_arguments(std::string_view name);

/// Which of `names` are meant by `wanted`. It may leave out namespaces and template arguments, but
/// an exact match wins.
std::vector<std::size_t> match_names(const std::vector<std::string>& names,
                                     std::string_view wanted);

/// The one that is meant. Otherwise it throws `ArgumentError`, listing what there is.
std::size_t find_one(const std::vector<std::string>& names, const std::string& name,
                     std::string_view what);

}  // namespace cubinet::detail
