#include "runtime/extension/shared_head.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

struct Head {
  std::string lines;
  std::size_t end = 0;  ///< in the text
};

Head find_head(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  const auto code = std::ranges::find(tokens, 0, &Token::directive);
  Head head;
  std::string lines;
  int depth = 0;
  for (const Tokens directive : directives(Tokens(tokens.begin(), code))) {
    const std::string_view word = directive.size() > 1 ? directive[1].text : "";
    const std::string_view line(directive[0].text.begin(), directive.back().text.end());
    // Any other, such as a pragma, may mean something else in another file.
    const bool may_move =
        starts_with_one_of(word, {"include", "define", "undef", "if", "el", "endif"});
    if (!may_move || contains(line, "__LINE__") || contains(line, "__FILE")) break;
    lines += concat(line, '\n');
    depth += int(word.starts_with("if")) - int(word == "endif");
    if (depth == 0 && is_one_of(word, {"include", "endif"}))
      head = {lines, static_cast<std::size_t>(line.end() - text.begin())};
  }
  return head;
}

/// Then its head would have to be read again.
bool is_included_again(const SourceTree& tree) {
  const auto is_the_root = [](const Include& each) { return each.file == 0; };
  const auto includes_it = [&](const SourceFile& file) {
    return std::ranges::any_of(file.includes, is_the_root);
  };
  return std::ranges::any_of(tree.files(), includes_it) ||
         std::ranges::any_of(tree.forced_includes(), is_the_root) ||
         std::ranges::any_of(tree.learned(), is_the_root, &SourceTree::Learned::include);
}

}  // namespace

std::string head_of(const SourceTree& tree) {
  if (host_system != "linux" || is_included_again(tree)) return {};
  return find_head(tree.files()[0].text).lines;
}

Job with_a_shared_head(Job job) {
  auto root = job.headers.extract(root_file);
  // Its first line names the file.
  const std::span text = std::span(root.mapped()).subspan(root.mapped().find('\n') + 1);
  Head head = find_head({text.data(), text.size()});
  std::ranges::replace_if(text.first(head.end), [](char each) { return each != '\n'; }, ' ');
  job.headers["@head"] = std::move(head.lines);
  job.source.insert(job.source.rfind("#include"),
                    "#include <@head>\n#pragma cubinet_end_of_head\n");
  job.head = digest(encode(job));
  job.headers.insert(std::move(root));
  return job;
}

}  // namespace cubinet::detail
