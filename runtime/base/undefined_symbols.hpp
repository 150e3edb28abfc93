// Whose fault it is that nothing defines a symbol.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/blockers.hpp"

namespace cubinet::detail {

/// With no position.
Blocker explain_undefined(std::string_view symbol);

}  // namespace cubinet::detail
