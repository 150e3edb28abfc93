// LLD and `InitializeAllTargets` name every back end that LLVM was built with. These empty
// functions keep all but the two that we use out of the program.
#include <llvm/Plugins/PassPlugin.h>

// NOLINTBEGIN(readability-identifier-naming)

// The build writes `each(Name)` for each.
#define each(name)                                      \
  extern "C" void LLVMInitialize##name##TargetInfo() {} \
  extern "C" void LLVMInitialize##name##Target() {}     \
  extern "C" void LLVMInitialize##name##TargetMC() {}   \
  extern "C" void LLVMInitialize##name##AsmPrinter() {} \
  extern "C" void LLVMInitialize##name##AsmParser() {}
#include "other_targets.inc"
#undef each

/// A distribution's LLVM may name this optimiser too.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "", "", [](llvm::PassBuilder&) {}};
}

// NOLINTEND(readability-identifier-naming)
