#include "runtime/diagnosis/diagnostics.hpp"

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/diagnosis/missing_header.hpp"
#include "runtime/diagnosis/verdicts.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

std::string_view line_of(const SourceFile& file, int line) {
  const auto lines = split(file.text, '\n');
  const auto index = static_cast<std::size_t>(line - 1);
  return index < lines.size() ? lines[index] : "";
}

/// Carries a column from the rewritten line to the user's, if no rewrite covers it.
int original_column(std::string_view shown, int column, std::string_view original) {
  const auto at = static_cast<std::size_t>(column - 1);
  if (at >= shown.size()) return shown == original ? column : 0;
  if (original.starts_with(shown.substr(0, at))) return column;
  if (!original.ends_with(shown.substr(at))) return 0;
  return static_cast<int>(original.size() - (shown.size() - at)) + 1;
}

/// The assembler names a function, and no line.
RealHeaders::Origin first_mention(std::string_view function, const SourceTree& tree) {
  std::string name(last_part(function));
  if (name.ends_with("_v2")) name.resize(name.size() - 3);  // cuBLAS's macros add it
  for (const SourceFile& file : tree.files()) {
    const auto tokens = tokenize(file.text);
    const auto found = std::find(tokens.begin(), tokens.end(), name);
    if (found != tokens.end()) return {&file, found->line};
  }
  return {};
}

struct Located {
  Blocker blocker;
  const SourceFile* file = nullptr;
  bool is_in_users_code = false;  ///< otherwise it was moved to their line
};

/// An error inside a header that is not the user's moves to the line of theirs that led to it.
Located locate(const LoggedError& error, const SourceTree& tree, const RealHeaders& real) {
  std::string message = error.message;
  // Our algorithms compare through it, where the user wrote no such thing.
  if (contains(message, "\"std::less<void>::operator()\""))
    message.replace(0, message.find('\n'), "no operator \"<\" matches these operands");
  RealHeaders::Origin origin;
  if (const auto symbol = between(error.message, "function '", "'")) {
    const std::string function = demangle(std::string(*symbol)).value_or(std::string(*symbol));
    message = replace_all(message, *symbol, function);
    origin = first_mention(function, tree);
  }
  const std::string& header = error.place.file;
  if (contains(header, "/")) origin = real.origin_of(to_path(header));
  for (auto place = error.required_by.rbegin(); place != error.required_by.rend(); ++place) {
    if (const SourceFile* file = tree.find(place->file)) origin = {file, place->line};
  }
  const SourceFile* own = tree.find(header);
  if (own != nullptr) {
    origin = {own, error.place.line};
  } else if (to_path(header).is_absolute()) {
    message += concat("\n    in ", header, ':', error.place.line);
  }
  if (origin.file == nullptr || origin.line == 0) {
    const std::string file = header.empty() ? tree.files()[0].full_name() : header;
    return {{.diagnostic = {file, error.place.line, error.column, message}}};
  }
  const auto source = line_of(*origin.file, origin.line);
  const int column = own != nullptr ? original_column(error.shown_line, error.column, source) : 0;
  return {{.diagnostic = {origin.file->full_name(), origin.line, column, message},
           .excerpt = excerpt_of(source, column)},
          origin.file,
          own != nullptr};
}

/// Whether no statement ends between the two.
bool share_a_statement(const Located& one, const Located& other) {
  if (one.file != other.file || one.file == nullptr) return false;
  const Diagnostic& here = one.blocker.diagnostic;
  const Diagnostic& there = other.blocker.diagnostic;
  const auto [first, last] = std::minmax(here.line, there.line);
  const auto [left, right] = std::minmax(here.column, there.column);
  if (first == last && left > 0) {
    const auto line = line_of(*one.file, first);
    return !contains(line.substr(0, static_cast<std::size_t>(right - 1))
                         .substr(static_cast<std::size_t>(left - 1)),
                     ";");
  }
  for (int line = first; line < last; ++line) {
    if (line_of(*one.file, line).find_first_of(";{}#") != std::string_view::npos) return false;
  }
  return true;
}

struct Finding : Located {
  Verdict::Kind kind = Verdict::Kind::unclear;
  bool is_indirect = false;
  bool is_missing_header = false;
};

/// Whether an error in a header, or about a type that is itself in error, repeats an earlier one.
bool is_an_echo(const Finding& finding, const std::vector<Finding>& earlier) {
  using enum Verdict::Kind;
  return std::any_of(earlier.begin(), earlier.end(), [&](const Finding& other) {
    if (contains(finding.blocker.diagnostic.message, "<error-type>")) return true;
    return !finding.is_in_users_code && finding.file != nullptr && !finding.is_missing_header &&
           ((other.kind == gap) != (finding.kind == gap) || share_a_statement(finding, other));
  });
}

