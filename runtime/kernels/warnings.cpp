#include "runtime/kernels/warnings.hpp"

#include <set>

#include "runtime/base/text.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view given_again = "<given again>";
constexpr int redefined_macro = 47;
constexpr int redefined_define = -47;

/// annotations.cpp tells of pragmas and attributes. The rest arise because host functions are read
/// as device functions.
bool is_told_elsewhere_or_false(int number) {
  constexpr std::array numbers{161, 1097, 1835, 1866, 2803, 20011, 20014, 20040, 20044, 20096};
  return std::ranges::count(numbers, number) != 0;
}

/// Where the warning is the user's, if it is.
std::optional<LoggedWarning> as_the_users(LoggedWarning warning, const SourceTree& tree) {
  // A redefinition ends with `(declared at line 3 of FILE)`, where the file may be left out.
  const auto earlier = between(warning.message, "(declared at line ", "\n").value_or("");
  std::string file(between(earlier, " of ", "\n").value_or(""));
  if (!file.empty()) file.pop_back();
  if (warning.place.file == given_again) {
    if (tree.find(file) == nullptr) return std::nullopt;
    return LoggedWarning{
        {file, leading_number(earlier).value_or(0)},
        redefined_define,
        concat("this redefines ", between(warning.message, "\"", "\"").value_or(""),
               ", so the value that the load gives it is not used. Put the definition inside "
               "#ifndef")};
  }
  if (warning.number == redefined_macro && !file.empty() && tree.find(file) == nullptr)
    return std::nullopt;
  if (is_told_elsewhere_or_false(warning.number) || contains(warning.message, "cubinet") ||
      (!warning.place.file.empty() && tree.find(warning.place.file) == nullptr))
    return std::nullopt;
  return warning;
}

}  // namespace

void ask_for_warnings(const Unit& unit, std::string_view expression, Pass& pass) {
  pass.options.emplace_back(option_for_warnings);
  // Defining a macro again gives a warning if the source has changed it, even after an `#undef`.
  const auto words = tokenize(expression);
  std::map<std::string_view, std::string_view> lines;
  for (const auto line : split(unit.flags.search.definitions, '\n')) {
    const auto rest = between(line, " ", " ").value_or("");
    const auto name = rest.substr(0, rest.find('('));
    lines.erase(name);
    if (line.starts_with("#define") && std::count(words.begin(), words.end(), name) == 0)
      lines[name] = line;
  }
  if (!lines.empty()) pass.epilogue += concat("#line 1 \"", given_again, "\"\n");
  for (const auto& [name, line] : lines) pass.epilogue += concat(line, '\n');
}

void keep_warnings(const Unit& unit, Sections& sections, bool is_cut) {
  Fields fields;
  std::set<std::tuple<std::string, int, std::string>> seen;  // a template's repeat
  const std::vector<bool> is_a_librarys = in_crowded_folders(unit.tree);
  for (const LoggedWarning& logged : read_warnings(sections.at("log"))) {
    const auto warning = as_the_users(logged, unit.tree);
    if (!warning) continue;
    const auto& [place, number, message] = *warning;
    if (is_a_librarys[unit.tree.index_of(place.file).value_or(0)]) continue;
    if (is_cut && message.starts_with("function") && contains(message, "never")) continue;
    if (seen.emplace(place.file, place.line, message).second)
      fields.insert(fields.end(), {place.file, concat(place.line), concat(number), message});
  }
  if (!fields.empty()) sections["warnings"] = encode_fields(fields);
}

std::vector<Warning> warnings_in(const Unit& unit, const Sections& sections) {
  std::vector<Warning> warnings;
  if (!sections.contains("warnings")) return warnings;
  const MessageFlags& flags = unit.flags.messages;
  const Fields fields = decode_fields(sections.at("warnings")).value_or(Fields());
  for (std::size_t i = 0; i + 3 < fields.size(); i += 4) {
    const int number = leading_number(fields[i + 2]).value_or(0);
    const bool is_the_hosts = number >= first_host_warning;
    if (flags.are_off || (is_the_hosts && flags.are_off_for_the_host) ||
        flags.suppressed.contains(std::abs(number)))
      continue;
    const SourceFile* file = unit.tree.find(fields[i]);
    warnings.push_back({{(file != nullptr ? *file : unit.tree.files()[0]).full_name(),
                         leading_number(fields[i + 1]).value_or(0), 0, fields[i + 3]},
                        number == redefined_define,
                        flags.are_errors || (is_the_hosts && flags.are_errors_for_the_host)});
  }
  return warnings;
}

}  // namespace cubinet::detail
