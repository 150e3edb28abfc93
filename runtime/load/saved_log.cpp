#include "runtime/load/saved_log.hpp"

#include <map>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/load/variables.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

/// Returns its path, or nothing if there is no store. Throws `std::system_error`.
std::string save_text(const char* kind, std::string_view prefix, std::string_view suffix,
                      std::string_view text) {
  constexpr std::size_t most_kept = 50;
  std::string why_not;
  const auto store = store_setting({}, why_not);
  if (!store) return {};
  const Path folder = store->root() / kind;
  const Path file = folder / concat(prefix, digest(text).substr(0, 12), suffix);
  store->create_folder(folder);
  write_by_rename(file, text);
  std::error_code ignored;
  std::multimap<std::filesystem::file_time_type, Path> all;
  for (const Path& each : list_folder(folder, prefix))
    all.emplace(std::filesystem::last_write_time(each, ignored), each);
  for (; all.size() > most_kept; all.erase(all.begin()))
    std::filesystem::remove(all.begin()->second, ignored);
  return to_text(file);
}

}  // namespace

std::string saved_source(std::string_view text) try {
  return save_text("sources", "inline-", ".cu", text);
} catch (const std::runtime_error&) {
  return {};
}

std::string message_with_saved_log(const CompileError& error) try {
  const auto& diagnostics = error.diagnostics;
  const bool is_one_header =
      diagnostics.size() == 1 && (LoggedError{{}, diagnostics[0].message}.missing_header() ||
                                  contains(diagnostics[0].message, "' file not found"));
  std::string text;
  for (const auto& [file, line, column, message] : diagnostics)
    text += concat(file, ':', line, ": error: ", message, '\n');
  if (!error.log.empty()) text += "\nThe compiler's output:\n" + error.log;
  const std::string file =
      is_one_header || text.empty() ? "" : save_text("logs", "failure-", ".log", text);
  return concat(error.what(), file.empty() ? "" : "\nThe full log is in ", file);
} catch (const std::runtime_error&) {
  return error.what();
}

}  // namespace cubinet::detail
