#include "runtime/host/library.hpp"

#include <atomic>
#include <deque>

#include "runtime/base/blockers.hpp"
#include "runtime/base/digest.hpp"
#include "runtime/base/library_names.hpp"
#include "runtime/base/platform/crash_report.hpp"
#include "runtime/base/platform/memory_file.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/library_calls.hpp"
#include "runtime/host/visit.hpp"

namespace cubinet::detail::host {
namespace {

/// A debugger and a backtrace need the file. Only the latest stay open, since each takes one of the
/// process's few descriptors.
std::string hold_in_memory(const LibraryCode& code) {
  constexpr std::size_t most_open = 100;
  static std::mutex mutex;
  static auto& files = *new std::deque<MemoryFile>();
  const std::lock_guard lock(mutex);
  if (files.size() == most_open) files.pop_front();
  return files.emplace_back(code.name, code.bytes).path();
}

/// perf names functions from a file on disk, after the process has ended. It tells the programs
/// that it starts where it keeps such files.
std::optional<std::string> open_for_perf(const LibraryCode& code) try {
  const auto kept = environment("PERF_BUILDID_DIR");
  if (!kept) return std::nullopt;
  static std::atomic<unsigned> count = 0;  // so that a reload has variables of its own
  const Path file = to_path(*kept) / "cubinet" / concat(digest(code.bytes), '-', count++, ".so");
  create_private_folder(file.parent_path());
  if (others_can_write(file.parent_path())) return std::nullopt;
  write_by_rename(file, code.bytes);
  const SharedLibrary opened(file);  // throws if that disk allows no programs
  return to_text(file);
} catch (const std::runtime_error&) {
  return std::nullopt;  // a profile with no names is better than no load
}

SharedLibrary open_openmp(const Path& file) {
  static const SharedLibrary library = [&] {
    const SharedLibrary opened(file);
    // By default its threads would spin for 200 ms after each region, in the way of the
    // framework's.
    void (*set_defaults)(const char*) = nullptr;
    if (opened.bind(set_defaults, "kmp_set_defaults") && !environment("KMP_BLOCKTIME") &&
        !environment("OMP_WAIT_POLICY"))
      set_defaults("KMP_BLOCKTIME=1");
    return opened;
  }();
  return library;
}

void bind_import(cubinet_abi::Import& import) {
  const std::string name(without_stream_suffix(import.name));
  const NativeTable& natives = all_natives();
  if (name == "cubinet_change_lock") {
    import.function = reinterpret_cast<void*>(change_lock);
  } else if (name == "cubinet_restore_lock") {
    import.function = reinterpret_cast<void*>(restore_lock);
  } else if (const auto native = find_operator_native(name)) {
    import.function = native->direct();
  } else if (name.starts_with("cubinet_") || is_answered(name)) {
    const auto found =
        natives.contains(name) ? natives.find(name) : natives.find("cubinet_" + name);
    if (found == natives.end()) throw UnsupportedError("cubinet has no function " + name);
    import.function = found->second.direct();
  } else {
    import.function = reinterpret_cast<void*>(begin_library_call);
    import.end_call = end_library_call;
  }
}

}  // namespace

void check_imports(const LibraryCode& code, Framework& framework) {
  std::vector<Blocker> blockers;
  for (const std::string& name : code.imports) {
    if (needs_a_registered_symbol(name)) {
      blockers.push_back({{{}, 0, 0, "cubinet does not support " + name},
                          Fault::cubinet,
                          "To make a graph of your kernels, capture a stream."});
    }
    const std::string lack = find_operator_native(name) ? framework.what_it_lacks(name) : "";
    if (!lack.empty()) blockers.push_back({{{}, 0, 0, "cubinet cannot run " + lack}});
  }
  if (!blockers.empty()) report_blockers(blockers);
}

Library::Library(const LibraryCode& code, Extension& extension, vm::Program& program)
    : starts_threads(code.starts_threads) {
  check_imports(code, extension.framework);
  try {
    if (!code.openmp.empty()) {
      open_openmp(code.openmp).bind(set_threads_, "omp_set_num_threads");
      if (const auto torch = SharedLibrary::if_loaded("libtorch_cpu.so"))
        torch->bind(frameworks_threads_, "_ZN2at15get_num_threadsEv");
    }
    const auto on_disk = open_for_perf(code);
    const std::string path = on_disk ? *on_disk : hold_in_memory(code);
    record_ = static_cast<const cubinet_abi::Library*>(SharedLibrary(path).find("cubinet_library"));
    report_crashes_in(record_, path, code.describer);
  } catch (const std::runtime_error& error) {
    throw ToolchainError(concat("cannot load the host code of ", code.name, ": ", error.what(),
                                ".\nThe process needs /proc, and leave to run code from memory."));
  }

  std::multimap<std::int64_t, const void*> by_priority;
  for (const auto* record = record_->first_file; record != record_->end_of_files; ++record) {
    // The last record is that of our own support code.
    const auto file =
        std::min<std::size_t>(record - record_->first_file, extension.files.size() - 1);
    for (cubinet_abi::Import& import : record->imports) {
      BoundImport& bound = imports_.emplace_back(BoundImport{extension, {}});
      bound.function.name = import.name;
      bound.function.file = file;
      import.context = &bound;
      bind_import(import);
    }
    for (const auto& [name, address, size] : record->kernels) {
      program.kernels.try_emplace(address, std::make_unique<vm::Kernel>(
                                               vm::Kernel{name, file, program.kernels.size(), {}}));
    }
    for (const auto& [name, address, size] : record->variables)
      program.variables.push_back(
          {name, file, {static_cast<std::byte*>(address), static_cast<std::size_t>(size)}, {}});
    for (const auto& [run, priority] : record->starts)
      by_priority.emplace(priority, reinterpret_cast<const void*>(run));
  }

  for (const auto& [priority, run] : by_priority) starts.push_back(run);
}

void Library::raise(const char* classes, const char* message,
                    const std::exception_ptr& original) const {
  record_->raise(classes, message, original);
  std::terminate();
}

void Library::follow_the_frameworks_threads() const {
  if (frameworks_threads_ == nullptr) return;
  thread_local int last_seen = 0;
  if (const int wanted = frameworks_threads_(); std::exchange(last_seen, wanted) != wanted)
    set_threads_(wanted);
}

}  // namespace cubinet::detail::host
