#include "runtime/diagnosis/verdicts.hpp"

#include "runtime/base/text.hpp"
#include "runtime/diagnosis/overloads.hpp"
#include "runtime/stand_ins/embedded.hpp"

namespace cubinet::detail {
namespace {

/// Errors that nvcc would not give, and what to do about each.
constexpr auto limits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cudaGetParameterBuffer", "cubinet does not run a kernel that launches another."},
    {"cudaCDP", "cubinet does not run a kernel that launches another."},
    {"(<compare> must be included)", "cubinet has no <=>. Write the comparisons out."},
    {"cubinet does not support", ""},
});

std::optional<std::string_view> remedy_for_limit(const LoggedError& error) {
  for (const auto& [symptom, remedy] : limits) {
    if (contains(error.message, symptom)) return remedy;
  }
  const auto at_caret = std::string_view(error.shown_line).substr(error.before_caret().size());
  if (error.before_caret().ends_with('(') && at_caret.starts_with('{'))
    return "NVRTC does not compile GNU's statement expressions. Call a lambda instead.";
  if (error.before_caret().ends_with('?') && at_caret.starts_with(':'))
    return "NVRTC does not compile GNU's a ?: b. Write a ? a : b.";
  if (error.message.starts_with("expected a \":\"") && at_caret.starts_with("..."))
    return "NVRTC does not compile GNU's ranges of cases. List them, or use an if.";
  if (contains(error.message, "greater than zero") && at_caret.starts_with("0]"))
    return "NVRTC does not compile GNU's arrays of no length. Give it one element.";
  return std::nullopt;
}

/// Errors that do not say which name they mean, since the caret is on it.
constexpr auto errors_about_a_name = std::to_array<std::string_view>(
    {"name followed by \"::\"", "name must be a namespace name", "not a class or struct name",
     "qualified name is not allowed", " is not a template"});

Verdict lacking(std::string_view name) {
  return {Verdict::Kind::gap, concat("cubinet's stand-in headers lack ", name, '.')};
}

/// The `a::b::c` that has the token `at`.
std::vector<std::string> name_around(Tokens tokens, std::size_t at) {
  const auto is_word = [&](std::size_t i) {
    return i < tokens.size() && tokens[i].kind == Token::Kind::word;
  };
  std::vector<std::string> parts;
  while (at > 1 && is_word(at) && tokens[at - 1] == "::" && is_word(at - 2)) at -= 2;
  for (; is_word(at); at += 2) {
    parts.emplace_back(tokens[at].text);
    if (at + 1 == tokens.size() || tokens[at + 1] != "::") break;
  }
  return parts;
}

/// A variable that was never declared may have the name of a function, such as `index` or `y1`.
bool is_used_as_a_function(Tokens line, std::size_t at) {
  return (at + 1 < line.size() && is_one_of(line[at + 1].text, {"(", "<"})) ||
         (at > 0 && line[at - 1] == "&") || line[at].text.starts_with("cuda");
}

}  // namespace

Judge::Judge(const SourceTree& tree, const Toolchain& toolchain)
    : tree_(tree), real_(tree, toolchain) {
  for (const auto& [name, text] : embedded_headers()) {
    if (name.starts_with("paddle/")) continue;  // its `Tensor` is not torch's
    const auto tokens = tokenize(text);
    if (name.ends_with(".h")) stand_ins_.read(tokens);
    for (const Token& token : tokens) stand_in_words_.insert(token.text);
  }
  for (const SourceFile& file : tree.files()) {
    const Tokens tokens = users_tokens_.emplace_back(tokenize(file.text));
    users_.read(tokens);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      ++uses_[tokens[i].text];
      if (tokens[i] != "namespace") continue;
      const Name name = name_around(tokens, i + 1);
      const std::size_t end = i + 2 * name.size();
      if (end >= tokens.size() || tokens[end] == "=") continue;
      // Inside `a::b`, the names of `a` are found too.
      for (std::size_t parts = tokens[end] == "{" ? 1 : name.size(); parts <= name.size(); ++parts)
        open_namespaces_.insert(join(std::span(name).first(parts), "::"));
    }
    for (const Tokens directive : directives(tokens)) {
      if (directive.size() > 2 && directive[1] == "define")
        users_macros_.emplace(directive[2].text, directive.subspan(3));
    }
  }
}

std::optional<std::string> Judge::home_of(const std::string& word) {
  if (real_.has("", word) || is_library_scope(word)) return "";
  for (const std::string& space : open_namespaces_) {
    if (space.empty()) continue;
    // `namespace at { namespace native {` names its parts one at a time.
    if (is_library_scope(space) ? real_.has(space, word) : real_.on_disk().has(space, word))
      return is_library_scope(space) ? space : "at::" + space;
  }
  return std::nullopt;
}

