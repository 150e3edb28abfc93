// The top level of a PTX module. Every view points into the module's text.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/ptx/reader.hpp"

namespace cubinet::detail::ptx {

enum class Linkage : std::uint8_t { internal, visible, weak, external };

/// A named piece of memory: a parameter, a local array or a variable.
struct Storage {
  std::string_view name;
  std::string_view type;  ///< of one element, without the dot
  std::size_t size = 0;   ///< 0 for an array with no bound
  std::size_t alignment = 0;
};

struct Function {
  std::string_view name;
  Linkage linkage = Linkage::internal;
  bool is_kernel = false;
  std::optional<Storage> result;
  std::vector<Storage> parameters;
  int max_threads = 0;    ///< from `__launch_bounds__`, or 0
  std::string_view head;  ///< all the text before the body
  std::optional<std::string_view> body;
};

struct Variable {
  Storage storage;
  Linkage linkage = Linkage::internal;
  std::string_view space;  ///< `.global`, `.const` or `.shared`
  std::string_view initializer;
  std::string_view text;  ///< all of it but the `;`
};

struct Outline {
  std::vector<Function> functions;  ///< a declaration and its definition are both listed
  std::vector<Variable> variables;
};

/// Throws `Unreadable`.
Outline read_outline(std::string_view text);

/// Those that a function names, and those that their initialisers lead to.
std::vector<const Variable*> used_variables(const Outline& outline);

/// Reads a declaration from after its state space: `.align 8 .b8 name[16]`.
Storage read_storage(Reader& reader);

}  // namespace cubinet::detail::ptx
