// The compiler's warnings about a kernel's source. An extension's are not shown: its host code is
// read as device code, which brings many that nvcc would not give.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// Turns on those that the prelude suppresses. `expression` names the kernel, or is empty.
void ask_for_warnings(const Unit& unit, std::string_view expression, Pass& pass);

/// Stores those in the sections' log that are about the user's files.
void keep_warnings(const Unit& unit, Sections& sections);

struct Warning {
  Diagnostic diagnostic;
  /// The source has redefined a macro that its load gives it.
  bool is_redefinition = false;
};

/// Those that were stored, but for the ones that the unit's flags suppress.
std::vector<Warning> warnings_in(const Unit& unit, const Sections& sections);

}  // namespace cubinet::detail
