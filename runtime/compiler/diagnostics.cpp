#include "runtime/compiler/diagnostics.hpp"

#include "runtime/compiler/compiler_log.hpp"
#include "runtime/compiler/missing_header.hpp"
#include "runtime/platform/libraries.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

/// Errors that nvcc would not give, and what to do about each.
constexpr auto limits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"dynamic initialization is not supported",
     "cubinet runs the initialiser of a plain host variable, but not of a reference, a template, "
     "an "
     "inline member or one that a macro declares. Make it a static in a function."},
    {"cannot use thread_local",
     "cubinet runs a thread_local only in a function, with no [=] after it."},
    {"to a device-side kernel launch",
     "Write the launch outside any macro, or pass a plain struct."},
    {"cubinet does not support", "docs/compatibility.md lists what host code may use."},
});

/// Whether the error is that our stand-in headers lack something.
bool is_about_stand_ins(const LoggedError& error) {
  const auto starts = [&](const auto&... parts) {
    return error.message.starts_with(concat(parts...));
  };

  for (const std::string_view space : {"std", "at", "c10", "torch", "py", "pybind11"}) {
    if (starts("namespace \"", space, '"') || starts("namespace \"", space, "::") ||
        starts("class \"", space, "::") ||
        starts("no instance of overloaded function \"", space, "::") ||
        (starts("name followed by") && error.before_caret().ends_with(concat(space, "::")))) {
      return true;
    }
  }
  constexpr std::array prefixes{"cuda", "AT_", "C10_", "TORCH_", "THC", "Py", "va_"};
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](const char* prefix) { return starts("identifier \"", prefix); });
}

std::string_view remedy_for_limit(const LoggedError& error, std::string_view message) {
  for (const auto& [symptom, remedy] : limits) {
    if (contains(message, symptom)) return remedy;
  }
  if (contains(error.place.file, "/cub/device/") ||
      contains(error.place.file, "/cub/detail/device_"))
    return "cubinet may not run the device-wide algorithms of this release of CUB; "
           "docs/compatibility.md lists those that it does.";
  if (contains(message, "must have a constant value") && error.before_caret().ends_with("]["))
    return "Only an array's first bound may be variable here. Use one dimension, or std::vector.";
  return is_about_stand_ins(error) ? "cubinet's stand-in headers may not provide this; "
                                     "docs/compatibility.md lists what they do."
                                   : "";
}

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

struct Located {
  Diagnostic diagnostic;
  const SourceFile* file = nullptr;
};

/// An error inside a header that is not the user's moves to the line of theirs that led to it.
Located locate(const LoggedError& error, const SourceTree& tree) {
  std::vector<Place> places{error.place};
  places.insert(places.end(), error.required_by.begin(), error.required_by.end());
  std::string message = error.message;
  if (contains(message, "__cubinet_long_double"))
    message = "cubinet does not support long double in host code";
  if (const auto symbol = between(message, "function '", "'")) {
    const std::string mangled(*symbol);
    message = replace_all(message, mangled, demangle(mangled).value_or(mangled));
  }
  for (const Place& place : places) {
    const SourceFile* file = tree.find(place.file);
    if (file == nullptr) continue;
    const int column = &place == places.data() ? original_column(error.shown_line, error.column,
                                                                 line_of(*file, place.line))
                                               : 0;
    return {{file->full_name(), place.line, column, message}, file};
  }
  return {{error.place.file, error.place.line, error.column, message}, nullptr};
}

std::string present(const Located& located, const SourceTree& tree) {
  const auto& [file, line, column, message] = located.diagnostic;
  if (file.empty()) return concat(tree.files()[0].name, ": error: ", message);
  std::string text =
      concat(file, ':', line, column > 0 ? concat(':', column) : "", ": error: ", message);
  if (located.file == nullptr) return text;
  const auto source = line_of(*located.file, line);
  text += concat("\n  ", source);
  if (column == 0) return text;
  text += "\n  ";
  for (const char c : source.substr(0, static_cast<std::size_t>(column - 1)))
    text += c == '\t' ? c : ' ';
  return text + '^';
}

}  // namespace

void report_failure(const std::string& log, const SourceTree& tree, const Toolchain& toolchain) {
  const auto errors = read_errors(log);
  if (errors.empty()) throw CompileError(concat("the compiler failed:\n", trim(log)), log);
  std::vector<Diagnostic> diagnostics;
  for (const auto& error : errors) diagnostics.push_back(locate(error, tree).diagnostic);

  const Located first = locate(errors.front(), tree);
  std::string message = present(first, tree);
  if (const auto header = errors.front().missing_header()) {
    const auto [kind, advice] = explain_missing_header(*header, first.file, tree, toolchain);
    message += '\n' + advice;
    if (kind == HeaderKind::cuda) throw ToolchainError(message);
    if (kind == HeaderKind::host) throw UnsupportedError(message, log, diagnostics);
    throw CompileError(message, log, diagnostics);
  }
  if (const auto remedy = remedy_for_limit(errors.front(), first.diagnostic.message);
      !remedy.empty()) {
    throw UnsupportedError(concat(message, '\n', remedy), log, diagnostics);
  }
  if (errors.size() > 1) message += concat("\nThe log has ", errors.size() - 1, " more.");
  throw CompileError(message, log, diagnostics);
}

}  // namespace cubinet::detail
