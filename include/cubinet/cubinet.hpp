// cubinet's C++ API. It needs neither Python nor CUDA headers. Every function is thread-safe.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cubinet/errors.hpp>
#include <cubinet/export.hpp>
#include <cubinet/launch.hpp>
#include <cubinet/signature.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cubinet {

namespace detail {
class Engine;
class LoadedKernel;
class LoadedModule;
}  // namespace detail

/// A file, or CUDA text. A string is a path if it is one line and ends in a source suffix.
struct CUBINET_EXPORT Source {
  Source(std::filesystem::path file) : path(std::move(file)) {}
  Source(std::string path_or_text);
  Source(const char* path_or_text) : Source(std::string(path_or_text)) {}

  std::filesystem::path path;  ///< empty for text
  std::string text;
};

struct Options {
  std::vector<std::string> template_args{};  ///< as C++, such as `float` or `64`
  std::map<std::string, std::string> defines{};
  std::vector<std::string> options{};  ///< nvcc's flags
  std::vector<std::filesystem::path> include_dirs{};
};

/// A member left empty is read from its `CUBINET_` variable at each load.
struct Settings {
  std::filesystem::path cache_dir{};
  std::filesystem::path nvrtc{};
  std::string arch{};
  std::optional<double> compile_timeout{};  ///< seconds; 3600 by default
  /// `site-packages` folders in which to look for NVRTC first.
  std::vector<std::filesystem::path> package_dirs{};
  /// Receives each warning. By default they go to standard error.
  std::function<void(const std::string&)> warn{};
  /// Called many times a second while a load waits. What it throws stops the load.
  std::function<void()> poll{};
};

struct Stats {
  std::uint64_t compiles = 0;  ///< loads that ran the compiler
  std::uint64_t hits = 0;      ///< loads served by the cache
  // Of those, each counts for the farthest tier that it needed.
  std::uint64_t bundle_hits = 0;
  std::uint64_t store_hits = 0;
  std::uint64_t remote_hits = 0;
  double compile_seconds = 0;  ///< summed over the compiles that ran side by side
};

struct Binary {
  std::string cubin;
  std::string arch;
  std::vector<KernelInfo> kernels;
  std::string log;
  bool from_cache = false;
  std::string ptx{};  ///< empty for a cubin that was given, or that an earlier release made
};

class CUBINET_EXPORT Kernel {
 public:
  explicit Kernel(std::shared_ptr<detail::LoadedKernel> loaded) : loaded_(std::move(loaded)) {}

  /// Checks each argument against its parameter, and launches on the device that holds the arrays,
  /// or else on the current one.
  template <class... Arguments>
  void operator()(const Launch& shape, const Arguments&... arguments) const {
    launch(shape, std::array<Argument, sizeof...(Arguments)>{Argument(arguments)...});
  }
  void launch(const Launch& shape, std::span<const Argument> arguments) const;

  [[nodiscard]] const KernelInfo& info() const;
  /// How many such blocks one multiprocessor of the current device can hold at once.
  [[nodiscard]] int occupancy(Dim3 block, std::int64_t shared_mem = 0) const;

 private:
  std::shared_ptr<detail::LoadedKernel> loaded_;
};

class CUBINET_EXPORT Module {
 public:
  explicit Module(std::shared_ptr<detail::LoadedModule> loaded) : loaded_(std::move(loaded)) {}

  [[nodiscard]] Kernel operator[](const std::string& name) const;

  /// Copy a whole `__constant__` or `__device__` variable of the current device, in order on
  /// `stream`, and wait for the copy.
  void read(const std::string& variable, std::span<std::byte> into, void* stream = nullptr) const;
  void write(const std::string& variable, std::span<const std::byte> from,
             void* stream = nullptr) const;

 private:
  std::shared_ptr<detail::LoadedModule> loaded_;
};

/// Owns the toolchain, the compile workers and the counters. What it loads may outlive it.
class CUBINET_EXPORT Runtime {
 public:
  explicit Runtime(Settings settings = {});

  /// `name` may be empty if the source has one kernel.
  [[nodiscard]] Kernel load_kernel(const Source& source, const std::string& name = {},
                                   const Options& options = {}) const;
  [[nodiscard]] Module load_module(const Source& source, const Options& options = {}) const;
  /// Needs no GPU if a target is named. With no `name`, the result has every kernel.
  [[nodiscard]] Binary compile_kernel(const Source& source, const std::string& name = {},
                                      const Options& options = {},
                                      const std::string& arch = {}) const;
  [[nodiscard]] Stats stats() const;
  /// Later loads look in it too, after those of `CUBINET_BUNDLES`.
  void add_bundle(const std::filesystem::path& file) const;

 private:
  Settings settings_;
  std::shared_ptr<detail::Engine> engine_;
};

// The same, on a default Runtime.
CUBINET_EXPORT Kernel load_kernel(const Source& source, const std::string& name = {},
                                  const Options& options = {});
CUBINET_EXPORT Module load_module(const Source& source, const Options& options = {});
CUBINET_EXPORT Binary compile_kernel(const Source& source, const std::string& name = {},
                                     const Options& options = {}, const std::string& arch = {});
CUBINET_EXPORT Stats stats();
CUBINET_EXPORT void add_bundle(const std::filesystem::path& file);

}  // namespace cubinet