bool Judge::is_real(const Name& name) {
  if (name.empty()) return false;
  std::string scope = name[0];
  const auto alias = users_.scopes().find(scope);
  if (alias != users_.scopes().end() && !alias->second.is_class &&
      alias->second.bases.size() == 1 && !is_library_scope(scope)) {
    scope = "__cubinet::" + alias->second.bases[0];  // only the last part of its target is known
  } else if (const auto home = home_of(scope)) {
    if (!home->empty()) scope = concat(*home, "::", scope);
  } else {
    return false;
  }
  for (const std::string& part : std::span(name).subspan(1)) {
    if (!real_.has(scope, part)) return false;
    scope += "::" + part;
  }
  return true;
}

std::optional<Verdict> Judge::judge_name(const LoggedError& error) {
  const std::string& message = error.message;
  const auto quoted = split(message, '"');
  const auto line = tokenize(error.shown_line);
  const std::size_t caret = tokenize(error.before_caret()).size();
  const Name written = name_around(line, caret);
  const auto is_at_caret = [&](std::string_view word) {
    return caret < line.size() && line[caret] == word;
  };
  const auto typo_if = [](bool is_sure) {
    return Verdict{is_sure ? Verdict::Kind::typo : Verdict::Kind::unclear};
  };

  if (contains(message, "\" has no ") && quoted.size() > 4) {
    const std::string_view scope = quoted[1];
    const std::string member(quoted[3]);
    if (scope == "std" && stand_ins_.has(scope, member) && real_.has(scope, member))
      return Verdict{Verdict::Kind::gap,
                     concat("Include the header of std::", member, " before this line.")};
    if (real_.has(scope, member)) return lacking(concat(scope, "::", member));
    return typo_if(is_library_scope(scope) && !real_.has_anywhere(member));
  }
  if ((message.starts_with("identifier \"") && contains(message, "is undefined")) ||
      message.starts_with("the global scope has no")) {
    const std::string word(quoted.size() > 2 ? quoted[1] : "");
    const bool is_function = !real_.standard().overloads("", word).empty() ||
                             !real_.standard().overloads("std", word).empty() ||
                             real_.is_operator(word);
    if (is_function && is_at_caret(word) && !is_used_as_a_function(line, caret))
      return typo_if(false);
    // A parameter of a macro or a template can look like a declaration.
    const auto scope = real_.on_disk().scopes().find(word);
    const bool is_namespace = scope != real_.on_disk().scopes().end() && !scope->second.is_class &&
                              !scope->second.names.empty();
    if (word.size() > 2 && !is_namespace && home_of(word)) return lacking(word);
    if (uses_[word] == 1 && !real_.has_anywhere(word)) return typo_if(true);
    return std::nullopt;
  }
  if (message.starts_with("incomplete type") && quoted.size() > 2 && is_library_scope(quoted[1]) &&
      !users_.scopes().contains(last_part(quoted[1])) &&
      real_.on_disk().scopes().contains(last_part(quoted[1]))) {
    return lacking(quoted[1]);
  }
  const bool is_about_a_name =
      std::any_of(errors_about_a_name.begin(), errors_about_a_name.end(),
                  [&](std::string_view symptom) { return contains(message, symptom); });
  if (!is_about_a_name || written.empty() || users_macros_.contains(written[0]) ||
      (written.size() == 1 && stand_ins_.has("", written[0]))) {
    return std::nullopt;
  }
  // The stand-ins may have it, and the user have misused it.
  const bool is_ours = written.size() > 1 && is_at_caret(written.back()) &&
                       stand_ins_.has(written[written.size() - 2], written.back());
  if (is_real(written) && !is_ours) return lacking(join(written, "::"));
  const auto is_somewhere = [&](const std::string& part) { return real_.has_anywhere(part); };
  return typo_if(is_library_scope(written[0]) &&
                 !std::all_of(written.begin() + 1, written.end(), is_somewhere));
}

