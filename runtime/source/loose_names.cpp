#include "runtime/source/loose_names.hpp"

#include <set>

#include "runtime/base/text.hpp"
#include "runtime/source/encoding.hpp"

namespace cubinet::detail {

std::vector<Path> LooseNames::children_named(const Path& folder, std::string_view part) {
  if (is_one_of(part, {"", ".", ".."})) return {to_path(part)};
  const auto [listing, is_new] = listings_.try_emplace(folder);
  for (const std::string& child : is_new ? names_in(folder) : std::vector<std::string>())
    listing->second.emplace(lower_case(child), to_path(child));
  std::vector<Path> found;
  for (auto [each, end] = listing->second.equal_range(lower_case(part)); each != end; ++each)
    found.push_back(each->second);
  return found;
}

std::optional<Path> LooseNames::find(const Path& folder, const std::string& name) {
  std::set<Path> files;
  for (const std::string& reading : readings_of(name)) {
    std::vector<Path> partial{Path()};
    for (const auto part : split(reading, '/')) {
      std::vector<Path> longer;
      for (const Path& start : partial) {
        for (const Path& child : children_named(folder / start, part))
          longer.push_back(start / child);
      }
      partial = std::move(longer);
    }
    std::copy_if(partial.begin(), partial.end(), std::inserter(files, files.end()),
                 [&](const Path& path) { return is_file(folder / path); });
  }
  return files.size() == 1 ? std::optional(*files.begin()) : std::nullopt;
}

}  // namespace cubinet::detail
