// Tells a call that only the stand-ins refuse from one that the real library would refuse too.
#pragma once

#include "runtime/diagnosis/real_headers.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {

/// Whether the error is about a call, a conversion or an operator, and the real library seems to
/// have an overload for it where `stand_ins` have none. It goes by the number of arguments and the
/// names of their types.
bool lacks_an_overload(const LoggedError& error, RealHeaders& real, const DeclaredNames& stand_ins,
                       const DeclaredNames& users);

/// The same, by the number alone.
bool lacks_an_overload(const ClangError& error, RealHeaders& real, const DeclaredNames& stand_ins);

}  // namespace cubinet::detail
