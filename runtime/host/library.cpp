#include "runtime/host/library.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/library_names.hpp"
#include "runtime/base/platform/crash_report.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/library_calls.hpp"
#include "runtime/host/visit.hpp"

namespace cubinet::detail::host {
namespace {

void bind_import(cubinet_abi::Import& import) {
  const std::string_view name = without_stream_suffix(import.name);
  static const NativeTable& natives = *new NativeTable([] {
    NativeTable all;
    for (const auto part : {cuda_graph_natives, cuda_launch_natives, cuda_memory_natives,
                            cuda_runtime_natives, cuda_stream_natives, embedder_natives})
      all.merge(part());
    return all;
  }());
  if (const auto found = natives.find(name); found != natives.end()) {
    import.function = found->second();
  } else if (is_an_operator(name)) {
    import.function = reinterpret_cast<void*>(call_operator);
  } else if (name.starts_with("cubinet_") || is_answered(name)) {
    throw UnsupportedError(concat("cubinet has no function ", name));
  } else {
    import.function = reinterpret_cast<void*>(begin_library_call);
    import.end_call = end_library_call;
  }
}

template <class Item>
const Item* item_at(const std::unordered_map<const void*, Item>& items, const void* address) {
  const auto found = items.find(address);
  return found != items.end() ? &found->second : nullptr;
}

}  // namespace

void check_imports(const LibraryCode& code, Framework& framework) {
  std::vector<Blocker> blockers;
  for (const std::string& name : code.imports) {
    if (needs_a_registered_symbol(name)) {
      blockers.push_back({{{}, 0, 0, "cubinet does not support " + name},
                          Fault::cubinet,
                          "Use cudaGetSymbolAddress or cudaGetFuncBySymbol, or capture a stream."});
    }
    const std::string lack = is_an_operator(name) ? framework.what_it_lacks(name) : "";
    if (!lack.empty()) blockers.push_back({{{}, 0, 0, "cubinet cannot run " + lack}});
  }
  if (!blockers.empty()) report_blockers(blockers);
}

Library::Library(const LibraryCode& code, Extension& extension)
    : starts_threads(code.starts_threads) {
  check_imports(code, extension.framework);
  try {
    if (!code.openmp.empty()) openmp_ = open_openmp(code.openmp);
    const auto [library, its_file] = open_code(code.name, code.bytes);
    file = its_file;
    record_ = static_cast<const cubinet_abi::Library*>(library.find("cubinet_library"));
    report_crashes_in(record_, file, code.describer);
  } catch (const std::runtime_error& error) {
    throw ToolchainError(concat("cannot load the host code of ", code.name, ": ", error.what()));
  }

  std::multimap<std::int64_t, const void*> by_priority;
  for (const auto* record = record_->first_file; record != record_->end_of_files; ++record) {
    // The last record is that of our own support code.
    const auto source =
        std::min<std::size_t>(record - record_->first_file, extension.files.size() - 1);
    for (cubinet_abi::Import& import : record->imports) {
      import.context = &imports_.emplace_back(BoundImport{extension, import.name, source});
      bind_import(import);
    }
    for (const auto& [name, address, size] : record->kernels)
      kernels_.try_emplace(address, Kernel{name, source, kernels_.size()});
    for (const auto& [name, address, size] : record->variables)
      variables_.try_emplace(address, Variable{name, source, static_cast<std::size_t>(size)});
    for (const auto& [run, priority] : record->starts)
      by_priority.emplace(priority, reinterpret_cast<const void*>(run));
  }

  for (const auto& [priority, run] : by_priority) starts.push_back(run);
}

const Kernel* Library::kernel_at(const void* address) const { return item_at(kernels_, address); }

const Variable* Library::variable_at(const void* address) const {
  return item_at(variables_, address);
}

void Library::raise(const char* classes, const char* message,
                    const std::exception_ptr& original) const {
  record_->raise(classes, message, original);
  std::terminate();
}

void Library::follow_the_frameworks_threads() const {
  if (openmp_.frameworks_threads == nullptr) return;
  thread_local int last_seen = 0;
  if (const int wanted = openmp_.frameworks_threads(); std::exchange(last_seen, wanted) != wanted)
    openmp_.set_threads(wanted);
}

}  // namespace cubinet::detail::host
