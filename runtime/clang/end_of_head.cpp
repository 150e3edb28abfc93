#include "runtime/clang/end_of_head.hpp"

#include "runtime/base/platform/process.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {

void EndOfHead::HandlePragma(clang::Preprocessor&, clang::PragmaIntroducer, clang::Token&) {
  const std::string request = serve_from_here(workers_idle_limit);
  const std::string text =
      request.empty() ? job_.headers.at(root_file) : decode_job(request).headers.at(root_file);
  const auto own = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  own->addFile(concat(job_folder, root_file), 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  files_.pushOverlay(own);
}

}  // namespace cubinet::detail
