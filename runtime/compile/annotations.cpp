#include "runtime/compile/annotations.hpp"

#include "runtime/base/text.hpp"
#include "runtime/rewrite/attributes.hpp"
#include "runtime/rewrite/rewrite.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

enum class Treatment : std::uint8_t {
  harmless,
  refused,
  refused_firmly,  ///< even where the source has a branch without it
  warned,          ///< as is whatever the tables lack
};

struct Ruling {
  Treatment treatment;
  std::string_view names;
  std::string_view remedy{};
};

/// NVRTC itself honours `aligned`, `packed`, `mode`, `abi_tag`, CUDA's attributes and the
/// standard's. rewrite/attributes.cpp rewrites the usual forms of `cleanup` and `vector_size`.
constexpr auto attribute_rulings = std::to_array<Ruling>({
    {Treatment::refused_firmly, "cleanup", "Write it on a declaration of one variable, in a block"},
    {Treatment::refused_firmly, "packed aligned mode", "Write it as __attribute__((...))"},
    {Treatment::refused_firmly, "scalar_storage_order ms_struct"},
    {Treatment::refused, "vector_size ext_vector_type", "Write it alone in a typedef"},
    // These mean something only in host code.
    {Treatment::harmless,
     "alias constructor copy destructor ifunc init_priority interrupt naked symver weak weakref"},
    {Treatment::harmless,
     "abi_tag access alloc_align alloc_size always_inline artificial assume assume_aligned cdecl "
     "cold common const deprecated designated_init dllexport dllimport error externally_visible "
     "fallthrough flatten force_align_arg_pointer format format_arg gcc_struct gnu_inline hot leaf "
     "lifetimebound likely malloc may_alias maybe_unused ms_abi no_address_safety_analysis no_icf "
     "no_instrument_function no_profile_instrument_function no_reorder no_sanitize "
     "no_sanitize_address no_sanitize_thread no_sanitize_undefined no_split_stack "
     "no_stack_protector noclone nocommon nodebug nodiscard noinline noipa nonnull nonstring noplt "
     "noreturn nothrow optimize pure retain returns_nonnull returns_twice section sentinel simd "
     "stack_protect stdcall sysv_abi target target_clones tls_model transparent_union unavailable "
     "uninitialized unlikely unused used visibility warn_if_not_aligned warn_unused "
     "warn_unused_result warning"},
});

/// NVRTC itself honours `once`, `pack`, `unroll`, `message` and CUDA's, and passes over `omp` and
/// `STDC`. rewrite/macro_stack.cpp rewrites the usual forms of `push_macro` and `pop_macro`.
constexpr auto pragma_rulings = std::to_array<Ruling>({
    {Treatment::refused_firmly, "push_macro pop_macro", "Write it as a #pragma line"},
    {Treatment::refused_firmly, "scalar_storage_order ms_struct"},
    {Treatment::harmless,
     "GCC clang warning region endregion mark comment intrinsic function optimize inline_depth "
     "ivdep vector novector simd loop nounroll unroll_and_jam acc omp deprecated float_control "
     "fp_contract fenv_access diag_suppress diag_default diag_warning diagnostic push pop "
     "hd_warning_disable nv_exec_check_disable weak redefine_extname"},
});

template <class Names>
std::pair<Ruling, std::string> find_ruling(std::span<const Ruling> table, const Names& names) {
  for (const Ruling& ruling : table) {
    for (const auto name : split(ruling.names, ' ')) {
      if (std::find(names.begin(), names.end(), name) != names.end())
        return {ruling, std::string(name)};
    }
  }
  return {{Treatment::warned, {}}, {}};
}

/// The log's warnings of one number.
std::vector<LoggedError> read_warnings(const std::string& log, int number) {
  const std::string heading = concat("): warning #", number, "-D");
  if (!contains(log, heading)) return {};
  return read_errors(replace_all(replace_all(log, "): error", "): warning"), heading, "): error"));
}

class Reviewer {
 public:
  Reviewer(const SourceTree& tree, std::string_view definitions)
      : tree_(tree), definitions_(definitions) {}

  AnnotationReview run(const std::string& log) && {
    constexpr int unknown_attribute = 1097;
    constexpr int unknown_pragma = 161;
    constexpr int attribute_does_not_apply = 1835;
    constexpr int attribute_of_nothing = 1866;
    for (const auto& each : read_warnings(log, unknown_attribute)) attribute(each);
    for (const auto& each : read_warnings(log, unknown_pragma)) pragma(each);
    for (const auto& each : read_warnings(log, attribute_of_nothing)) misplaced(each);
    for (const auto& each : read_warnings(log, attribute_does_not_apply)) {
      if (contains(each.message, "packed")) misplaced(each);
    }
    return std::move(review_);
  }

 private:
  /// The code around a caret, up to the nearest `;`, `{` or `}` on each side.
  struct Statement {
    std::vector<Token> tokens;
    std::size_t caret = 0;
    bool follows_brace = false;
  };

  const MacroIndex& macros() {
    if (!macros_) macros_.emplace(tree_, definitions_);
    return *macros_;
  }

