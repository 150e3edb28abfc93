#include "runtime/headers/cuda_headers.hpp"

#include "runtime/base/text.hpp"
#include "runtime/rewrite/rewrite.hpp"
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

/// As macros, they would break a library that later declares `FP_NAN` and its kin for itself.
std::string scope_float_classes(std::string text) {
  std::string scoped;
  for (const std::string lines = std::move(text); const auto line : split(lines, '\n')) {
    const auto definition = between(line, "define FP_", "\n");
    scoped += definition && is_digit(definition->back()) && !contains(*definition, "LOGB")
                  ? concat("namespace cuda::std { constexpr int FP_",
                           replace_all(std::string(*definition), " ", " = "), "; }")
                  : std::string(line);
    scoped += '\n';
  }
  return scoped;
}

/// CUB's host-side half assumes a host compiler.
std::string without_cubs_host_code(const std::string& text) {
  constexpr auto for_the_host = std::to_array<std::string_view>(
      {"<cub/util_allocator", "<cub/grid/grid_barrier", "<cub/iterator/tex_", "<cub/device/"});
  std::string kept =
      "#define CCCL_DISABLE_NVRTC_COMPATIBILITY_CHECK\n#define "
      "CCCL_DISABLE_CUB_NVRTC_COMPATIBILITY_CHECK\n";
  for (const auto line : split(text, '\n')) {
    const auto names = [&](std::string_view part) { return contains(line, part); };
    kept.append(std::ranges::any_of(for_the_host, names) ? "" : line).push_back('\n');
  }
  return kept;
}

/// One of its device-wide algorithms may be all that a source includes of it.
void replace_device_wide_cub(const SourceTree& tree, std::map<std::string, std::string>& headers) {
  for (const SourceFile& file : tree.files()) {
    for (const Include& include : file.includes) {
      if (include.name.starts_with("cub/device/"))
        headers[include.name] = "#include <cub/cub.cuh>\n";
    }
  }
}

/// Before CCCL 3, NVRTC sees CUB's host code, and refuses its statics. That code never runs.
std::string drop_cubs_statics(std::string text) {
  text = replace_all(std::move(text), "static int count =", "int count =");
  return replace_all(std::move(text), "static PerDeviceAttributeCache ",
                     "PerDeviceAttributeCache ");
}

// Each of these tells, from a header's adjusted text, that what was to be removed is still there.

bool has_long_long_integers(std::string_view text) {
  const auto tokens = tokenize(text);
  std::set<int> lines_with_long_long;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1] == "long" && tokens[i] == "long") lines_with_long_long.insert(tokens[i].line);
  }
  return std::ranges::any_of(tokens, [&](const Token& token) {
    return is_one_of(token.text, {"int64_t", "uint64_t"}) &&
           lines_with_long_long.contains(token.line);
  });
}

bool has_variadic_tuple_traits(std::string_view text) {
  std::string spaced;
  for (const Token& token : tokenize(text)) spaced += token.text.starts_with('_') ? "" : token.text;
  return contains(spaced, "...>structtuple_size;") || contains(spaced, "...>structtuple_element;");
}

bool has_float_class_macros(std::string_view text) { return contains(text, "define FP_NAN"); }

bool has_static_caches(std::string_view text) { return contains(text, "static PerDevice"); }

struct Adjustment {
  const char* header;
  std::string (*adjust)(std::string);
  bool (*has_missed)(std::string_view);
};

constexpr auto adjustments = std::to_array<Adjustment>({
    {"cuda/std/cstdint", drop_integer_aliases, has_long_long_integers},
    {"cuda/std/__cuda/cstdint_prelude.h", drop_integer_aliases, has_long_long_integers},
    {"cuda_pipeline_helpers.h", drop_integer_aliases, has_long_long_integers},
    {"cuda_awbarrier_helpers.h", drop_integer_aliases, has_long_long_integers},
    {"cuda/std/__tuple_dir/structured_bindings.h", declare_standard_tuple_traits,
     has_variadic_tuple_traits},
    {"cuda/std/__tuple_dir/tuple_element.h", declare_standard_tuple_traits,
     has_variadic_tuple_traits},
    {"cuda/std/__tuple_dir/tuple_size.h", declare_standard_tuple_traits, has_variadic_tuple_traits},
    {"cuda/std/__cmath/fpclassify.h", scope_float_classes, has_float_class_macros},
    {"cub/util_device.cuh", drop_cubs_statics, has_static_caches},
});

constexpr std::string_view missed_mark = "cubinet_could_not_adjust ";

}  // namespace

bool names_a_removed_cub_functor(const SourceTree& tree) {
  return std::ranges::any_of(
      std::array{"Sum", "Difference", "Division", "Equality", "Inequality", "Max", "Min"},
      [&](const char* name) { return tree.mentions(concat("cub::", name)); });
}

bool has_device_wide_cub(const SourceTree& tree) {
  return tree.mentions("cub/device/") || (tree.mentions("cub/cub.cuh") && tree.mentions("Device"));
}

std::map<std::string, std::string> adjusted_cuda_headers(const Toolchain& toolchain,
                                                         const SourceTree& tree) {
  const bool has_cub_functor = names_a_removed_cub_functor(tree);
  std::map<std::string, std::string> headers;
  replace_device_wide_cub(tree, headers);
  for (const auto& folder : toolchain.include_dirs) {
    constexpr const char* operators = "cub/thread/thread_operators.cuh";
    if (const auto text = has_cub_functor ? read_file(folder / operators) : std::nullopt)
      headers.emplace(operators, *text + "\n#include <cubinet/cuda/cub_functors.h>\n");
    if (const auto text = read_file(folder / "cub/cub.cuh"))
      headers.emplace("cub/cub.cuh", without_cubs_host_code(*text));
    for (const auto& [header, adjust, has_missed] : adjustments) {
      auto text = read_file(folder / header);
      if (!text) continue;
      std::string adjusted = adjust(std::move(*text));
      // So it is told only if the compile reads that header.
      if (has_missed(adjusted))
        adjusted.insert(0, concat("#warning ", missed_mark, header, "\n#line 1\n"));
      headers.emplace(header, std::move(adjusted));
      // CUTLASS asks for it by this name under CUDA 13.
      headers.emplace(concat("cccl/", header), concat("#include <", header, ">\n"));
    }
  }
  return headers;
}

std::set<std::string> unadjusted_headers_in(std::string_view log) {
  std::set<std::string> headers;
  for (const auto line : split(log, '\n')) {
    if (const auto header = between(line, missed_mark, " ")) headers.emplace(trim(*header));
  }
  return headers;
}

}  // namespace cubinet::detail
