// Device code has Itanium names on every system, and MSVC's library cannot read those.
#include "runtime/base/platform/libraries.hpp"

#ifdef CUBINET_LLVM_DEMANGLER
#include <llvm/Demangle/Demangle.h>
#else
#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#endif

namespace cubinet::detail {

std::optional<std::string> demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return std::nullopt;
#ifdef CUBINET_LLVM_DEMANGLER
  std::string text = llvm::demangle(symbol);
  if (text == symbol) return std::nullopt;
  return text;
#else
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!text) return std::nullopt;
  return text.get();
#endif
}

}  // namespace cubinet::detail