  Statement statement_at(const LoggedError& warning) {
    const SourceFile* file = tree_.find(warning.place.file);
    auto lines = split(file != nullptr ? std::string_view(file->text) : "", '\n');
    const auto index = static_cast<std::size_t>(std::max(warning.place.line, 1) - 1);
    lines.resize(std::max(lines.size(), index + 1));
    lines[index] = warning.shown_line;
    const std::string& text = texts_.emplace_back(join(lines, "\n"));
    const char* caret = text.data() + warning.before_caret().size();
    for (std::size_t i = 0; i < index; ++i) caret += lines[i].size() + 1;

    Statement found;
    for (const Token& token : tokenize(text)) {
      const bool is_before = token.text.data() < caret;
      if (token.directive != 0 && token.line != warning.place.line) continue;
      if (token.directive == 0 && !found.tokens.empty() && found.tokens.back().directive != 0)
        break;
      found.tokens.push_back(token);
      found.caret += is_before ? 1 : 0;
      if (!is_one_of(token.text, {";", "{", "}"})) continue;
      if (!is_before) break;
      found = {.tokens = {}, .follows_brace = token == "}"};
    }
    return found;
  }

  void attribute(const LoggedError& warning) {
    const std::string_view spelling = between(warning.message, "\"", "\"").value_or("");
    const auto name = plain_attribute_name(spelling);
    // g++ passes over another compiler's attributes too.
    if (contains(spelling, "::") && !contains(spelling, "gnu")) return;
    apply(find_ruling(attribute_rulings, std::array{name}).first, warning,
          concat("attribute ", name));
  }

  void pragma(const LoggedError& warning) {
    const auto line = tokenize(warning.shown_line);
    const bool is_directive = !line.empty() && line[0] == "#";
    if (is_directive && line.size() < 3) return;
    std::set<std::string_view> words;
    if (is_directive) {
      words.insert(line[2].text);
    } else {
      const Statement statement = statement_at(warning);
      const Tokens rest = Tokens(statement.tokens).subspan(statement.caret);
      const bool is_call = rest.size() > 1 && rest[1] == "(";
      const std::size_t length = is_call ? closing_bracket(rest, 1) : 1;
      words = macros().words_reached_from(rest.first(std::min(length, rest.size())));
      if (!words.contains("_Pragma")) return;  // a macro of CUDA's
    }
    if (is_directive && line.size() > 3 && line[2] == "GCC") {
      const auto message = between(warning.shown_line, "\"", "\"").value_or("");
      if (line[3] == "error") review_.refusals += logged_error(warning.place, message);
      if (line[3] == "warning") warn(warning.place, message);
    }
    const auto [ruling, name] = find_ruling(pragma_rulings, words);
    apply(ruling, warning,
          concat("pragma ", name.empty() ? is_directive ? line[2].text : "on this line" : name));
  }

  /// g++ gives a type the attributes after its closing brace, and warns of those elsewhere.
  void misplaced(const LoggedError& warning) {
    const auto [tokens, caret, follows_brace] = statement_at(warning);
    if (caret == tokens.size()) return;
    const auto words = macros().words_reached_from(Tokens(tokens).subspan(caret));
    const auto changes_layout = [](std::string_view word) {
      return is_one_of(plain_attribute_name(word), {"packed", "aligned", "align"});
    };
    if (std::none_of(words.begin(), words.end(), changes_layout)) return;
    const bool is_in_macro = attribute_end(tokens, caret, macros()) == caret &&
                             !macros().definitions_of(tokens[caret].text).empty();
    const bool leads = (caret == 0 || attribute_end(tokens, 0, macros()) > caret) &&
                       !has_any(tokens, {"struct", "class", "union", "enum"});
    if (!is_in_macro && !(follows_brace && leads))
      return warn(warning.place, "this attribute is ignored here, as by g++");
    apply({Treatment::refused_firmly, {}, "Write it directly after struct, union or enum"}, warning,
          "attribute that is given to this type");
  }

  void apply(const Ruling& ruling, const LoggedError& warning, const std::string& what) {
    switch (ruling.treatment) {
      case Treatment::harmless: return;
      case Treatment::warned: return warn(warning.place, "the " + what + " is ignored");
      case Treatment::refused_firmly: review_.may_take_another_branch = false; break;
      case Treatment::refused: break;
    }
    review_.refusals += logged_error(
        warning.place, concat("cubinet does not support the ", what,
                              ruling.remedy.empty() ? "" : " in this form. ", ruling.remedy));
  }

  void warn(const Place& place, std::string_view text) {
    if (const SourceFile* file = tree_.find(place.file))
      review_.warnings.push_back(concat(file->full_name(), ':', place.line, ": ", text, '.'));
  }

  static std::string logged_error(const Place& place, std::string_view text) {
    return concat(place.file, '(', place.line, "): error: ", text, '\n');
  }

  const SourceTree& tree_;
  std::string_view definitions_;
  std::optional<MacroIndex> macros_;
  std::deque<std::string> texts_;
  AnnotationReview review_;
};

}  // namespace

AnnotationReview review_annotations(const std::string& log, const SourceTree& tree,
                                    std::string_view definitions) {
  return Reviewer(tree, definitions).run(log);
}

std::string explain_rewrites(const std::string& log) {
  constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"__cubinet_counter_", "the value of __COUNTER__, only names that are pasted from it"},
      {"__cubinet_lost_macro", "pop_macro of a macro of the system's that was changed meanwhile"},
  });
  std::vector<std::string> lines;
  for (const auto line : split(log, '\n')) {
    const auto heading = line.find("): error");
    std::string& kept = lines.emplace_back(line);
    if (heading == std::string_view::npos) continue;
    kept = replace_all(kept, concat('"', predefined_prefix), "\"");
    for (const auto& [name, what] : names) {
      if (contains(line, name))
        kept = concat(line.substr(0, heading), "): error: cubinet does not support ", what);
    }
  }
  return join(lines, "\n");
}

}  // namespace cubinet::detail
