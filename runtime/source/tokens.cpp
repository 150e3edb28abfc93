#include "runtime/source/tokens.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

class Lexer {
 public:
  Lexer(std::string_view source, bool keeps_code) : source_(source), keeps_code_(keeps_code) {}

  std::vector<Token> run() && {
    if (keeps_code_) tokens_.reserve(source_.size() / 6);
    while (skip_blanks()) {
      if (at(0) == '#' && line_is_fresh_) directive_ = ++directive_count_;
      line_is_fresh_ = false;
      if (directive_ == 0 && !keeps_code_) {
        skip_code();
        continue;
      }
      const std::size_t start = position_;
      for (; end_of_line_ < start; ++line_) end_of_line_ = source_.find('\n', end_of_line_ + 1);
      const Token::Kind kind = read_token();
      tokens_.push_back({source_.substr(start, position_ - start), kind, line_, directive_});
    }
    return std::move(tokens_);
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

  [[nodiscard]] char at(std::size_t ahead) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
  }
  [[nodiscard]] bool at_line_end() const { return position_ >= source_.size() || at(0) == '\n'; }

  void skip_past(std::string_view end) {
    const auto found = source_.find(end, position_);
    position_ = found == std::string_view::npos ? source_.size() : found + end.size();
  }

  /// Returns whether a token follows.
  bool skip_blanks() {
    while (position_ < source_.size()) {
      const char c = at(0);
      if (c == '\n') {
        line_is_fresh_ = true;
        directive_ = 0;
        ++position_;
      } else if (is_blank(c)) {
        ++position_;
      } else if (c == '\\' && at(1) == '\n') {
        position_ += 2;
      } else if (c == '/' && at(1) == '*') {
        position_ += 2;
        skip_past("*/");
      } else if (c == '/' && at(1) == '/') {
        while (!at_line_end()) position_ += at(0) == '\\' && at(1) == '\n' ? 2 : 1;
      } else {
        return true;
      }
    }
    return false;
  }

  /// Only a comment, a literal or a backslash can hide the end of a line.
  void skip_code() {
    static constexpr auto table = characters_of("\n/\"'\\");
    const auto matters = [](unsigned char c) { return table[c]; };
    const std::size_t next =
        std::find_if(source_.begin() + position_, source_.end(), matters) - source_.begin();
    if (next != position_ &&
        (next == source_.size() || (source_[next] != '"' && source_[next] != '\''))) {
      position_ = next;
      return;
    }
    // What a quote means depends on the token that it touches.
    do {
      read_token();
      while (position_ < next && is_blank(at(0))) ++position_;
    } while (position_ < next);
  }

  Token::Kind read_token() {
    const char c = at(0);
    if ((c == '<' || c == '"') && expects_header_name() && read_header_name()) {
      return Token::Kind::header_name;
    }
    if (c == '"' || c == '\'') return read_quoted();
    if (is_digit(c) || (c == '.' && is_digit(at(1)))) return read_number();
    if (is_word_character(c)) return read_word();
    position_ += (c == ':' && at(1) == ':') || (c == '-' && at(1) == '>') ? 2 : 1;
    return Token::Kind::punctuation;
  }

  [[nodiscard]] bool expects_header_name() const {
    if (directive_ == 0 || tokens_.size() < 2) return false;
    const Token& last = tokens_.back();
    const Token& before = tokens_[tokens_.size() - 2];
    if (before.directive != directive_) return false;
    return (before == "#" && is_one_of(last.text, {"include", "include_next"})) ||
           (before.text.starts_with("__has_include") && last == "(");
  }

  bool read_header_name() {
    const auto end = source_.find_first_of(at(0) == '<' ? ">\n" : "\"\n", position_ + 1);
    if (end == std::string_view::npos || source_[end] == '\n') return false;
    position_ = end + 1;
    return true;
  }

  Token::Kind read_quoted() {
    const char quote = source_[position_++];
    while (!at_line_end() && at(0) != quote) position_ += at(0) == '\\' && at(1) != '\0' ? 2 : 1;
    if (at(0) == quote) ++position_;
    return Token::Kind::literal;
  }

  Token::Kind read_number() {
    for (char last = source_[position_++];; last = source_[position_++]) {
      const char c = at(0);
      const bool exponent_sign = (c == '+' || c == '-') && contains("eEpP", {&last, 1});
      const bool separator = c == '\'' && is_word_character(at(1));
      if (!is_word_character(c) && c != '.' && !exponent_sign && !separator) break;
    }
    return Token::Kind::number;
  }

  Token::Kind read_word() {
    const std::size_t start = position_;
    while (is_word_character(at(0))) ++position_;
    const auto word = source_.substr(start, position_ - start);
    if (at(0) != '"' || !is_one_of(word, {"R", "LR", "uR", "UR", "u8R"})) return Token::Kind::word;
    const auto open = source_.find_first_of("(\n", position_);
    if (open == std::string_view::npos || source_[open] != '(') return Token::Kind::word;
    skip_past(concat(')', source_.substr(position_ + 1, open - position_ - 1), '"'));
    return Token::Kind::literal;
  }

  std::string_view source_;
  bool keeps_code_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::size_t end_of_line_ = source_.find('\n');  ///< that of `line_`
  int line_ = 1;
  int directive_ = 0;
  int directive_count_ = 0;
  bool line_is_fresh_ = true;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) { return Lexer(source, true).run(); }

std::vector<Token> tokenize_directives(std::string_view source) {
  return Lexer(source, false).run();
}

std::size_t closing_bracket(Tokens tokens, std::size_t open) {
  const std::string_view opener = tokens[open].text;
  const std::string_view closer = opener == "(" ? ")" : opener == "[" ? "]" : "}";
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].directive != tokens[open].directive) continue;
    if (tokens[i] == opener) ++depth;
    if (tokens[i] == closer && --depth == 0) return i;
  }
  return tokens.size();
}

std::vector<Tokens> directives(Tokens tokens) {
  std::vector<Tokens> found;
  for (std::size_t start = 0, end = 0; start < tokens.size(); start = end) {
    while (end < tokens.size() && tokens[end].directive == tokens[start].directive) ++end;
    if (tokens[start].directive != 0) found.push_back(tokens.subspan(start, end - start));
  }
  return found;
}

}  // namespace cubinet::detail
