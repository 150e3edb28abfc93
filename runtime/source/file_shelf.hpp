// The files that one load has read. Its sources mostly include the same headers, which may be all
// of CUTLASS, so each is read and scanned once, and their trees share its text.
#pragma once

#include <map>
#include <memory>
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

class FileShelf {
 public:
  /// Throws `CompileError` if it cannot be read.
  std::shared_ptr<const FileText> read(const Path& path);
  bool has_file(const Path& path);

 private:
  std::map<Path::string_type, std::shared_ptr<const FileText>> texts_;
  std::map<Path::string_type, bool> are_files_;
};

}  // namespace cubinet::detail
