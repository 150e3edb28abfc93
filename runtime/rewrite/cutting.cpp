#include "runtime/rewrite/cutting.hpp"

#include <unordered_map>
#include <unordered_set>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using OutlinedKind = Outlined::Kind;

bool is_a_member(const Outlined& each) { return each.kind >= OutlinedKind::member; }

/// Tokens that stay or go together: a declaration, or all those that one macro's use makes.
struct Piece {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<const Outlined*> declarations{};
  std::vector<Piece> members{};
  bool stays = false;
};

class FileCut {
 public:
  FileCut(std::string_view text, std::vector<const Outlined*> outline)
      : text_(text), tokens(tokenize(text)), stays(tokens.size(), true) {
    std::ranges::sort(outline, {},
                      [](const Outlined* each) { return std::pair(each->first, each); });
    for (const Outlined* each : outline) {
      if (!is_a_member(*each)) add(pieces, *each);
    }
    widen(pieces, 0, tokens.size());
    auto owner = pieces.begin();
    for (const Outlined* each : outline) {
      const std::size_t first = token_at(each->first);
      while (owner != pieces.end() && owner->end <= first) ++owner;
      if (is_a_member(*each) && owner != pieces.end() && owner->first < first)
        add(owner->members, *each);
    }
    for (Piece& piece : pieces) {
      widen(piece.members, piece.first, piece.end);
      std::fill(stays.begin() + std::ptrdiff_t(piece.first),
                stays.begin() + std::ptrdiff_t(piece.end), false);
    }
  }

  [[nodiscard]] std::size_t offset_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - text_.data());
  }
  [[nodiscard]] std::size_t token_at(std::size_t offset) const {
    const auto is_before = [&](const Token& token) {
      return offset_of(token) + token.text.size() <= offset;
    };
    return static_cast<std::size_t>(std::ranges::partition_point(tokens, is_before) -
                                    tokens.begin());
  }

  /// Where a member's declaration ends, and its initialisers or its body begin.
  [[nodiscard]] std::size_t end_of_head(const Piece& member) const {
    if (member.declarations[0]->body == 0) return member.end;
    std::size_t at = token_at(member.declarations[0]->body);
    while (at > member.first && tokens[at] != "{" && tokens[at] != ":" && tokens[at] != "try") --at;
    return at > member.first ? at : member.end;
  }

  [[nodiscard]] std::string blanked() const {
    std::string text(text_);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (stays[i] || tokens[i].directive != 0) continue;
      for (char& c : std::span(&text[offset_of(tokens[i])], tokens[i].text.size()))
        c = c == '\n' ? c : ' ';
    }
    for (const Piece& piece : pieces) {
      for (const Piece& member : piece.members) {
        const std::size_t body = end_of_head(member);
        if (body < member.end && stays[member.first] && !stays[body])
          text[offset_of(tokens[body])] = ';';
      }
    }
    return text;
  }

 private:
  void add(std::vector<Piece>& list, const Outlined& declaration) const {
    const std::size_t first = token_at(declaration.first);
    const std::size_t end = std::min(token_at(declaration.last) + 1, tokens.size());
    if (first >= end) return;
    if (list.empty() || list.back().end <= first) list.push_back({first, end});
    list.back().end = std::max(list.back().end, end);
    list.back().declarations.push_back(&declaration);
  }

  /// Clang's range leaves out some attributes, macros that stand for nothing, and the semicolon.
  void widen(std::vector<Piece>& list, std::size_t low, std::size_t high) const {
    const auto is_plain = [&](std::size_t at) {
      return tokens[at].directive == 0 && !is_one_of(tokens[at].text, {";", "{", "}", ":"});
    };
    for (std::size_t i = 0; i < list.size(); ++i) {
      Piece& piece = list[i];
      // A macro's arguments may hold anything.
      for (int depth = 0; piece.first > low && (depth > 0 || is_plain(piece.first - 1));) {
        const Token& token = tokens[--piece.first];
        if (token.directive == 0) depth += int(token == ")") - int(token == "(");
      }
      const std::size_t limit = i + 1 < list.size() ? list[i + 1].first : high;
      std::size_t end = piece.end;
      while (end < limit && tokens[piece.end - 1] != "}" && is_plain(end)) ++end;
      if (end < limit && tokens[end] == ";" && tokens[end].directive == 0) piece.end = end + 1;
      low = piece.end;
    }
  }

  std::string_view text_;

 public:
  std::vector<Token> tokens;
  std::vector<bool> stays;
  std::vector<Piece> pieces;
};

class Cutter {
 public:
  Cutter(const SourceTree& tree, const Outline& outline, const CutRequest& request)
      : request_(request), more_(tokenize(request.definitions)) {
    std::map<std::size_t, std::vector<const Outlined*>> by_file;
    for (const Outlined& each : outline) {
      by_file[each.file].push_back(&each);
      names_.insert(each.names.begin(), each.names.end());
    }
    for (const std::size_t index : request.files)
      files_.try_emplace(index, tree.files()[index].text, std::move(by_file[index]));
  }

