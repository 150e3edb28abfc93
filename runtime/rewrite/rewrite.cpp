#include "runtime/rewrite/rewrite.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/rewrite/attributes.hpp"
#include "runtime/rewrite/compound_literals.hpp"
#include "runtime/rewrite/kernel_bodies.hpp"
#include "runtime/rewrite/literals.hpp"
#include "runtime/rewrite/macro_stack.hpp"
#include "runtime/rewrite/small_rewrites.hpp"

namespace cubinet::detail {
namespace {

/// A header that is not the user's gets angle brackets, so NVRTC searches no folder of theirs.
std::string operand(const Include& include) {
  const std::string name = replace_all(include.name, "\\", "/");
  if (!include.file) return concat('<', replace_all(name, ">", "%3E"), '>');
  return concat("<@", *include.file, include.is_loose ? '-' + digest(name) : "", '>');
}

void add_loose_header(const Include& include, std::map<std::string, std::string>& headers) {
  if (!include.is_loose) return;
  const std::string exact = operand({.name = include.name});
  headers[std::string(between(operand(include), "<", ">").value())] =
      concat(is_ascii(exact) ? concat("#if __has_include(", exact, ")\n#include ", exact) : "#if 0",
             "\n#else\n#include <@", *include.file, ">\n#endif\n");
}

std::string line_marker(int line, const SourceFile& file) {
  return concat("#line ", line, " \"", name_for_nvrtc(file.name), "\"\n");
}

/// Those that lead on to the user's files: for loose names, macro includes and macro probes.
void add_indirect_headers(const SourceTree& tree, std::map<std::string, std::string>& headers) {
  for (const SourceFile& file : tree.files()) {
    for (const Include& include : file.includes) add_loose_header(include, headers);
  }
  for (const Include& include : tree.forced_includes()) add_loose_header(include, headers);
  for (const auto& [request, includer, include] : tree.learned()) {
    add_loose_header(include, headers);
    headers[request] = concat(line_marker(include.line, tree.files()[includer]), "#include ",
                              operand(include), '\n');
  }
  for (const auto& [name, file] : tree.probed()) headers[name] = concat("#include <@", file, ">\n");
}

void rewrite_includes(const SourceFile& file, std::size_t index, Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i < file.includes.size(); ++i) {
    const Include& include = file.includes[i];
    if (!include.name.empty()) {
      edits.replace(include.offset, include.length, operand(include));
      continue;
    }
    edits.replace(include.offset, 0, concat("__CUBINET_INCLUDE(", index, '.', i, ", "));
    edits.replace(include.offset + include.length, 0, ")");
  }
  for (const Token& token : tokens) {
    if (token.directive != 0 && is_one_of(token.text, {"include_next", "__has_include_next"})) {
      edits.replace(token, token, replace_all(std::string(token.text), "_next", ""));
    }
  }
}

/// Our vectors' iterators are pointers, and `--items.end()` would step one that is a temporary.
void rewrite_stepped_ends(Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i + 7 < tokens.size(); ++i) {
    if (!is_one_of(tokens[i].text, {"+", "-"}) || tokens[i + 1] != tokens[i].text ||
        !touches(tokens[i], tokens[i + 1]))
      continue;
    std::size_t last = i + 2;
    while (last + 5 < tokens.size() && tokens[last].kind == Token::Kind::word &&
           is_one_of(tokens[last + 1].text, {".", "->"}))
      last += 2;
    if (last > i + 2 && is_one_of(tokens[last].text, {"begin", "end", "cbegin", "cend"}) &&
        tokens[last + 1] == "(" && tokens[last + 2] == ")" &&
        !is_one_of(tokens[last + 3].text, {".", "->", "["})) {
      edits.insert_before(tokens[i + 2], "::std::__as_variable(");
      edits.replace(tokens[last + 2], tokens[last + 2], "))");
    }
  }
}

/// The first part of a file's name: a library's folder, or else the file itself.
std::string_view library_of(const SourceFile& file) {
  return std::string_view(file.name).substr(0, file.name.find('/'));
}

