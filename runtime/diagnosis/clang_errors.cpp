#include "runtime/diagnosis/clang_errors.hpp"

#include "runtime/base/text.hpp"
#include "runtime/diagnosis/diagnostics.hpp"
#include "runtime/diagnosis/missing_header.hpp"
#include "runtime/diagnosis/verdicts.hpp"

namespace cubinet::detail {
namespace {

struct Placed {
  Blocker blocker;
  const SourceFile* file = nullptr;
  std::string_view line{};
};

Placed place_in_the_source(const ClangError& error, const SourceTree& tree) {
  std::string message = error.message;
  if (!error.header_place.empty()) message += "\n    in " + error.header_place;
  if (error.file < 0) return {{{tree.files()[0].full_name(), 0, 0, message}, Fault::user}};
  const SourceFile& file = tree.files()[static_cast<std::size_t>(error.file)];
  const std::string_view before = file.text.substr(0, error.offset);
  const std::size_t start = before.rfind('\n') + 1;
  const std::string_view line = file.text.substr(start, file.text.find('\n', start) - start);
  const int column = static_cast<int>(error.offset - start) + 1;
  const int number = static_cast<int>(std::ranges::count(before, '\n')) + 1;
  return {{{file.full_name(), number, column, message}, Fault::user, {}, excerpt_of(line, column)},
          &file,
          line};
}

}  // namespace

void report_clang_errors(const std::vector<ClangError>& errors, const std::string& log,
                         const SourceTree& tree, const Flags& flags, const Toolchain& toolchain) {
  if (errors.empty()) throw CompileError(concat("the compiler failed:\n", trim(log)), log);
  std::optional<Judge> judge;
  if (!flags.installed) judge.emplace(tree, toolchain);
  std::vector<Blocker> blockers;
  bool follows_a_gap = false;
  const auto is_a_missing_header = [](const ClangError& error) {
    return !error.missing_header.empty();
  };
  const bool lacks_a_header = std::ranges::any_of(errors, is_a_missing_header);
  for (const ClangError& error : errors) {
    if (lacks_a_header && !is_a_missing_header(error)) continue;
    // Clang says only once what was being instantiated.
    if (error.file < 0 && !error.header_place.empty() && !blockers.empty()) continue;
    auto [blocker, file, line] = place_in_the_source(error, tree);
    Verdict verdict;
    if (!error.missing_header.empty()) {
      std::tie(blocker.fault, blocker.advice) = explain_missing_header(
          error.missing_header, error.header_place.empty() ? file : nullptr, tree, toolchain);
      if (flags.installed && contains(error.missing_header, "Python.h")) {
        blocker.fault = Fault::toolchain;
        blocker.advice = flags.installed->advice_on_python_headers();
      }
      blocker.is_certain = blocker.fault != Fault::cubinet;
      verdict.kind = Verdict::Kind::typo;
    } else if (error.is_stricter_than_nvcc) {
      verdict.kind = Verdict::Kind::gap;
      verdict.advice =
          "nvcc takes this, but Clang does not. Write it another way. If it is in a kernel, you "
          "may instead give that only arguments whose types have names.";
    } else if (judge) {
      verdict = judge->judge(error, line);
    }
    if (verdict.kind == Verdict::Kind::gap) {
      blocker.fault = Fault::cubinet;
      blocker.advice = std::move(verdict.advice);
    }
    // After a name that it does not know, the compiler reports valid code too.
    if (!follows_a_gap || verdict.kind != Verdict::Kind::unclear)
      blockers.push_back(std::move(blocker));
    follows_a_gap |= verdict.kind == Verdict::Kind::gap;
  }
  report_blockers(blockers, log);
}

}  // namespace cubinet::detail
