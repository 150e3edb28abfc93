#include "runtime/base/blockers.hpp"

#include <set>
#include <span>
#include <tuple>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t most_blockers_shown = 30;

template <class Kind>
struct BlockedError : Kind, Blocked {
  BlockedError(Kind error, Blocked causes) : Kind(std::move(error)), Blocked(std::move(causes)) {}
};

std::string heading_of(const Diagnostic& diagnostic) {
  const auto& [file, line, column, message] = diagnostic;
  return concat(file, line > 0 ? concat(':', line) : "", column > 0 ? concat(':', column) : "",
                file.empty() ? "" : ": ", "error: ", message);
}

std::string list_blockers(std::span<const Blocker> blockers, bool is_mixed) {
  std::vector<std::string> lines;
  std::set<std::string_view> advised{""};
  for (const Blocker& each : blockers.first(std::min(blockers.size(), most_blockers_shown))) {
    lines.push_back(heading_of(each.diagnostic));
    if (!each.excerpt.empty()) lines.push_back(each.excerpt);
    if (advised.insert(each.advice).second) lines.push_back(each.advice);
    if (is_mixed && each.fault == Fault::cubinet) lines.emplace_back("This is a gap in cubinet.");
  }
  if (blockers.size() > most_blockers_shown)
    lines.push_back(concat("There are ", blockers.size() - most_blockers_shown, " more."));
  return join(lines, "\n");
}

}  // namespace

void report_blockers(const std::vector<Blocker>& blockers, std::string log) {
  Blocked causes;
  std::set<std::tuple<std::string_view, int, std::string_view>> seen;
  std::set<Fault> faults;
  std::vector<Diagnostic> diagnostics;
  for (const Blocker& each : blockers) {
    const Diagnostic& diagnostic = each.diagnostic;
    if (!seen.emplace(diagnostic.file, diagnostic.line, diagnostic.message).second) continue;
    causes.blockers.push_back(each);
    diagnostics.push_back(diagnostic);
    faults.insert(each.fault);
  }
  causes.whole_log = log;
  const std::string text = list_blockers(causes.blockers, faults.size() > 1);
  if (faults.contains(Fault::user))
    throw BlockedError(CompileError(text, std::move(log), diagnostics), std::move(causes));
  if (faults.contains(Fault::toolchain))
    throw BlockedError(ToolchainError(text), std::move(causes));
  const std::string verdict = diagnostics.size() > 1
                                  ? "\nThese are gaps in cubinet, not mistakes in the source."
                                  : "\nThis is a gap in cubinet, not a mistake in the source.";
  throw BlockedError(UnsupportedError(text + verdict, std::move(log), diagnostics),
                     std::move(causes));
}

}  // namespace cubinet::detail