/// Each with the number of its files.
std::map<std::string_view, int> libraries_for_nvrtc(const SourceTree& tree) {
  std::map<std::string_view, int> libraries;
  for (const auto& file : tree.files()) {
    if (&file != &tree.files()[0] && contains(file.text, "__CUDACC_RTC__"))
      libraries[library_of(file)] = 0;
  }
  for (const auto& file : tree.files()) {
    if (const auto found = libraries.find(library_of(file)); found != libraries.end())
      ++found->second;
  }
  return libraries;
}

bool is_small_library(const std::pair<const std::string_view, int>& library) {
  constexpr int most_files = 4;
  return library.second <= most_files;
}

/// Editors turn a launch into `k << <1, 1 >> > ()`, which nvcc takes and Clang does not.
void close_up_launches(std::string_view text, Edits& edits) {
  const std::vector<Token> tokens = tokenize(text);
  const auto are_three = [&](std::size_t at, std::string_view sign) {
    return at + 3 < tokens.size() && tokens[at] == sign && tokens[at + 1] == sign &&
           tokens[at + 2] == sign;
  };
  const auto close_up = [&](std::size_t at) {
    edits.replace(tokens[at], tokens[at], std::string(3, tokens[at].text[0]));
    for (const Token& each : {tokens[at + 1], tokens[at + 2]}) edits.replace(each, each, "");
  };
  bool is_open = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const bool opens = !is_open && are_three(at, "<") && tokens[at - 1] != "operator";
    const bool closes = is_open && are_three(at, ">") && tokens[at + 3] != ">";
    if (opens || closes) close_up(at);
    is_open = opens || (is_open && !closes && tokens[at] != ";");
  }
}

/// Comes last, since other rewrites copy the user's words.
std::string respell_tokens(const std::string& text, const Rewrites& rewrites, bool in_library) {
  const auto tokens = tokenize(text);
  Edits edits(text);
  respell_literals(tokens, edits);
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::word) continue;
    // C++17 dropped this word, which never had an effect. nvcc and g++ only warn of it.
    if (token == "register" && (&token == &tokens.back() || (&token)[1] != ")"))
      edits.replace(token, token, "        ");
    // A library that spells it by a macro does without it under NVRTC.
    if (rewrites.hides_nvrtc && in_library && token == "thread_local" && token.directive != 0)
      edits.replace(token, token, "");
    if ((rewrites.hides_nvrtc && token == "__CUDACC_RTC__") ||
        (rewrites.is_predefined &&
         rewrites.is_predefined(token.text, in_library && !rewrites.hides_nvrtc)))
      edits.insert_before(token, std::string(predefined_prefix));
  }
  return edits.apply();
}

/// The rewrites that apply to any text.
std::string finish_rendering(Tokens tokens, Edits& edits, const Rewrites& rewrites,
                             const MacroIndex& macros, bool in_library) {
  remove_exceptions(tokens, edits);
  rewrite_attributes(tokens, macros, edits);
  replace_counter(tokens, edits);
  drop_symbol_versions(tokens, edits);
  respell_pragma_macros(tokens, edits);
  if (!in_library) rewrite_stepped_ends(tokens, edits);
  if (!in_library) rewrite_compound_literals(tokens, edits);
  return respell_tokens(edits.apply(), rewrites, in_library);
}

/// What takes all of a tree's files to know.
struct TreeFacts {
  TreeFacts(const SourceTree& tree, std::string_view definitions)
      : macros(tree, definitions), bodies(macros, tree.has_unpaired_braces()) {}

  MacroIndex macros;
  KernelBodies bodies;
};

std::string render_file(const SourceTree& tree, std::size_t index, const Rewrites& rewrites,
                        const TreeFacts& facts, bool in_library) {
  const SourceFile& file = tree.files()[index];
  const auto tokens = tokenize(file.text);
  Edits edits(file.text);
  rewrite_includes(file, index, tokens, edits);
  if (rewrites.skip_kernel_bodies) facts.bodies.skip(tokens, edits);
  std::string text = finish_rendering(tokens, edits, rewrites, facts.macros, in_library);
  if (contains(text, "__CUDACC_RTC__") || in_library)
    text = declare_standard_tuple_traits(std::move(text));
  return concat(line_marker(1, file), text, "\n\n");
}

}  // namespace