std::optional<std::string> Judge::lacked_name_in(Tokens tokens,
                                                 std::set<std::string_view>& expanded) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto word = tokens[i].text;
    if (tokens[i].kind != Token::Kind::word) continue;
    if (users_macros_.contains(word)) {
      if (!expanded.insert(word).second) continue;
      for (auto [each, end] = users_macros_.equal_range(word); each != end; ++each) {
        if (auto name = lacked_name_in(each->second, expanded)) return name;
      }
    } else if (!stand_in_words_.contains(word) && !real_.is_operator(word)) {
      if (real_.is_library_macro(word) && word.size() > 2 && word[0] >= 'A' && word[0] <= 'Z')
        return std::string(word);
      // Thrust's and CUB's names are not in the stand-ins, and macros make some of ours.
      const Name name = name_around(tokens, i);
      if (name.size() > 1 && is_one_of(name[0], {"std", "at", "c10", "torch", "py", "pybind11"}) &&
          word[0] != 'k' && is_real(name))
        return join(name, "::");
    }
  }
  return std::nullopt;
}

bool Judge::is_outside_users_code(const LoggedError& error) const {
  const std::string& file = error.place.file;
  if (file.empty() || file.starts_with('<') || file == "cubinet.cu" || tree_.find(file) != nullptr)
    return false;
  // A header that fails with no argument of the user's, or an imitation that cannot take one. A
  // standard template fails just as the real one would, as does a library that checks its use.
  const bool is_asked = std::any_of(error.required_by.begin(), error.required_by.end(),
                                    [&](const Place& each) { return tree_.find(each.file); });
  if (!is_asked) return !error.message.starts_with("#error") || file.starts_with("cubinet/");
  if (error.message.starts_with("static assertion") || error.message.starts_with("no operator"))
    return false;
  return file.starts_with("cubinet/") ? !file.starts_with("cubinet/std/")
                                      : contains(file, "/thrust/");
}

Verdict Judge::judge(const ClangError& error, std::string_view line) {
  if (contains(error.message, "cubinet does not support")) return {Verdict::Kind::gap};
  const auto is_imitated = [](std::string_view scope) {
    return is_one_of(scope.substr(0, scope.find(':')),
                     {"at", "c10", "caffe2", "torch", "py", "pybind11"});
  };
  const std::string& name = error.name;
  if (error.is_unknown_name && !error.scope.empty()) {
    if (is_imitated(error.scope) && real_.has(error.scope, name))
      return lacking(concat(error.scope, "::", name));
    return {real_.has_anywhere(name) ? Verdict::Kind::unclear : Verdict::Kind::typo};
  }
  if (error.is_unknown_name && !real_.standard().has("", name) &&
      !real_.standard().has("std", name)) {
    const auto home = home_of(name);
    const bool is_theirs = real_.is_library_macro(name) || name.starts_with("Py") ||
                           name.starts_with("aoti_") || (home && is_imitated(*home));
    if (home && is_theirs && name.size() > 2) return lacking(name);
    if (uses_[name] == 1 && !real_.has_anywhere(name)) return {Verdict::Kind::typo};
  }
  if (contains(error.header_place, "/include/ours/") &&
      !error.message.starts_with("static assertion") &&
      !error.message.starts_with("invalid operands"))
    return {Verdict::Kind::gap, "It comes from a library's header, as cubinet provides it."};
  if (error.is_of_a_stand_in && error.arguments >= 0 && lacks_an_overload(error, real_, stand_ins_))
    return {Verdict::Kind::gap, "The real library has an overload that cubinet's stand-in lacks."};
  std::set<std::string_view> expanded;
  const auto lacked = lacked_name_in(tokenize(line), expanded);
  return lacked && !lacked->starts_with("std::")
             ? Verdict{Verdict::Kind::gap, lacking(*lacked).advice, true}
             : Verdict{};
}

Verdict Judge::judge(const LoggedError& error) {
  if (const auto remedy = remedy_for_limit(error))
    return {Verdict::Kind::gap, std::string(*remedy)};
  if (contains(error.message, "<error-type>")) return {};
  const auto by_name = judge_name(error);
  if (by_name && by_name->kind == Verdict::Kind::gap) return *by_name;
  if (is_outside_users_code(error))
    return {Verdict::Kind::gap, "It comes from a library's header, as cubinet provides it."};
  if (by_name) return tree_.find(error.place.file) != nullptr ? *by_name : Verdict{};
  if (lacks_an_overload(error, real_, stand_ins_, users_))
    return {Verdict::Kind::gap, "The real library has an overload that cubinet's stand-in lacks."};
  // An unknown macro, or a name inside one of the user's, gives an error that does not name it.
  std::set<std::string_view> expanded;
  const auto line =
      tokenize(tree_.find(error.place.file) != nullptr ? error.shown_line : std::string_view());
  const auto name = lacked_name_in(line, expanded);
  return name ? Verdict{Verdict::Kind::gap, lacking(*name).advice, true} : Verdict{};
}

}  // namespace cubinet::detail
