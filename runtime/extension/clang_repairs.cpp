#include "runtime/extension/clang_repairs.hpp"

#include "runtime/base/text.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {
namespace {

/// The initialiser of `int a[n] = {1, 2}` becomes one more declarator, which fills the array in.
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

/// An explicit instantiation or specialisation gets its template's marks, through a macro of
/// sysroot/native/cuda.h that takes no more room. `offset` is that of its name.
bool add_marks(std::string& text, std::size_t offset, char marks) {
  const std::vector<Token> tokens = tokenize(text);
  const auto place = [&](std::size_t at) {
    return static_cast<std::size_t>(tokens[at].text.data() - text.data());
  };
  std::size_t at = 0;
  while (at + 3 < tokens.size() && place(at) < offset) ++at;
  while (at > 0 && !is_one_of(tokens[at].text, {"template", ";", "{", "}"})) --at;
  if (at + 2 >= tokens.size() || tokens[at] != "template") return false;
  const bool is_special = tokens[at + 1] == "<";
  if (is_special && tokens[at + 2] != ">") return false;
  if (is_special) text[place(at + 1)] = text[place(at + 2)] = ' ';
  text.replace(place(at), tokens[at].text.size(),
               concat(is_special ? "__spec_" : "__inst_", marks));
  return true;
}

}  // namespace

std::map<std::string, std::string> repaired_headers(const Job& job,
                                                    const std::vector<ClangError>& errors) {
  // From the last to the first, so that no repair moves another's place.
  std::map<std::pair<std::size_t, std::size_t>, ClangRepair::Kind, std::greater<>> places;
  for (const ClangError& error : errors) {
    if (error.repair.kind != ClangRepair::Kind::none)
      places[{error.repair.file, error.repair.offset}] = error.repair.kind;
  }
  std::map<std::string, std::string> files;
  for (const auto& [place, kind] : places) {
    const std::string name = concat('@', place.first);
    std::string text = files.contains(name) ? files[name] : job.headers.at(name);
    if (kind == ClangRepair::Kind::array_initialiser
            ? rewrite_initialiser(text, place.second)
            : add_marks(text, place.second, static_cast<char>(kind)))
      files[name] = std::move(text);
  }
  return files;
}

}  // namespace cubinet::detail
