// What NVRTC would silently give another meaning than a host compiler. Each becomes a name that
// nothing declares, and that the reader of the log knows.
#pragma once

#include "runtime/source/edits.hpp"
#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {

/// NVRTC would compute it as `double`.
void refuse_long_double(Tokens tokens, const MacroIndex& macros, Edits& edits);

/// NVRTC would copy it into the PTX.
void refuse_host_assembly(Tokens tokens, Edits& edits);

/// NVRTC has no `__COUNTER__`. Its place is taken by a word that differs from line to line, which
/// serves to make a name. A test of whether it is defined stays false.
void replace_counter(Tokens tokens, Edits& edits);

/// `asm(".symver ...")` chooses among the versions of a library's function, for a linker.
void drop_symbol_versions(Tokens tokens, Edits& edits);

/// `#define UNROLL #pragma unroll` works under nvcc, which preprocesses twice.
void respell_pragma_macros(Tokens tokens, Edits& edits);

}  // namespace cubinet::detail
