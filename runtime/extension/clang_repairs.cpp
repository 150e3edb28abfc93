#include "runtime/extension/clang_repairs.hpp"

#include <functional>

#include "runtime/base/text.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {
namespace {

struct Tokenized {
  explicit Tokenized(std::string_view given) : text(given), tokens(tokenize(given)) {}

  [[nodiscard]] std::size_t place(std::size_t at) const {
    return static_cast<std::size_t>(tokens[at].text.data() - text.data());
  }
  /// The token that has this offset, or else the last before it.
  [[nodiscard]] std::size_t index_at(std::size_t offset) const {
    std::size_t at = 0;
    while (at + 1 < tokens.size() && place(at + 1) <= offset) ++at;
    return at;
  }
  /// The nearest `word` before that offset, within one statement.
  [[nodiscard]] std::optional<std::size_t> find_before(std::size_t offset,
                                                       std::string_view word) const {
    std::size_t at = index_at(offset);
    while (at > 0 && !is_one_of(tokens[at].text, {word, ";", "{", "}"})) --at;
    return tokens[at] == word ? std::optional(at) : std::nullopt;
  }

  /// In `same`, which is what was tokenized.
  void blank(std::string& same, std::size_t at) const {
    std::fill_n(&same[place(at)], tokens[at].text.size(), ' ');
  }

