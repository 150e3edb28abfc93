#include "runtime/compiler/stand_ins.hpp"

#include "runtime/source/text.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {
namespace {

/// Under NVRTC, some headers declare `int64_t` as `long long`, where the host's is `long`.
std::string drop_integer_aliases(std::string text) {
  const auto tokens = tokenize(text);
  const auto is_taken = [](const Token& name) {
    return is_one_of(name.text, {"int64_t", "uint64_t"});
  };
  for (auto first = tokens.begin(); first != tokens.end(); ++first) {
    if (*first != "typedef" && *first != "using") continue;
    const auto end = std::find(first, tokens.end(), ";");
    if (end == tokens.end() || end - first < 3) continue;
    if (*first == "typedef" ? is_taken(end[-1]) : is_taken(first[1]) && first[2] == "=") {
      const auto length = static_cast<std::size_t>(end->text.data() - first->text.data());
      text.replace(static_cast<std::size_t>(first->text.data() - text.data()), length, length, ' ');
    }
  }
  return text;
}

/// Some releases declare `std::tuple_size` and `std::tuple_element` with parameter packs.
std::string declare_standard_tuple_traits(std::string text) {
  text = replace_all(std::move(text), "class... _Tp>\nstruct tuple_size;",
                     "class _Tp>\nstruct tuple_size;");
  return replace_all(std::move(text), "class... _Tp>\nstruct tuple_element;",
                     "class _Tp>\nstruct tuple_element;");
}

/// CUB's umbrella header also brings in its host-side half, which does not compile under NVRTC.
std::string keep_block_level_cub(std::string text) {
  for (const char* unwanted :
       {"#include <cub/device/", "#include <cub/util_allocator", "#include <cub/grid/grid_barrier",
        "#include <cub/iterator/tex_", "error \"Including <cub/cub.cuh>"}) {
    text = replace_all(std::move(text), unwanted, "// ");
  }
  return text;
}

struct Adjustment {
  const char* header;
  std::string (*adjust)(std::string);
};

constexpr auto adjustments = std::to_array<Adjustment>({
    {"cub/cub.cuh", keep_block_level_cub},
    {"cuda/std/cstdint", drop_integer_aliases},
    {"cuda_pipeline_helpers.h", drop_integer_aliases},
    {"cuda_awbarrier_helpers.h", drop_integer_aliases},
    {"cuda/std/__tuple_dir/structured_bindings.h", declare_standard_tuple_traits},
});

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
  for (const auto& [header, adjust] : adjustments) {
    for (const auto& folder : toolchain.include_dirs) {
      if (auto text = read_file(folder / header)) headers.emplace(header, adjust(std::move(*text)));
    }
  }
  return headers;
}

}  // namespace cubinet::detail
