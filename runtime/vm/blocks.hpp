// A large function is mostly cases that a program never reaches. So it is cut at its labels, and
// each block is decoded when it is first entered.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::glue {

struct Block {
  std::string_view text;
  std::vector<Instruction> code{};  ///< empty until it is decoded, and fixed from then on
};

class Blocks {
 public:
  /// Cuts at each line that is only a label. Whether the pieces stand alone shows in decoding.
  explicit Blocks(std::string_view body);

  /// The first has no label.
  [[nodiscard]] std::vector<Block>& all() { return blocks_; }
  /// Null if no block has that label.
  [[nodiscard]] Block* find(std::string_view label);

 private:
  std::vector<Block> blocks_;
  std::unordered_map<std::string_view, std::size_t> labelled_;
};

}  // namespace cubinet::detail::glue
