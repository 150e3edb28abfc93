// On Windows, host code is interpreted, so nothing calls these.
#include <system_error>

#include "runtime/base/platform/crash_report.hpp"
#include "runtime/base/platform/memory_file.hpp"

namespace cubinet::detail {

MemoryFile::MemoryFile(const std::string& label, std::string_view) {
  throw std::system_error(std::make_error_code(std::errc::not_supported), label);
}

void report_crashes_in(const void*, const std::string&, const Path&) {}
void reserve_a_stack_for_crashes() {}

}  // namespace cubinet::detail
