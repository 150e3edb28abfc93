#include "runtime/ir/division_lines.hpp"

#include <algorithm>
#include <map>

namespace cubinet::detail::ir {
namespace {

/// Whether the instructions before `at` ask if the operands fit in 32 bits, and it acts on that.
bool chooses_a_division(const Function& function, Index at) {
  const Instruction& mask = function.code[at - 2];
  return (function.code[at].op == Op::jump_if || function.code[at].op == Op::jump_unless) &&
         mask.op == Op::bit_and && mask.b < 0 &&
         function.constants.end()[mask.b / 8] == 0xffffffff00000000;
}

}  // namespace

void place_divisions(Function& function) {
  std::map<Index, Index> positions{{0, none}};  // by their starts
  for (const Span span : function.spans) positions[span.start] = span.position;
  const auto position_at = [&](Index at) { return std::prev(positions.upper_bound(at))->second; };
  const auto is_plain = [&](Index at) { return function.code[at].op > Op::trap; };
  const auto is_division = [&](Index at) {
    return function.code[at].op == Op::divide || function.code[at].op == Op::remainder;
  };
  const auto place_the_one_after = [&](Index start) {
    while (function.code[start].op == Op::jump && function.code[start].out > 0)
      start += function.code[start].out;
    Index at = start;
    while (is_plain(at) && !is_division(at)) ++at;
    if (!is_division(at)) return;
    Index next = at + 1;
    while (is_plain(next) && !positions.contains(next)) ++next;
    if (!positions.contains(next) && function.code[next].op == Op::jump)
      next += function.code[next].out;
    const Index position = position_at(next);
    positions.emplace(at + 1, position_at(at + 1));
    positions[at] = position;
  };

  bool has_any = false;
  for (Index at = 2; at + 1 < function.code.size(); ++at) {
    if (!chooses_a_division(function, at)) continue;
    place_the_one_after(at + 1);
    place_the_one_after(at + function.code[at].out);
    has_any = true;
  }
  if (!has_any) return;
  function.spans.clear();
  for (const auto& [start, position] : positions) {
    if (position != none) function.spans.push_back({start, position});
  }
}

}  // namespace cubinet::detail::ir
