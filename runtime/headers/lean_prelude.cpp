#include "runtime/headers/lean_prelude.hpp"

#include "runtime/base/text.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {
namespace {

/// A missing declaration is an error, but a missing macro or overload may pass unnoticed. The
/// overloads of the maths functions are listed as `each(name)`.
std::set<std::string_view> quiet_names() {
  std::set<std::string_view> names{"std", "Half", "BFloat16", "throw", "__has_include", "_Pragma"};
  for (const auto& [name, text] : embedded_headers()) {
    if ((!name.starts_with("libc/") && !name.starts_with("cuda/")) ||
        is_one_of(name, {"libc/assert.h", "libc/types.h"}))
      continue;
    const auto tokens = tokenize(text);
    for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
      if (tokens[i - 1] == "define" || (tokens[i - 2] == "each" && tokens[i + 1] == ")"))
        names.insert(tokens[i].text);
    }
  }
  return names;
}

}  // namespace

bool may_do_without_libraries(const SourceTree& tree, std::string_view more) {
  if (tree.files().size() > 1 || !tree.forced_includes().empty()) return false;
  const SourceFile& source = tree.files()[0];
  for (const Include& include : source.includes) {
    if (!is_one_of(include.name, {"cuda_fp16.h", "cuda_bf16.h", "cubinet/view.h"})) return false;
  }
  static const auto& names = *new std::set(quiet_names());
  for (const std::string_view text : {std::string_view(source.text), more}) {
    if (contains(text, "##") || contains(text, "<<<")) return false;
    for (const Token& token : tokenize(text)) {
      if (names.contains(token.text)) return false;
    }
  }
  return true;
}

bool may_do_without_builtins(const SourceTree& tree, std::string_view more) {
  for (const std::string_view text : {std::string_view(tree.files()[0].text), more}) {
    const auto tokens = tokenize(text);
    // We have no list of NVRTC's macros, so nothing may test for one.
    for (const Tokens directive : directives(tokens)) {
      if (directive.size() > 1 && !is_one_of(directive[1].text, {"define", "undef", "pragma"}))
        return false;
    }
    // These would fail, which only wastes time.
    for (const Token& token : tokens) {
      for (const std::string_view start :
           {"cuda", "tex1D", "tex2D", "tex3D", "surf1D", "surf2D", "surf3D"}) {
        if (token.text.starts_with(start)) return false;
      }
    }
  }
  return true;
}

}  // namespace cubinet::detail
