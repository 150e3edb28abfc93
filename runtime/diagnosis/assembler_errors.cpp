#include "runtime/diagnosis/assembler_errors.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view ptx_line = "ptx input, line ";

/// As `file(line)`, from the last `.loc` up to that line of the PTX that names a file of the
/// user's.
std::string place_of_ptx_line(std::string_view ptx, std::size_t number, const SourceTree& tree) {
  const auto lines = split(ptx, '\n');
  for (number = std::min(number, lines.size()); number-- > 0;) {
    const auto words = split(trim(between(lines[number], "\t.loc\t", ",").value_or("")), ' ');
    if (words.size() < 2) continue;
    const auto name = between(ptx, concat(".file\t", words[0], " \""), "\"").value_or("");
    if (const SourceFile* file = find_by_line_information(tree, name))
      return concat(name_for_nvrtc(file->name), '(', words[1], ')');
  }
  return {};
}

}  // namespace

bool has_errors_in_ptx(std::string_view log) { return contains(log, ptx_line); }

std::string place_errors_in_ptx(std::string_view log, std::string_view ptx,
                                const SourceTree& tree) {
  std::string placed;
  for (const auto line : split(log, '\n')) {
    const auto number = leading_number<std::size_t>(between(line, ptx_line, ";").value_or(""));
    const std::string place =
        number && !contains(line, "; warning") ? place_of_ptx_line(ptx, *number, tree) : "";
    placed += place.empty()
                  ? concat(line, '\n')
                  : concat(place, ": error: ", between(line, " : ", "\n").value_or(line), '\n');
  }
  return placed;
}

}  // namespace cubinet::detail