std::string declare_standard_tuple_traits(std::string text) {
  for (const char* trait : {"tuple_size", "tuple_element"}) {
    const std::string declared = concat("struct ", trait, ";");
    text = replace_all(std::move(text), "class... _Tp>\n" + declared, "class _Tp>\n" + declared);
    // A later CCCL also specialises them for `const`, as our own headers have done.
    text = replace_all(std::move(text), declared + "\n\n#if _CCCL_", declared + "\n\n#if 0 //");
  }
  return text;
}

bool has_small_libraries(const SourceTree& tree) {
  const auto libraries = libraries_for_nvrtc(tree);
  return std::any_of(libraries.begin(), libraries.end(), is_small_library);
}

bool has_large_libraries(const SourceTree& tree) {
  return !std::ranges::all_of(libraries_for_nvrtc(tree), is_small_library);
}

bool needs_hidden_host_code(const SourceTree& tree) {
  // CuTe would leave its tensor maps empty.
  const auto makes_maps = [](const SourceFile& file) {
    return contains(file.text, "make_tma_") || contains(file.text, "make_im2col_tma_") ||
           contains(file.text, "to_underlying_arguments");
  };
  if (std::ranges::none_of(tree.files(), makes_maps)) return false;
  auto libraries = libraries_for_nvrtc(tree);
  std::erase_if(libraries, is_small_library);
  return !libraries.empty() && std::ranges::any_of(tree.files(), [&](const SourceFile& file) {
    return !libraries.contains(library_of(file)) && makes_maps(file);
  });
}

std::map<std::string, std::string> render_headers(const SourceTree& tree, const Rewrites& rewrites,
                                                  std::string_view definitions) {
  const TreeFacts facts(tree, definitions);
  auto libraries = libraries_for_nvrtc(tree);
  if (!rewrites.spares_small_libraries) std::erase_if(libraries, is_small_library);
  Edits edits(definitions);
  std::map<std::string, std::string> headers{
      {"@defines", "#line 1 \"<defines>\"\n" + finish_rendering(tokenize(definitions), edits,
                                                                rewrites, facts.macros, false)}};
  for (std::size_t i = 0; i < tree.files().size(); ++i) {
    const SourceFile& file = tree.files()[i];
    headers[concat('@', i)] =
        render_file(tree, i, rewrites, facts, libraries.contains(library_of(file)));
  }
  emulate_macro_stacks(headers);
  add_indirect_headers(tree, headers);
  return headers;
}

std::vector<bool> in_large_libraries(const SourceTree& tree) {
  auto libraries = libraries_for_nvrtc(tree);
  std::erase_if(libraries, is_small_library);
  std::vector<bool> answers;
  for (const SourceFile& file : tree.files())
    answers.push_back(libraries.contains(library_of(file)));
  return answers;
}

std::map<std::string, std::string> render_for_clang(const SourceTree& tree) {
  std::map<std::string, std::string> headers;
  const std::vector<bool> is_the_systems = in_crowded_folders(tree);
  const std::vector<bool> is_in_library = in_large_libraries(tree);
  for (std::size_t i = 0; i < tree.files().size(); ++i) {
    const SourceFile& file = tree.files()[i];
    Edits edits(file.text);
    rewrite_includes(file, i, file.contents->directives, edits);
    // A library knows Clang. The user's own files were written for nvcc, and g++ or MSVC.
    for (const Token& token : is_in_library[i] ? Tokens() : file.contents->directives) {
      if (is_one_of(token.text, {"__NVCC__", "__GNUC__", "__GNUG__", "__GNUC_MINOR__", "_MSC_VER",
                                 "_MSVC_LANG"}))
        edits.replace(token, token, lower_case(token.text));
    }
    if (!is_in_library[i]) close_up_launches(file.text, edits);
    const std::string name = replace_all(replace_all(file.name, "\\", "\\\\"), "\"", "\\\"");
    const char* end = is_the_systems[i] ? "\" 3\n" : "\"\n";
    headers[concat('@', i)] =
        concat(is_the_systems[i] ? "# 1 \"" : "#line 1 \"", name, end, edits.apply(), "\n\n");
  }
  add_indirect_headers(tree, headers);
  return headers;
}

std::string render_roots(const SourceTree& tree) {
  std::string text;
  for (const auto& include : tree.forced_includes())
    text += concat("#include ", operand(include), '\n');
  return text + "#include <@0>\n";
}

}  // namespace cubinet::detail
