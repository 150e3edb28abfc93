#include "runtime/base/platform/bad_access.hpp"

#include <atomic>

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {
namespace {

std::atomic<void (*)()> bad_access_report = nullptr;

LONG CALLBACK on_exception(EXCEPTION_POINTERS* details) {
  if (details->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION)
    bad_access_report.load()();
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

void call_before_a_bad_access_ends_the_process(void (*report)()) {
  if (void (*none)() = nullptr; bad_access_report.compare_exchange_strong(none, report))
    ::AddVectoredExceptionHandler(0, on_exception);
}

}  // namespace cubinet::detail
