// Taking and releasing the GIL, also on a daemon thread while Python exits.
//
// Python ends such a thread by unwinding its stack, which aborts the process at the first C++ frame
// that may not throw. So the thread is left asleep instead, as Python 3.14 does by itself.
#pragma once

#include <nanobind/nanobind.h>
#include <utility>

namespace cubinet::python {

namespace nb = nanobind;

/// Call it once, at the import.
void watch_for_exit();

/// Never returns if Python is exiting on another thread.
void stop_if_left_behind();

/// Put one around Python code, any of which may give up the GIL and ask for it again.
struct StopsAtExit {
  StopsAtExit() = default;
  StopsAtExit(const StopsAtExit&) = delete;
  StopsAtExit& operator=(const StopsAtExit&) = delete;
  ~StopsAtExit() { stop_if_left_behind(); }
};
inline constexpr nb::call_guard<StopsAtExit> stops_at_exit;

/// A Python object whose calls have that around them, before any of the caller's temporaries.
class Callback : public nb::object {
 public:
  explicit Callback(nb::object target) : nb::object(std::move(target)) {}

  template <class... Arguments>
  nb::object operator()(Arguments&&... arguments) const {
    const StopsAtExit stops;
    return nb::object::operator()(std::forward<Arguments>(arguments)...);
  }
};

/// Any other is an extension's own, for which the GIL's holder may be waiting.
inline bool is_pythons_thread() { return PyGILState_GetThisThreadState() != nullptr; }

/// As `PyEval_RestoreThread` and `PyGILState_Ensure`.
void retake_gil(PyThreadState* released);
PyGILState_STATE ensure_gil();

class GilReleased {
 public:
  GilReleased() : state_(PyEval_SaveThread()) {}
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased();

 private:
  PyThreadState* state_;
};

class GilHeld {
 public:
  GilHeld();
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld();

 private:
  PyGILState_STATE state_;
};

}  // namespace cubinet::python
