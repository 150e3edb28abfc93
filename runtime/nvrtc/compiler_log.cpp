#include "runtime/nvrtc/compiler_log.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// `file(line): error: text`, `file(line): catastrophic error: text` or `tool error : text`.
std::optional<LoggedError> read_heading(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;
  for (const std::string_view severity :
       {"): error", "): catastrophic error", "): internal error", "): Error"}) {
    const auto close = line.find(severity);
    const auto open = line.rfind('(', close);
    const auto colon = line.find(": ", close + severity.size());
    if (close == std::string_view::npos || open == std::string_view::npos ||
        colon == std::string_view::npos)
      continue;
    const Place place{std::string(line.substr(0, open)),
                      leading_number(line.substr(open + 1)).value_or(0)};
    return LoggedError{place, std::string(line.substr(colon + 2))};
  }
  if (contains(line, "): warning") || contains(line, "aborted due to errors")) return std::nullopt;
  for (const std::string_view severity : {"error   : ", "fatal   : ", "error: ", "Error: "}) {
    if (const auto text = between(line, severity, "\n")) return LoggedError{{}, std::string(*text)};
  }
  return std::nullopt;
}

/// `... at line 3 of file`. The file is left out where it is the error's own.
void read_context(std::string_view line, LoggedError& error) {
  constexpr std::string_view marker = " at line ";
  const auto at = line.rfind(marker);
  if (at == std::string_view::npos || !line.starts_with(' ')) return;
  const auto rest = line.substr(at + marker.size());
  error.required_by.push_back({std::string(between(rest, " of ", "\n").value_or(error.place.file)),
                               leading_number(rest).value_or(0)});
}

}  // namespace

std::optional<std::string> LoggedError::missing_header() const {
  for (const std::string_view start :
       {"cannot open source file \"", "could not open source file \""}) {
    if (message.starts_with(start) && message.rfind('"') >= start.size()) {
      return message.substr(start.size(), message.rfind('"') - start.size());
    }
  }
  return std::nullopt;
}

std::vector<LoggedError> read_errors(std::string_view log) {
  constexpr std::size_t indent = 2;
  std::vector<LoggedError> errors;
  const auto lines = split(log, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    auto error = read_heading(lines[i]);
    if (!error) continue;
    // More of the message follows, then the source line and a caret, and then notes and context.
    const auto continues = [](auto line) {
      return line.starts_with("  ") || contains(line, "): note #");
    };
    for (; i + 1 < lines.size() && continues(lines[i + 1]); ++i) {
      const auto line = lines[i + 1];
      if (error->column == 0 && i + 2 < lines.size() && trim(lines[i + 2]) == "^" &&
          lines[i + 2].starts_with("  ")) {
        error->shown_line = line.substr(indent);
        error->column = static_cast<int>(lines[i + 2].find('^') + 1 - indent);
        ++i;
      } else if (error->column != 0) {
        read_context(line, *error);
      } else {
        error->message += concat("\n    ", trim(line));
      }
    }
    errors.push_back(std::move(*error));
  }
  return errors;
}

std::vector<LoggedWarning> read_warnings(std::string_view log) {
  constexpr std::string_view severity = "): warning";
  std::vector<LoggedWarning> warnings;
  for (const auto line : split(log, '\n')) {
    const auto close = line.find(severity);
    const auto open = line.rfind('(', close);
    if (line.starts_with("ptxas") && contains(line, "warning")) {
      warnings.push_back({{}, 0, std::string(between(line, ": ", "\n").value_or(line))});
    } else if (close != std::string_view::npos && open != std::string_view::npos &&
               !line.starts_with(' ')) {
      const auto rest = line.substr(close + severity.size());
      warnings.push_back(
          {{std::string(line.substr(0, open)), leading_number(line.substr(open + 1)).value_or(0)},
           leading_number(between(rest, "#", "-").value_or("")).value_or(0),
           std::string(between(rest, ": ", "\n").value_or(""))});
    }
  }
  return warnings;
}

Resources read_resources(std::string_view log, std::string_view symbol) {
  const auto report = between(log, concat("entry function '", symbol, "'"), "entry function");
  Resources resources;
  for (const auto item : split(between(report.value_or(""), ": Used ", "\n").value_or(""), ',')) {
    const int amount = leading_number(trim(item)).value_or(0);
    if (item.ends_with(" registers")) resources.registers = amount;
    if (item.ends_with(" smem")) resources.shared_mem = amount;
  }
  const auto stores = between(report.value_or(""), "stack frame, ", " bytes spill stores");
  resources.spill_bytes = leading_number(stores.value_or("")).value_or(0);
  return resources;
}

}  // namespace cubinet::detail
