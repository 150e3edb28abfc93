#include "runtime/headers/predefined.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/headers/stand_ins.hpp"
#include "runtime/rewrite/rewrite.hpp"

namespace cubinet::detail {
namespace {

std::string_view predefined_table() {
  const auto all = embedded_headers();
  return std::find_if(all.begin(), all.end(),
                      [](const EmbeddedFile& file) { return file.name == "predefined.txt"; })
      ->text;
}

/// `a|b` or `!a`.
bool holds(std::string_view test, const Predefined::Words& conditions) {
  if (test.starts_with('!')) return !conditions.contains(test.substr(1));
  const auto choices = split(test, '|');
  return std::any_of(choices.begin(), choices.end(),
                     [&](std::string_view each) { return conditions.contains(each); });
}

}  // namespace

Predefined::Predefined(Words conditions, const Words& withdrawn) {
  conditions.emplace(host_system);
  conditions.emplace(host_processor);
  if (std::is_unsigned_v<char> && !conditions.contains("-fsigned-char"))
    conditions.emplace("-funsigned-char");

  std::string_view family;  // empty in a section that does not apply
  for (const auto line : split(predefined_table(), '\n')) {
    if (line.starts_with('[')) {
      const auto words = split(line.substr(1, line.size() - 2), ' ');
      const bool applies = std::all_of(words.begin() + 1, words.end(), [&](std::string_view test) {
        return holds(test, conditions);
      });
      family = applies && !withdrawn.contains(words[0]) ? words[0] : "";
    } else if (!family.empty() && !line.empty() && !line.starts_with('#')) {
      const auto head = line.substr(0, line.find(' '));
      const auto names = head.substr(0, head.find('('));
      const Row row{family, head.substr(names.size()), line.substr(head.size())};
      for (const auto name : split(names, '|'))
        (name.ends_with('*') ? prefixes_[name.substr(0, name.size() - 1)] : rows_[name]) = row;
    }
  }
}

bool Predefined::claim(std::string_view word, bool in_library) {
  const Row* row = nullptr;
  if (const auto exact = rows_.find(word); exact != rows_.end()) {
    row = &exact->second;
  } else if (auto after = prefixes_.upper_bound(word);
             after != prefixes_.begin() && word.starts_with((--after)->first)) {
    row = &after->second;
  }
  if (row == nullptr || (in_library && row->family != "facts")) return false;
  if (!claimed_.contains(word)) claimed_.emplace(word, *row);
  return true;
}

std::string Predefined::definitions() const {
  std::string text;
  for (const auto& [name, row] : claimed_) {
    if (!row.value.empty())
      text += concat("#define ", predefined_prefix, name, row.parameters, row.value, '\n');
  }
  return text;
}

std::map<std::string, Predefined::Words> Predefined::families() const {
  std::map<std::string, Words> found;
  for (const auto& [name, row] : claimed_) {
    if (!is_one_of(row.family, {"facts", "passes"})) found[std::string(row.family)].insert(name);
  }
  return found;
}

}  // namespace cubinet::detail
