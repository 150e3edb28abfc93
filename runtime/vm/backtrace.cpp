#include "runtime/vm/backtrace.hpp"

#include <algorithm>
#include <charconv>

namespace cubinet::detail::vm {
namespace {

template <class Visit>
void for_each_position(const Activation* activation, Visit visit) {
  for (; activation != nullptr; activation = activation->caller) {
    const Function& function = *activation->function;
    const auto index = static_cast<ir::Index>(activation->at - function.code.data());
    const auto next = std::ranges::upper_bound(function.spans, index, {}, &ir::Span::start);
    ir::Index position = next == function.spans.begin() ? ir::none : next[-1].position;
    for (; position != ir::none; position = function.sources->positions[position].inlined_at)
      visit(*function.sources, function.sources->positions[position]);
  }
}

}  // namespace

void write_backtrace(const Activation* innermost,
                     const std::function<void(std::string_view)>& write) {
  constexpr std::size_t kept_at_each_end = 12;
  const auto write_number = [&](auto number) {
    std::array<char, 24> digits{};
    write({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
  };
  std::size_t count = 0;
  for_each_position(innermost, [&](auto&, auto&) { ++count; });
  if (count > 0) write("\nHost code, innermost call first:");
  std::size_t seen = 0;
  for_each_position(innermost, [&](const ir::Sources& sources, const ir::Position& position) {
    if (++seen <= kept_at_each_end || seen + kept_at_each_end > count) {
      write("\n  ");
      write(sources.files[position.file]);
      write(":");
      write_number(position.line);
      write(" in ");
      write(sources.functions[position.function]);
    } else if (seen == kept_at_each_end + 1) {
      write("\n  ... and ");
      write_number(count - 2 * kept_at_each_end);
      write(" more");
    }
  });
}

}  // namespace cubinet::detail::vm
