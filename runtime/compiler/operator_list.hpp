// Declaring all of torch's operators takes longer than the rest of its stand-ins together. So a
// compile declares only those whose names it has seen.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cubinet::detail {

class OperatorList {
 public:
  static constexpr std::string_view file = "torch/operator_names.h";

  /// The operators that our own headers use, from which every compile starts.
  static const OperatorList& ours();

  /// Returns whether `text` names an operator that was not yet wanted.
  bool want_those_in(std::string_view text);

  /// The text of `file`, without the unwanted ones.
  [[nodiscard]] std::string header() const;

 private:
  OperatorList();

  std::string_view text_;
  std::map<std::string_view, bool> is_wanted_;
};

}  // namespace cubinet::detail
