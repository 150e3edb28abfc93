// The files that one load has read. Its sources mostly include the same headers, which may be all
// of CUTLASS, so each is read and scanned once, and their trees share its text.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/platform/files.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

struct FileText {
  /// `name` is for messages. Throws `CompileError` if the bytes are too many, or are not text.
  FileText(std::string bytes, const std::string& name);
  FileText(const FileText&) = delete;
  FileText& operator=(const FileText&) = delete;

  /// Far above real use.
  static constexpr std::size_t max_size = 64U << 20U;

  std::string digest;  ///< of the bytes
  std::string text;
  std::vector<Token> directives;  ///< the tokens that are in one
};

/// Each file is read once, so all of a load's compiles see the same text, however late they run.
/// Any thread may use it.
class FileShelf {
 public:
  /// Throws `CompileError` if it cannot be read, or was changed after `seal` and before this.
  std::shared_ptr<const FileText> read(const Path& path);
  bool has_file(const Path& path);

  /// Marks the end of the load. A later compile may still learn of a header that a macro names.
  void seal();
  /// Seals it anew, unless what it was asked for since has changed. Returns whether it did.
  bool renew();

  /// Of each file that was read.
  [[nodiscard]] std::map<Path, std::string> digests() const;

 private:
  mutable std::mutex mutex_;
  std::map<Path::string_type, std::shared_ptr<const FileText>> texts_;
  std::map<Path::string_type, bool> are_files_;
  std::optional<std::filesystem::file_time_type> sealed_;
  std::vector<Path> asked_late_;
};

}  // namespace cubinet::detail
