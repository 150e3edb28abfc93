// Declares torch's operators, from the table in stand_ins/torch/operators.txt. It has thousands, so
// a compile declares only those whose names it has seen.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cubinet::detail {

class OperatorList {
 public:
  static constexpr std::string_view file = "torch/operators.h";

  /// The operators that our own headers call, from which every compile starts.
  static const OperatorList& ours();
  /// Those that any of our headers calls. Clang's precompiled header has them, and every method.
  static const OperatorList& precompiled();

  /// Returns whether `text` names an operator that was not yet wanted.
  bool want_those_in(std::string_view text);

  /// For a header of ours.
  void want_those_called_in(std::string_view text);

  /// The text of `file`: every overload of the wanted operators, in three sections.
  [[nodiscard]] std::string header() const;
  /// The same for the precompiled header.
  [[nodiscard]] static std::string precompiled_header();
  /// The wanted functions that it lacks.
  [[nodiscard]] std::string more_functions() const;

 private:
  OperatorList();
  bool want(std::string_view name, bool has_address);

  /// Whether the name may be used without a call, as in `&at::relu`, which a template cannot serve.
  std::map<std::string_view, bool> wanted_;
};

}  // namespace cubinet::detail
