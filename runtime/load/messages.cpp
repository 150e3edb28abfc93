#include "runtime/load/messages.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/kernels/warnings.hpp"

namespace cubinet::detail {

void tell_messages(const LoadContext& context, const Unit& unit, const Built& built, bool warns) {
  constexpr std::size_t most = 10;
  const Sections& sections = built.entry.sections;
  const std::string_view log = sections.contains("log") ? sections.at("log") : std::string_view();
  std::vector<Blocker> errors;
  std::size_t told = 0;
  for (const auto& [diagnostic, is_redefinition, is_an_error] : warnings_in(unit, sections)) {
    const auto& [file, line, column, message] = diagnostic;
    if (is_an_error) {
      errors.push_back({diagnostic, Fault::user, "-Werror makes a warning an error."});
    } else if (is_redefinition || (warns && !built.from_cache && told++ < most)) {
      context.warn(concat(file, line != 0 ? concat(':', line) : "", ": ", message, '.'));
    }
  }
  if (!errors.empty()) report_blockers(errors, std::string(log));
  if (told > most) context.warn(concat("the compiler's log has ", told - most, " more warnings."));
  if (const auto report = log.find("ptxas info");
      unit.flags.messages.reports_resources && report != std::string::npos)
    print_error(log.substr(report));
}

void tell_messages(const LoadContext& context, const Plan& plan, const Products& products) {
  for (std::size_t i = 0; i < plan.files.size(); ++i) {
    const Products::File& file = products.files[i];
    if (file.host) tell_messages(context, *plan.files[i].unit, *file.host, true);
    // Several groups may have read the same function.
    std::set<std::string> told;
    LoadContext once = context;
    once.warn = [&](const std::string& warning) {
      if (told.insert(warning).second) context.warn(warning);
    };
    for (const Built& each : file.device) tell_messages(once, *plan.files[i].unit, each, true);
  }
}

}  // namespace cubinet::detail
