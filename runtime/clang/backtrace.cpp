#include "runtime/clang/backtrace.hpp"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::string describe_frames(const std::string& library, std::span<const std::string> offsets) {
  llvm::symbolize::LLVMSymbolizer::Options options;
  options.PathStyle = llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath;
  options.RelativeAddresses = true;
  llvm::symbolize::LLVMSymbolizer symbolizer(options);
  std::string text;
  for (const std::string& offset : offsets) {
    const auto frames = llvm::expectedToOptional(symbolizer.symbolizeInlinedCode(
        library, {leading_number<std::uint64_t>(offset, 16).value_or(0)}));
    for (unsigned i = 0; frames && i < frames->getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& frame = frames->getFrame(i);
      if (frame.FileName == llvm::DILineInfo::BadString || frame.FileName.starts_with('/'))
        continue;
      text += concat("  in ", frame.FunctionName, " at ", frame.FileName, ':', frame.Line, '\n');
    }
  }
  return text;
}

}  // namespace cubinet::detail
