// ELF's structs and constants, which the C library and LLVM have under the same names.
#pragma once

#ifdef _WIN32
#include <llvm/BinaryFormat/ELF.h>

namespace cubinet::detail::cubin {
using namespace llvm::ELF;
}
#else
#include <elf.h>
#endif
