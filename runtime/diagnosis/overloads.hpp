// Tells a call that only the stand-ins refuse from one that the real library would refuse too.
#pragma once

#include "runtime/diagnosis/real_headers.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {

/// Whether the error is about a call, a conversion or an operator, and the real library seems to
/// have an overload for it where `stand_ins` have none. It goes by the number of arguments and the
/// names of their types.
bool lacks_an_overload(const LoggedError& error, RealHeaders& real, const DeclaredNames& stand_ins,
                       const DeclaredNames& users);

}  // namespace cubinet::detail
