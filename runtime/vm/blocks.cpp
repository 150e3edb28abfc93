#include "runtime/vm/blocks.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail::glue {

Blocks::Blocks(std::string_view body) {
  std::size_t start = 0;
  for (auto end = body.find(":\n"); end != std::string_view::npos;
       end = body.find(":\n", end + 1)) {
    const std::size_t line = body.rfind('\n', end) + 1;
    const auto label = body.substr(line, end - line);
    if (!is_identifier(label)) continue;
    blocks_.push_back({body.substr(start, line - start)});
    labelled_[label] = blocks_.size();
    start = end + 1;
  }
  blocks_.push_back({body.substr(start)});
}

Block* Blocks::find(std::string_view label) {
  const auto found = labelled_.find(label);
  return found == labelled_.end() ? nullptr : &blocks_[found->second];
}

}  // namespace cubinet::detail::glue
