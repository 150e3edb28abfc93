// Reads nvcc's flags. docs/kernels.md describes the table in flags.cpp.
#pragma once

#include <cubinet/cubinet.hpp>
#include <map>
#include <string>
#include <vector>

#include "runtime/nvrtc/host_flags.hpp"
#include "runtime/nvrtc/installed.hpp"
#include "runtime/nvrtc/listed_targets.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// These change what a load says, and not its code.
struct MessageFlags {
  bool are_off = false;
  bool are_errors = false;
  bool are_off_for_the_host = false;
  bool are_errors_for_the_host = false;
  bool reports_resources = false;
  std::set<int> suppressed;
};

struct Flags {
  std::map<std::string, std::string> passed;  ///< NVRTC's option to its value, if it has one
  std::vector<std::string> ptxas;
  int standard = 17;
  bool relocatable = false;        ///< device code is linked across files
  bool per_thread_stream = false;  ///< what stream 0 means
  SourceTree::Search search;
  std::size_t quote_folders = 0;   ///< the first of `search.folders`, from `-iquote`
  std::size_t system_folders = 0;  ///< the last of them, from `-isystem`
  Switches switches;
  Fields host_options;  ///< those for the optimiser and the processor, in their order
  ListedTargets targets;
  MessageFlags messages;
  std::string late_definitions;                ///< from `-Wp,`, which g++ reads after all others
  std::vector<std::string> unknown;            ///< each once
  std::shared_ptr<const Installed> installed;  ///< null if host code has the stand-ins

  [[nodiscard]] bool is_strict() const { return installed && installed->is_strict; }
  /// Equal for any two spellings of the same flags.
  [[nodiscard]] std::vector<std::string> nvrtc_options() const;
  /// What else changes a compile's result. It is empty for most loads.
  [[nodiscard]] Fields dialect() const;
  /// Each one that the flags leave defined, and its value.
  [[nodiscard]] std::map<std::string, std::string> macros() const;
  [[nodiscard]] std::string all_definitions() const {
    return search.definitions + late_definitions;
  }
};

/// An entry may hold several words, half a flag or nothing. Throws `ArgumentError`.
void read_nvcc_flags(const std::vector<std::string>& entries, Flags& flags);

/// The same for those of g++ or MSVC.
void read_host_flags(const std::vector<std::string>& entries, Flags& flags);

/// Adds the folders of `CPATH` and `CPLUS_INCLUDE_PATH`. Call it after reading the flags.
void read_include_variables(Flags& flags);

/// The same flags, with each folder and each forced include's file converted. One that becomes
/// empty is dropped.
std::vector<std::string> convert_flag_paths(
    std::vector<std::string> entries, bool for_host,
    const std::function<std::string(const std::string&)>& convert);

/// As a shell would pass them.
Fields words_of(const std::vector<std::string>& entries);

/// The flags, `defines` and `include_dirs` of a load.
Flags read_options(const Options& options);

}  // namespace cubinet::detail
