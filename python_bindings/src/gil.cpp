#include "python_bindings/src/gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace cubinet::python {
namespace {

std::atomic<std::thread::id> exiting_thread;

/// It has a frame of its own, since a destructor's would not be unwound.
template <class Take>
NB_NOINLINE auto take_gil(Take take) {
  stop_if_left_behind();
  const StopsAtExit stops;
  return take();
}

}  // namespace

void watch_for_exit() {
  const auto note_thread = [] { exiting_thread = std::this_thread::get_id(); };
  note_thread();
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(note_thread));
}

void stop_if_left_behind() {
  while (Py_IsInitialized() == 0 && std::this_thread::get_id() != exiting_thread) [[unlikely]]
    std::this_thread::sleep_for(std::chrono::hours(1));
}

void retake_gil(PyThreadState* released) {
  take_gil([released] { PyEval_RestoreThread(released); });
}

PyGILState_STATE ensure_gil() { return take_gil(PyGILState_Ensure); }

GilReleased::~GilReleased() { retake_gil(state_); }

GilHeld::GilHeld() : state_(ensure_gil()) {}

GilHeld::~GilHeld() {
  stop_if_left_behind();
  PyGILState_Release(state_);
}

}  // namespace cubinet::python
