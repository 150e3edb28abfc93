// The compilers' warnings about the user's files.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// With it, NVRTC gives those that the prelude suppresses.
inline constexpr const char* option_for_warnings = "-D__CUBINET_WARNS";

/// For a kernel's load, which hears of redefined macros too. `expression` names the kernel, or is
/// empty.
void ask_for_warnings(const Unit& unit, std::string_view expression, Pass& pass);

/// Stores those in the sections' log that are about the user's files. Of a unit that
/// `is_cut`, what seems unused may be used by what is gone.
void keep_warnings(const Unit& unit, Sections& sections, bool is_cut = false);

struct Warning {
  Diagnostic diagnostic;
  /// The source has redefined a macro that its load gives it.
  bool is_redefinition = false;
  bool is_an_error = false;  ///< by the flags
};

/// Those that were stored, but for the ones that the unit's flags suppress.
std::vector<Warning> warnings_in(const Unit& unit, const Sections& sections);

}  // namespace cubinet::detail
