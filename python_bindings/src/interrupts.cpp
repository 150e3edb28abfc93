#include "python_bindings/src/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <set>

namespace cubinet::python {
namespace {

std::atomic<bool> was_pressed = false;
thread_local int waits = 0;
// The GIL guards these.
std::set<unsigned long> listeners;
PyOS_sighandler_t pythons_handler = nullptr;

void listen() {
  if (listeners.empty()) pythons_handler = PyOS_setsig(SIGINT, [](int) { was_pressed = true; });
  listeners.insert(PyThread_get_thread_ident());
}

}  // namespace

Waiting::Waiting() { ++waits; }

Waiting::~Waiting() {
  --waits;
  unlocked_.reset();
  if (listeners.erase(PyThread_get_thread_ident()) == 0 || !listeners.empty()) return;
  PyOS_setsig(SIGINT, pythons_handler);
  if (was_pressed.exchange(false)) PyErr_SetInterrupt();  // it came after the last poll
}

void poll_for_interrupts() {
  if (!is_pythons_thread()) return;
  const GilHeld gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (!listeners.contains(PyThread_get_thread_ident())) {
    const Callback is_for_main = package_attribute("_core.frameworks", "runs_backward_for_main");
    if (waits > 0 && nb::cast<bool>(is_for_main())) listen();
  } else if (was_pressed.exchange(false)) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw nb::python_error();
  }
}

}  // namespace cubinet::python
