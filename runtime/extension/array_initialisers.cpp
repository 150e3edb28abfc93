#include "runtime/extension/array_initialisers.hpp"

#include <set>

#include "runtime/base/text.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {
namespace {

/// `offset` lies in the array's bound. Returns false if the text there is something else.
bool rewrite_initialiser(std::string& text, std::size_t offset) {
  const std::vector<Token> tokens = tokenize(text);
  const auto place = [&](std::size_t at) {
    return static_cast<std::size_t>(tokens[at].text.data() - text.data());
  };
  std::size_t brace = 1;
  while (brace < tokens.size() &&
         (place(brace) < offset || !is_one_of(tokens[brace].text, {"{", ";"})))
    ++brace;
  if (brace >= tokens.size() || tokens[brace] != "{") return false;
  const std::size_t start = brace - (tokens[brace - 1] == "=" ? 1 : 0);
  std::size_t bound = start;
  for (int depth = 0; bound > 0 && (depth > 0 || tokens[bound - 1] == "]"); --bound)
    depth += int(tokens[bound - 1] == "]") - int(tokens[bound - 1] == "[");
  const std::size_t end = closing_bracket(tokens, brace);
  if (bound == 0 || bound == start || end == tokens.size()) return false;

  const std::string_view name = tokens[bound - 1].text;
  std::string items = text.substr(place(start), place(end) + 1 - place(start));
  const std::size_t length = items.size();
  if (start != brace) items[0] = ' ';
  if (end == brace + 1) std::erase_if(items, [](char each) { return each != '\n'; });
  text.replace(place(start), length,
               concat(", *__cubinet_", offset, " = __cubinet_array{", name, ", sizeof ", name,
                      "}.start_with(", items, ')'));
  return true;
}

}  // namespace

std::map<std::string, std::string> rewrite_initialisers(const Job& job,
                                                        const std::vector<ClangError>& errors) {
  std::set<std::pair<std::int64_t, std::size_t>, std::greater<>> places;
  for (const ClangError& error : errors) {
    if (error.is_an_arrays_initialiser && error.file >= 0) places.emplace(error.file, error.offset);
  }
  std::map<std::string, std::string> files;
  for (const auto& [file, offset] : places) {
    const std::string name = concat('@', file);
    if (!rewrite_initialiser(files.try_emplace(name, job.headers.at(name)).first->second, offset))
      return {};
  }
  return files;
}

}  // namespace cubinet::detail