  std::string_view text;
  std::vector<Token> tokens;
};

/// The initialiser of `int a[n] = {1, 2}` becomes one more declarator, which fills the array in.
/// `offset` lies in the array's bound. Returns false if the text there is something else.
bool rewrite_initialiser(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const std::vector<Token>& tokens = file.tokens;
  const auto place = std::bind_front(&Tokenized::place, &file);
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
  const Tokenized file(text);
  const auto at = file.find_before(offset, "template");
  if (!at || *at + 2 >= file.tokens.size()) return false;
  const bool is_special = file.tokens[*at + 1] == "<";
  if (is_special && file.tokens[*at + 2] != ">") return false;
  if (is_special) text[file.place(*at + 1)] = text[file.place(*at + 2)] = ' ';
  text.replace(file.place(*at), file.tokens[*at].text.size(),
               concat(is_special ? "__spec_" : "__inst_", marks));
  return true;
}

/// nvcc and g++ let the first declaration of a template decide. `offset` is that of its name.
bool drop_static(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const auto at = file.find_before(offset, "static");
  if (!at || !file.find_before(offset, "template")) return false;
  file.blank(text, *at);
  return true;
}

/// `offset` lies in the declaration.
bool drop_extern(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const auto at = file.find_before(text.find(';', offset) - 1, "extern");
  if (at) file.blank(text, *at);
  return at.has_value();
}

/// nvcc and g++ pass over it. `offset` lies in it, or in the statement after it.
bool drop_unroll(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const auto at = file.find_before(offset - 1, "unroll");
  if (!at || *at == 0 || file.tokens[*at - 1] != "pragma") return false;
  file.blank(text, *at);
  return true;
}

/// `offset` is that of the operand's constraint.
bool separate_operands(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const std::size_t at = file.index_at(offset);
  if (at == 0 || file.tokens[at - 1] != ")" || !file.tokens[at].text.starts_with('"') ||
      !(file.find_before(offset, "asm") || file.find_before(offset, "__asm__")))
    return false;
  text.insert(file.place(at), ",");
  return true;
}

/// nvcc reads a template only once its arguments are known. `offset` is that of the member's name.
bool say_template(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const std::size_t at = file.index_at(offset);
  if (at == 0 || at + 1 >= file.tokens.size() || file.tokens[at + 1] != "<" ||
      !is_one_of(file.tokens[at - 1].text, {".", "->", "::"}))
    return false;
  text.insert(file.place(at), "template ");
  return true;
}

/// nvcc passes on a `%` that starts no operand, and Clang only a `%%`. `offset` lies in the string.
bool escape_registers(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  const std::size_t at = file.index_at(offset);
  const std::string_view literal = file.tokens[at].text;
  // A letter and a number are an operand with a modifier.
  const auto starts_a_name = [&](std::size_t i) {
    return i + 1 < literal.size() && is_word_character(literal[i]) && literal[i] > '9' &&
           (literal[i + 1] < '0' || literal[i + 1] > '9');
  };
  std::string escaped;
  for (std::size_t i = 0; i < literal.size(); ++i) {
    escaped += literal[i];
    if (literal.substr(i).starts_with("%%")) {
      escaped += literal[++i];
    } else if (literal[i] == '%' && starts_a_name(i + 1)) {
      escaped += '%';
    }
  }
  text.replace(file.place(at), literal.size(), escaped);
  return escaped.size() != literal.size();
}

/// Clang wants a type before each list in a launch's configuration. `offset` is that of the first.
bool name_launch_types(std::string& text, std::size_t offset) {
  constexpr std::array types{"::dim3", "::dim3", "::size_t", "::cudaStream_t"};
  const std::size_t start = text.rfind("<<<", offset);
  if (start == std::string::npos || text.find(">>>", start) < offset) return false;
  const std::string inside = text.substr(start + 3, text.find(">>>", offset) - start - 3);
  const Tokenized launch(inside);
  std::size_t added = 0;
  for (std::size_t at = 0, argument = 0; at < launch.tokens.size(); ++at) {
    const Token& token = launch.tokens[at];
    if (token == "{" && (at == 0 || launch.tokens[at - 1] == ",") && argument < types.size()) {
      text.insert(start + 3 + launch.place(at) + added, concat(' ', types.at(argument)));
      added += 1 + std::string_view(types.at(argument)).size();
    }
    if (token == ",") ++argument;
    if (is_one_of(token.text, {"(", "[", "{"})) at = closing_bracket(launch.tokens, at);
  }
  return added != 0;
}

/// Clang cannot copy `threadIdx` and its like, but converts them. `offset` is that of one, or of
/// the variable that starts as one.
bool convert_builtin(std::string& text, std::size_t offset) {
  const Tokenized file(text);
  std::size_t at = file.index_at(offset);
  const auto is_builtin = [&] {
    return is_one_of(file.tokens[at].text, {"threadIdx", "blockIdx", "blockDim", "gridDim"});
  };
  if (at + 3 >= file.tokens.size()) return false;
  if (!is_builtin() && is_one_of(file.tokens[at + 1].text, {"=", "(", "{"})) at += 2;
  if (!is_builtin() || file.tokens[at + 1] == ".") return false;
  const std::string_view name = file.tokens[at].text;
  text.insert(file.place(at) + name.size(),
              name.ends_with("Idx") ? ".operator uint3()" : ".operator dim3()");
  return true;
}

bool repair(std::string& text, std::size_t offset, ClangRepair::Kind kind) {
  switch (kind) {
    case ClangRepair::Kind::array_initialiser: return rewrite_initialiser(text, offset);
    case ClangRepair::Kind::late_static: return drop_static(text, offset);
    case ClangRepair::Kind::register_name: return escape_registers(text, offset);
    case ClangRepair::Kind::member_template: return say_template(text, offset);
    case ClangRepair::Kind::braced_launch: return name_launch_types(text, offset);
    case ClangRepair::Kind::sized_extern: return drop_extern(text, offset);
    case ClangRepair::Kind::stray_unroll: return drop_unroll(text, offset);
    case ClangRepair::Kind::operands_comma: return separate_operands(text, offset);
    case ClangRepair::Kind::copied_builtin: return convert_builtin(text, offset);
    default: return add_marks(text, offset, static_cast<char>(kind));
  }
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
    if (repair(text, place.second, kind)) files[name] = std::move(text);
  }
  return files;
}

}  // namespace cubinet::detail
