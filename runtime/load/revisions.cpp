#include "runtime/load/revisions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// For CUDA files and for the others, each macro's value.
using MacroValues = std::map<std::pair<bool, std::string>, std::string>;

MacroValues macros_of(const ReadSources& sources) {
  MacroValues values;
  for (const auto& [unit, is_cuda] : sources.files) {
    for (auto& [name, value] : unit->flags.macros()) values[{is_cuda, name}] = std::move(value);
  }
  return values;
}

std::set<std::string> inline_texts(const ReadSources& sources) {
  std::set<std::string> digests;
  for (const Plan::File& file : sources.files) {
    if (const SourceFile& source = file.unit->tree.files()[0]; source.path.empty())
      digests.insert(source.contents->digest);
  }
  return digests;
}

std::set<std::string> all_texts(const ReadSources& sources) {
  std::set<std::string> digests = inline_texts(sources);
  for (const auto& [path, digest] : sources.shelf->digests()) digests.insert(digest);
  return digests;
}

bool was_edited(const ReadSources& later, const ReadSources& earlier) {
  const auto texts = inline_texts(earlier);
  const auto own_texts = inline_texts(later);
  const bool are_inline = !texts.empty() && !own_texts.empty();
  if (are_inline && texts != own_texts) return true;
  const auto files = earlier.shelf->digests();
  const bool shares_a_source =
      are_inline || std::ranges::any_of(later.files, [&](const auto& file) {
        return files.contains(file.unit->tree.files()[0].path);
      });
  return std::ranges::any_of(files, [&](const auto& file) {
    const auto now = digest_of_file(file.first);
    return !now || (shares_a_source && *now != file.second);
  });
}

}  // namespace

bool is_revision(const ReadSources& later, const ReadSources& earlier) {
  const MacroValues macros = macros_of(later);
  const MacroValues before = macros_of(earlier);
  if (was_edited(later, earlier)) {
    return std::ranges::all_of(before, [&](const auto& macro) {
      return !macros.contains(macro.first) || macros.at(macro.first) == macro.second;
    });
  }
  const auto texts = all_texts(later);
  const auto earlier_texts = all_texts(earlier);
  return macros == before && (std::ranges::includes(texts, earlier_texts) ||
                              std::ranges::includes(earlier_texts, texts));
}

}  // namespace cubinet::detail