  Cut cut(const SourceTree& tree) {
    read_directives(more_);
    follow(tokenize(request_.expressions));
    for (auto& [index, file] : files_) {
      read_directives(file.tokens);
      std::size_t from = 0;
      for (Piece& piece : file.pieces) {
        follow(Tokens(file.tokens).subspan(from, piece.first - from));
        from = piece.end;
        consider(file, piece);
      }
      follow(Tokens(file.tokens).subspan(from));
    }
    while (!pending_.empty()) {
      const std::string_view word = pending_.back();
      pending_.pop_back();
      for (const auto& step : std::exchange(waiting_[word], {})) step();
    }

    for (const auto& [index, file] : files_) {
      result_.texts[index] = file.blanked();
      for (const Include& include : tree.files()[index].includes) {
        const std::size_t at = file.token_at(include.offset);
        if (at < file.stays.size() && !file.stays[at])
          result_.lost_includes.emplace(index, include.offset);
      }
    }
    result_.words.insert(reached_.begin(), reached_.end());
    return std::move(result_);
  }

 private:
  /// A step may run twice.
  void when_reached(std::string_view word, std::function<void()> step) {
    waiting_[word].push_back(std::move(step));
    if (reached_.contains(word)) pending_.push_back(word);
  }

  void reach(std::string_view word) {
    if (reached_.insert(word).second) pending_.push_back(word);
  }

  void follow(Tokens tokens, bool is_a_directive = false) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind != Token::Kind::word || (token.directive != 0 && !is_a_directive)) continue;
      reach(token.text);
      if (i + 2 < tokens.size() && tokens[i + 1] == "::")
        result_.words.insert(concat(token.text, "::", tokens[i + 2].text));
      if (i > 0 && tokens[i - 1] == "namespace") result_.words.insert(concat(token.text, "::"));
    }
  }

  /// A macro that has `name##_impl` reaches `sum_impl` once anything reaches `sum`.
  void follow_pastings(Tokens definition) {
    if (definition.size() < 4 || definition[3] != "(") return;
    const std::size_t body = closing_bracket(definition, 3);
    const Tokens head = definition.first(body);
    for (std::size_t i = body + 2; i + 2 < definition.size(); ++i) {
      if (definition[i] != "#" || definition[i + 1] != "#") continue;
      const auto is_a_parameter = [&](const Token& token) {
        return std::ranges::count(head, token.text, &Token::text) != 0;
      };
      const Token& left = definition[i - 1];
      const Token& right = definition[i + 2];
      if (is_a_parameter(left) == is_a_parameter(right)) continue;
      const bool is_suffix = is_a_parameter(left);
      const std::string_view part = (is_suffix ? right : left).text;
      if (!pastings_.emplace(part, is_suffix).second) continue;
      for (const std::string_view name : names_) {
        if (!(is_suffix ? name.ends_with(part) : name.starts_with(part))) continue;
        when_reached(name.substr(is_suffix ? 0 : part.size(), name.size() - part.size()),
                     [=, this] { reach(name); });
      }
    }
  }

  void read_directives(Tokens tokens) {
    for (const Tokens directive : directives(tokens)) {
      if (directive.size() < 3) continue;
      if (directive[1] == "define") {
        when_reached(directive[2].text, [=, this] {
          follow(directive.subspan(3), true);
          follow_pastings(directive);
        });
      } else if (directive[1] != "include" && directive[1] != "undef") {
        follow(directive.subspan(2), true);
      }
    }
  }

  void consider(FileCut& file, Piece& piece) {
    const auto keep_it = [this, &file, &piece] { keep(file, piece); };
    for (const Outlined* each : piece.declarations) {
      const bool is_kernel = each->kind == OutlinedKind::kernel;
      if (is_kernel ? !each->names.empty() && request_.kernels.contains(each->names[0])
                    : each->kind == OutlinedKind::device || request_.reach == Reach::everything) {
        keep_it();
      } else if (each->kind == OutlinedKind::named ||
                 (!is_kernel && request_.reach != Reach::types)) {
        for (const std::string& name : each->names) when_reached(name, keep_it);
      }
    }
  }

  void keep_tokens(FileCut& file, std::size_t first, std::size_t end) {
    std::fill(file.stays.begin() + std::ptrdiff_t(first), file.stays.begin() + std::ptrdiff_t(end),
              true);
    follow(Tokens(file.tokens).subspan(first, end - first));
  }

  void keep(FileCut& file, Piece& piece) {
    if (std::exchange(piece.stays, true)) return;
    std::size_t from = piece.first;
    for (const Piece& member : piece.members) {
      keep_tokens(file, std::exchange(from, member.end), member.first);
      const Outlined& outlined = *member.declarations[0];
      const auto keep_it = [this, &file, &member] {
        keep_tokens(file, member.first,
                    request_.reach == Reach::types ? file.end_of_head(member) : member.end);
      };
      if (outlined.kind == OutlinedKind::essential || request_.reach == Reach::everything ||
          (outlined.names.empty() && request_.reach != Reach::types))
        keep_it();
      for (const std::string& name : outlined.names) when_reached(name, keep_it);
    }
    keep_tokens(file, from, std::max(from, piece.end));
  }

  const CutRequest& request_;
  std::vector<Token> more_;
  std::map<std::size_t, FileCut> files_;
  std::set<std::string_view> names_;
  std::set<std::pair<std::string_view, bool>> pastings_;
  std::unordered_set<std::string_view> reached_;
  std::vector<std::string_view> pending_;
  std::unordered_map<std::string_view, std::vector<std::function<void()>>> waiting_;
  Cut result_;
};

}  // namespace

Cut cut_source(const SourceTree& tree, const Outline& outline, const CutRequest& request) {
  return Cutter(tree, outline, request).cut(tree);
}

}  // namespace cubinet::detail
