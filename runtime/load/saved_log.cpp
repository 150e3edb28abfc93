#include "runtime/load/saved_log.hpp"

#include <map>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/load/variables.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t logs_kept = 50;
constexpr std::string_view log_prefix = "failure-";

void remove_old_logs(const Path& folder) {
  std::error_code ignored;
  std::multimap<std::filesystem::file_time_type, Path> logs;
  for (const Path& log : list_folder(folder, log_prefix))
    logs.emplace(std::filesystem::last_write_time(log, ignored), log);
  for (; logs.size() > logs_kept; logs.erase(logs.begin()))
    std::filesystem::remove(logs.begin()->second, ignored);
}

}  // namespace

std::string message_with_saved_log(const CompileError& error) try {
  const auto& diagnostics = error.diagnostics;
  const bool is_one_header =
      diagnostics.size() == 1 && (LoggedError{{}, diagnostics[0].message}.missing_header() ||
                                  contains(diagnostics[0].message, "' file not found"));
  std::string text;
  for (const auto& [file, line, column, message] : diagnostics)
    text += concat(file, ':', line, ": error: ", message, '\n');
  if (!error.log.empty()) text += "\nThe compiler's output:\n" + error.log;
  std::string why_not;
  const auto store = store_setting({}, why_not);
  if (is_one_header || text.empty() || !store) return error.what();

  const Path folder = store->root() / "logs";
  const Path file = folder / concat(log_prefix, digest(text).substr(0, 12), ".log");
  store->create_folder(folder);
  write_by_rename(file, text);
  remove_old_logs(folder);
  return concat(error.what(), "\nThe full log is in ", to_text(file));
} catch (const std::runtime_error&) {
  return error.what();
}

}  // namespace cubinet::detail