/// After a name that it does not know, the compiler reports valid code too. Such errors would put
/// the blame on the user, so they stay in the log. Only a gap or a missing header hides another
/// error, and the first of those is never hidden.
bool may_be_a_consequence(const Finding& finding, const std::vector<Finding>& all) {
  using enum Verdict::Kind;
  return std::any_of(all.begin(), all.end(), [&](const Finding& other) {
    if (&other == &finding || finding.is_missing_header) return false;
    const bool is_later = &other < &finding;
    if (finding.kind == gap) {
      return finding.is_indirect && is_later && other.kind == gap &&
             share_a_statement(finding, other);
    }
    if (other.is_missing_header) return is_later;
    if (other.kind != gap) return false;
    if (finding.kind == unclear) return is_later || share_a_statement(finding, other);
    // The arguments of an unknown macro, or the variable of an unknown type.
    return finding.blocker.diagnostic.message.starts_with("identifier") &&
           share_a_statement(finding, other);
  });
}

/// The header of CUDA's that declares the type which the error finds missing, if there is one.
std::optional<std::string_view> forgotten_header(const LoggedError& error, const SourceTree& tree) {
  constexpr auto homes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"half", "cuda_fp16.h"},
      {"half2", "cuda_fp16.h"},
      {"bfloat16", "cuda_bf16.h"},
      {"bfloat162", "cuda_bf16.h"},
      {"fp8_e4m3", "cuda_fp8.h"},
      {"fp8_e5m2", "cuda_fp8.h"},
      {"CUtensorMap", "cuda.h"},
  });
  auto name = between(error.message, "\"", "\"").value_or("");
  // The prelude declares these two, so the error is only that some type is not complete.
  if (contains(error.message, "a complete object type") && !tree.mentions("torch/") &&
      !tree.mentions("ATen/") && !tree.mentions("c10/")) {
    name = tree.mentions("__half") ? "half" : tree.mentions("__nv_bfloat16") ? "bfloat16" : "";
  } else if (!error.message.ends_with("is undefined") && !contains(error.message, "incomplete")) {
    return std::nullopt;
  }
  for (const std::string_view prefix : {"const ", "__", "nv_"})
    name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
  const auto* home = std::ranges::find(homes, name, &decltype(homes)::value_type::first);
  return home != homes.end() ? std::optional(home->second) : std::nullopt;
}

/// If a kernel's first parameter has an unknown type, the compiler reads it as a variable. Only the
/// unknown name is then worth telling.
std::vector<LoggedError> without_misread_kernels(const std::vector<LoggedError>& errors) {
  std::vector<LoggedError> kept;
  for (auto each = errors.begin(); each != errors.end();) {
    const auto cause = std::find_if(each, errors.end(), [](const LoggedError& error) {
      return error.message.ends_with("is undefined");
    });
    if (!contains(each->message, "\"__global__\" does not apply here") || cause == errors.end() ||
        cause - each > 3) {
      kept.push_back(*each++);
      continue;
    }
    kept.push_back(*cause);
    // The compiler finds its way again at the body's brace.
    const auto end = std::find_if(cause, errors.end(), [](const LoggedError& error) {
      return error.message == "expected a \";\"";
    });
    each = (end != errors.end() ? end : cause) + 1;
  }
  return kept;
}

}  // namespace

std::string excerpt_of(std::string_view source, int column) {
  std::string text = concat("  ", source);
  if (column == 0) return text;
  text += "\n  ";
  for (const char c : source.substr(0, static_cast<std::size_t>(column - 1)))
    text += c == '\t' ? c : ' ';
  return text + '^';
}

void report_failure(const std::string& log, const SourceTree& tree, const Toolchain& toolchain) {
  const auto errors = without_misread_kernels(read_errors(log));
  if (errors.empty()) throw CompileError(concat("the compiler failed:\n", trim(log)), log);
  Judge judge(tree, toolchain);
  std::vector<Finding> findings;
  std::set<std::tuple<std::string, int, std::string>> seen;  // the log may be of several runs
  for (const LoggedError& error : errors) {
    if (!seen.emplace(error.place.file, error.place.line, error.message).second) continue;
    Finding finding{locate(error, tree, judge.real())};
    Blocker& blocker = finding.blocker;
    if (const auto header = error.missing_header()) {
      const SourceFile* includer = finding.is_in_users_code ? finding.file : nullptr;
      std::tie(blocker.fault, blocker.advice) =
          explain_missing_header(*header, includer, tree, toolchain);
      finding.is_missing_header = true;
    } else if (const auto home = forgotten_header(error, tree); home && !tree.mentions(*home)) {
      blocker.fault = Fault::user;
      blocker.advice = concat("Add #include <", *home, ">.");
    } else {
      Verdict verdict = judge.judge(error);
      finding.kind = verdict.kind;
      finding.is_indirect = verdict.is_indirect;
      blocker.fault = verdict.kind == Verdict::Kind::gap ? Fault::cubinet : Fault::user;
      blocker.advice = std::move(verdict.advice);
      blocker.is_certain = verdict.kind == Verdict::Kind::typo;
    }
    if (!is_an_echo(finding, findings)) findings.push_back(std::move(finding));
  }
  std::vector<Blocker> blockers;
  for (const Finding& finding : findings) {
    if (!may_be_a_consequence(finding, findings)) blockers.push_back(finding.blocker);
  }
  report_blockers(blockers, log);
}

}  // namespace cubinet::detail
