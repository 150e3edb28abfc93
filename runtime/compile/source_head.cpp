#include "runtime/compile/source_head.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/rewrite/rewrite.hpp"

namespace cubinet::detail {
namespace {

/// The last line of the head, or 0. The user's own headers are edited too, so it ends before them.
int end_of_head(const SourceTree& tree) {
  const SourceFile& source = tree.files()[0];
  const std::vector<bool> is_a_librarys = in_large_libraries(tree);
  const std::vector<Token> tokens = tokenize(source.text);
  const auto code = std::ranges::find(tokens, 0, &Token::directive);
  int end = 0;
  int depth = 0;
  bool has_a_library = false;
  for (const Tokens directive : directives(Tokens(tokens.begin(), code))) {
    const std::string_view word = directive.size() > 1 ? directive[1].text : "";
    const auto include = std::ranges::find(source.includes, directive[0].line, &Include::line);
    const bool includes = word == "include" && include != source.includes.end();
    if (word == "line" || (includes && include->file && !is_a_librarys[*include->file])) break;
    depth += int(word.starts_with("if")) - int(word == "endif");
    if (includes)
      has_a_library |=
          include->file || starts_with_one_of(include->name, {"cub/", "cuda/", "cooperative_"});
    if (has_a_library && depth == 0 && (includes || word == "endif")) end = directive.back().line;
  }
  return end;
}

/// Those that the head may read.
std::set<std::size_t> files_of_head(const SourceTree& tree, int last_line) {
  std::set<std::size_t> files;
  std::vector<std::size_t> pending{0};
  while (!pending.empty()) {
    const std::size_t file = pending.back();
    pending.pop_back();
    const auto follow = [&](const Include& include) {
      if (include.file && (file != 0 || include.line <= last_line) &&
          files.insert(*include.file).second)
        pending.push_back(*include.file);
    };
    std::ranges::for_each(tree.files()[file].includes, follow);
    for (const SourceTree::Learned& learned : tree.learned()) {
      if (learned.includer == file) follow(learned.include);
    }
  }
  return files;
}

/// Whether the head can do without all the load's macros, so that a tuner's configurations share
/// it. A header can tell only by testing one, or by naming it as a macro.
bool can_define_late(const Unit& unit, const std::set<std::size_t>& files, int last_line) {
  // CUDA's own headers are not in the tree.
  constexpr std::string_view of_cudas = "_ NDEBUG CUB_ CCCL_ THRUST_ LIBCU CUDA CU_ NV CG_";
  const std::string definitions = unit.flags.all_definitions();
  const std::vector<Token> tokens = tokenize(definitions);
  std::set<std::string_view> macros;
  for (const Tokens directive : directives(tokens)) macros.insert(directive[2].text);
  const auto is_a_macro = [&](const Token& token) { return macros.contains(token.text); };
  const auto names_one = [&](std::size_t file) {
    return std::ranges::any_of(unit.tree.files()[file].contents->directives,
                               [&](const Token& each) {
                                 return (file != 0 || each.line <= last_line) && is_a_macro(each);
                               });
  };
  const auto may_steer = [&](std::string_view macro) {
    return starts_with_one_of(macro, split(of_cudas, ' '));
  };
  return !macros.empty() && std::ranges::none_of(macros, may_steer) && !names_one(0) &&
         std::ranges::none_of(files, names_one);
}

/// Each of a file's kernels has its own numbers in stand_ins/groups.h, which only bodies use.
std::string take_group_numbers(Fields& options) {
  std::string lines;
  for (std::string& option : options) {
    if (!option.starts_with("-D__CUBINET_GROUP")) continue;
    const std::size_t equals = option.find('=');
    const std::string name = option.substr(2, equals - 2);
    lines += concat("#undef ", name, "\n#define ", name, ' ', option.substr(equals + 1), '\n');
    option.resize(equals);
  }
  return lines;
}

}  // namespace

std::optional<std::string> split_off_the_head(const Unit& unit, Job& job) {
  const SourceTree& tree = unit.tree;
  const int last_line = tree.forced_includes().empty() ? end_of_head(tree) : 0;
  if (last_line == 0) return std::nullopt;
  const std::set<std::size_t> files = files_of_head(tree, last_line);
  if (files.contains(0)) return std::nullopt;

  // The text starts with a line marker, which the rest needs again.
  std::string& text = job.headers.at("@0");
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto size = static_cast<std::size_t>(lines.at(last_line + 1).data() - text.data());
  const std::string marker = concat("#line ", last_line + 1, lines[0].substr(lines[0].find(" \"")));
  job.headers["@head"] = text.substr(0, size);
  text.replace(0, size, marker + '\n');

  std::map<std::string, std::string> later;
  const auto leave_for_later = [&](const std::string& name) {
    later.insert(job.headers.extract(name));
  };
  std::string rest;
  const auto has_a_kernel = [&](std::size_t file) {
    return contains(job.headers.at(concat('@', file)), "__CUBINET_WANTS_BODY");
  };
  if (std::ranges::none_of(files, has_a_kernel)) rest = take_group_numbers(job.options);
  if (can_define_late(unit, files, last_line)) {
    constexpr std::string_view defines = "#include <@defines>\n";
    job.source.erase(job.source.find(defines), defines.size());
    rest += defines;
    leave_for_later("@defines");
  }
  for (std::size_t file = 0; file < tree.files().size(); ++file) {
    if (!files.contains(file)) leave_for_later(concat('@', file));
  }
  const std::size_t root = job.source.find("#include <@0>\n");
  // NVRTC complains of a `#line` in the main file, even after that point.
  const auto line = 1 + std::ranges::count(std::string_view(job.source).substr(0, root), '\n');
  later["@rest"] = concat(rest, "#line ", line, " \"cubinet.cu\"\n", job.source.substr(root));
  job.source.resize(root);
  job.source += "#include <@head>\n#pragma nv_hdrstop\n#include <@rest>\n";
  Fields key{job.source, job.virtual_target};

  for (const std::string& option : job.options) {
    if (!option.starts_with("--ptxas-options")) key.push_back(option);
  }
  for (const auto& [name, header] : job.headers) key.insert(key.end(), {name, digest(header)});
  job.headers.merge(later);
  return digest_of(key);
}

}  // namespace cubinet::detail
