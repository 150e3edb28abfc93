// `#pragma push_macro` and `#pragma pop_macro`, which NVRTC ignores.
#pragma once

#include <map>
#include <string>

namespace cubinet::detail {

/// Replaces those pragmas, and each `#define` and `#undef` of a macro that they name, by includes
/// of new headers which remember what definition is in force. No line moves.
///
/// A definition that is not among `headers` cannot be brought back once it is gone. The macro then
/// becomes `__cubinet_lost_macro`, which nothing declares.
void emulate_macro_stacks(std::map<std::string, std::string>& headers);

}  // namespace cubinet::detail
