#include "runtime/host/extension.hpp"

#include <utility>

#include "runtime/host/invocation.hpp"
#include "runtime/vm/linker.hpp"

namespace cubinet::detail::host {

const NativeTable& all_natives() {
  static const NativeTable& natives = *new NativeTable([] {
    NativeTable all;
    for (const auto part :
         {c_library_natives, math_natives, cuda_launch_natives, cuda_memory_natives,
          cuda_runtime_natives, cuda_stream_natives, embedder_natives, exception_natives,
          random_natives, text_natives, thread_natives})
      all.merge(part());
    return all;
  }());
  return natives;
}

vm::Program link(std::vector<ir::Module> modules, Framework* framework) {
  const NativeTable& natives = all_natives();
  const int release = framework != nullptr ? framework->cuda_release().value_or(0) : 0;
  const auto find = [&](const std::string& name, const ir::Function& declaration) -> vm::Import {
    if (const auto found = natives.find(name); found != natives.end()) return {found->second};
    if (const auto native = find_operator_native(name))
      return {*native, framework != nullptr ? framework->what_it_lacks(name) : ""};
    return name.starts_with("_Z") ? find_forwarded_import(name, declaration, release)
                                  : find_cublas_import(name, declaration, release);
  };
  return vm::link(std::move(modules), find);
}

Extension::Extension(ExtensionCode code, Framework& its_framework, Embedder& its_embedder)
    : framework(its_framework),
      embedder(its_embedder),
      device_side(std::move(code.device_side)),
      files(std::move(code.files)),
      cuda_release(code.cuda_release),
      program(code.library ? vm::Program() : host::link(std::move(code.modules), &its_framework)),
      library(code.library ? std::make_unique<Library>(*code.library, *this, program) : nullptr),
      loaded_kernels(program.kernels.size()),
      tensors(its_framework, !library) {
  program.is_machine_code = library != nullptr;
}

void Extension::collect() {
  // Tensors that die here may end the borrowing of memory, which the next round then frees.
  while (calls_running_ == 0 && !failed_calls.empty()) {
    const auto failed = std::exchange(failed_calls, {});
    const auto borrowed = framework.borrowed_addresses();
    std::vector<Heap::Bytes> roots{std::as_bytes(std::span(borrowed))};
    for (const auto& variable : program.variables) roots.emplace_back(variable.bytes);
    tensors.recount([&](const auto& visit) { heap.collect(failed, std::move(roots), visit); });
    if (framework.borrowed_addresses().size() < borrowed.size())
      failed_calls.insert(failed_calls.end(), failed.begin(), failed.end());
  }
}

}  // namespace cubinet::detail::host
