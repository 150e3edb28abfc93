#include "runtime/compiler/stand_ins.hpp"

#include "runtime/compiler/cuda_headers.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

/// A line of aliases.txt is a header and a colon, and then other names for it.
void add_aliases(std::string_view table, std::map<std::string, std::string>& headers) {
  for (const auto line : split(table, '\n')) {
    const auto colon = line.find(": ");
    if (line.starts_with('#') || colon == std::string_view::npos) continue;
    for (const auto alias : split(line.substr(colon + 2), ' ')) {
      headers[std::string(alias)] += concat("#include <cubinet/", line.substr(0, colon), ">\n");
    }
  }
}

}  // namespace

std::map<std::string, std::string> stand_in_headers(const Toolchain& toolchain,
                                                    const SourceTree& tree) {
  std::map<std::string, std::string> headers;
  for (const auto& [name, text] : embedded_headers()) {
    if (name == "aliases.txt") {
      add_aliases(text, headers);
    } else {
      headers[concat("cubinet/", name)] = text;
    }
  }
  // An alias such as `ATen/*` serves every name in that folder that has no alias of its own.
  const auto add_by_folder = [&](const Include& include) {
    const auto folder = headers.find(include.name.substr(0, include.name.find('/')) + "/*");
    if (folder != headers.end()) headers.emplace(include.name, folder->second);
  };
  for (const auto& file : tree.files())
    std::for_each(file.includes.begin(), file.includes.end(), add_by_folder);
  for (const auto& include : tree.forced_includes()) add_by_folder(include);
  for (const auto& learned : tree.learned()) add_by_folder(learned.include);
  headers.merge(adjusted_cuda_headers(toolchain, tree));
  return headers;
}

}  // namespace cubinet::detail
