// The stand-ins that few sources need, and that a compile therefore reads only if it has seen one
// of their names. stand_ins/on_demand.txt lists them.
#pragma once

#include <map>
#include <set>
#include <string>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

class OnDemand {
 public:
  /// Returns whether that adds a header or a function.
  bool want(std::string_view word);
  bool want_however_qualified(std::string_view word);
  void want_those_in(std::string_view text);

  /// Writes `cubinet/wanted.h`, with which the prelude and each alias of a stand-in end.
  void add_to(std::map<std::string, std::string>& headers) const;

  /// Their names, in the table's order.
  [[nodiscard]] std::vector<std::string_view> headers() const;
  /// Of those that call torch's operators.
  [[nodiscard]] std::vector<std::string_view> texts() const;

  /// The words that may be functions of CUDA's runtime.
  [[nodiscard]] const std::set<std::string>& cuda_words() const { return cuda_words_; }

 private:
  std::set<std::size_t> rows_;
  std::set<std::string> cuda_words_;
};

}  // namespace cubinet::detail
