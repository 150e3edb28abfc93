// The file into which NVRTC precompiles a source's head (compile/source_head.hpp). It is an image
// of NVRTC's memory, so it serves only a worker whose addresses are the same.
#pragma once

#include <fstream>
#include <map>

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/file_lock.hpp"
#include "runtime/base/platform/process.hpp"
#include "runtime/nvrtc/job.hpp"
#include "runtime/worker/library.hpp"

namespace cubinet::detail {

/// Lives in the worker, for one compile. No trouble with the file fails that.
///
/// The file's name ends with the digest of its contents. Those are NVRTC's bytes, a null, and the
/// head's warnings, which a compile that uses the file would not give again.
class PrecompiledHead {
 public:
  PrecompiledHead(const WorkerLibrary& nvrtc, Job& job) : nvrtc_(nvrtc) {
    if (job.head.empty() || !has_fixed_addresses()) return;
    static const bool has_room = make_room(job);
    if (!has_room) return;
    const auto address = reinterpret_cast<std::uintptr_t>(nvrtc.address_of("nvrtcVersion"));
    const Path head = to_path(job.head);
    start_ = head.parent_path() / digest_of({to_text(head.filename()), concat(address)});
    for (const Path& file : list_folder(start_.parent_path(), to_text(start_.filename()) + '-')) {
      if (!is_sound(file)) continue;
      used_ = file;
      job.options.push_back("--use-pch=" + to_text(file));
      return;
    }
    std::error_code read_only;
    std::filesystem::create_directory(start_.parent_path(), read_only);
    // The other compiles of a tuner, meanwhile, go without.
    if (lock_.emplace(start_).try_acquire() != FileLock::Attempt::acquired) return;
    made_ = temporary_beside(start_);
    job.options.push_back("--create-pch=" + to_text(made_));
  }
  PrecompiledHead(const PrecompiledHead&) = delete;
  PrecompiledHead& operator=(const PrecompiledHead&) = delete;
  ~PrecompiledHead() { remove(made_); }

  /// Keeps what the compile has made, and gives the log that it would have had with no file.
  [[nodiscard]] std::string finish(void* program, std::string log) const {
    if (!made_.empty()) {
      const auto place = erase_line(log, "creating precompiled header");
      if (place && nvrtc_.call("nvrtcGetPCHCreateStatus", program) == 0)
        keep(log.substr(0, *place));
    } else if (!used_.empty() && erase_line(log, "using precompiled header")) {
      const std::string& warnings = sound_files().at(used_);
      // NVRTC makes this remark after its first warning.
      if (const auto remark = warnings.empty() ? std::nullopt : erase_line(log, "Remark: The warn"))
        log.erase(*remark, 1);
      log.insert(0, warnings);
    } else {
      remove(used_);  // the next compile makes it again
    }
    if (made_.empty() && used_.empty()) return log;
    while (erase_line(log, "precompiled header") || erase_line(log, "PCH heap")) {
    }
    return log;
  }

 private:
  /// NVRTC maps that memory at the first compile that asks for a head, even for one that is absent.
  /// After a compile that went without, it would lie elsewhere than in the other workers.
  [[nodiscard]] bool make_room(const Job& job) const {
    if (nvrtc_.call("nvrtcSetPCHHeapSize", std::size_t{1} << 30U) != 0) return false;
    const std::string absent = concat("--use-pch=", job.head, ".absent");
    const std::array<const char*, 2> options{absent.c_str(), "--no-cache"};
    const bool has_a_cache = std::ranges::count(job.options, options[1]) != 0;
    void* program = nullptr;
    nvrtc_.require("nvrtcCreateProgram", &program, "", "empty.cu", 0, nullptr, nullptr);
    std::ignore = nvrtc_.call("nvrtcCompileProgram", program, has_a_cache ? 2 : 1, options.data());
    return nvrtc_.call("nvrtcDestroyProgram", &program) == 0;
  }

  /// Those that this worker has checked, each with its warnings.
  static std::map<Path, std::string>& sound_files() {
    static std::map<Path, std::string> files;
    return files;
  }

  [[nodiscard]] Path name_for(const Path& file) const {
    return to_path(concat(to_text(start_), '-', digest_of_file(file).value_or(""), ".head"));
  }

  static std::string warnings_in(const Path& file) {
    std::string tail;
    for (std::uint64_t from = InputFile(file).size();
         from > 0 && tail.find('\0') == std::string::npos;) {
      const std::uint64_t size = std::min<std::uint64_t>(from, 64U << 10U);
      from -= size;
      tail.insert(0, read_file(file, from, size).value_or(""));
    }
    return tail.substr(tail.rfind('\0') + 1);
  }

  [[nodiscard]] bool is_sound(const Path& file) const {
    std::error_code read_only;
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(),
                                     read_only);
    if (sound_files().contains(file)) return true;
    if (name_for(file) != file) {
      remove(file);
      return false;
    }
    sound_files()[file] = warnings_in(file);
    return true;
  }

  void keep(const std::string& warnings) const {
    if (!(std::ofstream(made_, std::ios::app | std::ios::binary) << '\0' << warnings << std::flush))
      return;
    const Path file = name_for(made_);
    std::error_code failure;
    std::filesystem::rename(made_, file, failure);
    if (!failure) sound_files()[file] = warnings;
  }

  /// The first that has this text. Gives where it was.
  static std::optional<std::size_t> erase_line(std::string& log, std::string_view text) {
    const std::size_t found = log.find(text);
    if (found == std::string::npos) return std::nullopt;
    const std::size_t start = log.rfind('\n', found) + 1;
    log.erase(start, std::min(log.find('\n', found), log.size()) + 1 - start);
    return start;
  }

  static void remove(const Path& file) {
    std::error_code ignored;
    if (!file.empty()) std::filesystem::remove(file, ignored);
  }

  const WorkerLibrary& nvrtc_;
  Path start_;  ///< of the file's path
  Path used_;
  Path made_;
  std::optional<FileLock> lock_;
};

}  // namespace cubinet::detail
