#include "runtime/host/invocation.hpp"

namespace cubinet::detail::glue {
namespace {

std::optional<Native> find_native(const ptx::Function& declaration, const FindNative& embedder) {
  static const NativeTable& ours = *new NativeTable([] {
    NativeTable all;
    for (const auto part : {c_library_natives, math_natives, cuda_launch_natives,
                            cuda_memory_natives, cuda_runtime_natives, cuda_stream_natives})
      all.merge(part());
    return all;
  }());
  // stand_ins/glue.h makes each `try` call this, so that only one that can be reached is refused.
  if (declaration.name == "cubinet_try") throw ptx::Unreadable("try and catch");
  if (const auto found = ours.find(declaration.name); found != ours.end()) return found->second;
  if (const auto found = embedder(declaration)) return found;
  return find_cublas_native(declaration);
}

}  // namespace

int& Invocation::last_error() {
  thread_local int status = 0;
  return status;
}

Extension::Extension(std::shared_ptr<Engine> shared_engine, ExtensionCode code, FindNative embedder)
    : engine(std::move(shared_engine)),
      modules(std::move(code.modules)),
      per_thread_files(std::move(code.per_thread_files)),
      unlinked_variables(std::move(code.unlinked_variables)),
      cuda_release(code.cuda_release),
      program(
          std::move(code.objects),
          [embedder = std::move(embedder)](const ptx::Function& declaration) {
            return find_native(declaration, embedder);
          },
          code.link_record.decoding(), code.link_record.is_wanted()) {
  code.link_record.write(program.quickest_decoding());
}

}  // namespace cubinet::detail::glue
