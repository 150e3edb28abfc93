// Words that g++ and nvcc know, and NVRTC does not.
#pragma once

#include "runtime/rewrite/edits.hpp"

namespace cubinet::detail {

/// A `throw` becomes a trap (stand_ins/throw.h), so no handler is needed.
void remove_exceptions(Tokens tokens, Edits& edits);

/// NVRTC has no `__COUNTER__`. Its place is taken by a word that differs from line to line, which
/// serves to make a name. A test of whether it is defined stays false.
void replace_counter(Tokens tokens, Edits& edits);

/// `asm(".symver ...")` chooses among the versions of a library's function, for a linker.
void drop_symbol_versions(Tokens tokens, Edits& edits);

/// `#define UNROLL #pragma unroll` works under nvcc, which preprocesses twice.
void respell_pragma_macros(Tokens tokens, Edits& edits);

}  // namespace cubinet::detail
