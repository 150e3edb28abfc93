#include "runtime/headers/stand_ins.hpp"

#include "runtime/base/text.hpp"
#include "runtime/headers/cuda_headers.hpp"

namespace cubinet::detail {
namespace {

/// A line of aliases.txt is a header and a colon, and then other names for it.
template <class Use>
void for_each_alias(Use use) {
  for (const auto line : split(embedded_header("aliases.txt"), '\n')) {
    const auto colon = line.find(": ");
    if (line.starts_with('#') || colon == std::string_view::npos) continue;
    for (const auto alias : split(line.substr(colon + 2), ' ')) use(alias, line.substr(0, colon));
  }
}

}  // namespace

std::string_view embedded_header(std::string_view name) {
  const auto files = embedded_headers();
  return std::find_if(files.begin(), files.end(),
                      [&](const EmbeddedFile& file) { return file.name == name; })
      ->text;
}

std::optional<std::string_view> stand_in_for(const std::string& name) {
  static const auto& by_alias = *new auto([] {
    std::map<std::string, std::string_view> table;
    for_each_alias([&](std::string_view alias, std::string_view header) {
      table.emplace(lower_case(alias), header);
    });
    return table;
  }());
  const std::string lower = lower_case(replace_all(name, "\\", "/"));
  for (const std::string& alias : {lower, lower.substr(0, lower.find('/')) + "/*"}) {
    if (const auto found = by_alias.find(alias); found != by_alias.end()) return found->second;
  }
  return std::nullopt;
}

std::map<std::string, std::string> stand_in_headers(const Toolchain& toolchain,
                                                    const SourceTree& tree) {
  std::map<std::string, std::string> headers;
  for (const auto& [name, text] : embedded_headers()) {
    if (!name.ends_with(".txt")) headers[concat("cubinet/", name)] = text;
  }
  for_each_alias([&](std::string_view alias, std::string_view header) {
    headers[std::string(alias)] +=
        concat("#include <cubinet/", header, ">\n#include <cubinet/wanted.h>\n");
  });
  std::map<std::string, std::string> spellings;
  for (const auto& [name, text] : headers) spellings[lower_case(name)] = name;
  // A name may be in the wrong case. An alias such as `ATen/*` serves every name in that folder
  // that has no alias of its own.
  const auto add_other_name = [&](const Include& include) {
    const std::string name = replace_all(include.name, "\\", "/");
    const std::string lower = lower_case(name);
    for (const std::string& alias : {lower, lower.substr(0, lower.find('/')) + "/*"}) {
      if (spellings.contains(alias)) headers.emplace(name, headers.at(spellings.at(alias)));
    }
    for (const Path& folder : toolchain.include_dirs) {
      if (name != lower && !is_file(folder / to_path(name)) && is_file(folder / to_path(lower)))
        headers.emplace(name, concat("#include <", lower, ">\n"));
    }
  };
  for (const auto& file : tree.files())
    std::for_each(file.includes.begin(), file.includes.end(), add_other_name);
  for (const auto& include : tree.forced_includes()) add_other_name(include);
  for (const auto& learned : tree.learned()) add_other_name(learned.include);
  headers.merge(adjusted_cuda_headers(toolchain, tree));
  return headers;
}

}  // namespace cubinet::detail
