// Reads a field list from a file, each field straight into its own string. New memory costs more
// than reading into it does, so nothing large is held twice.
#pragma once

#include <functional>
#include <memory>

#include "runtime/base/fields.hpp"
#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

class FieldFile {
 public:
  explicit FieldFile(const Path& path) : file_(std::make_shared<InputFile>(path)) {}

  [[nodiscard]] bool done() const { return position_ == file_->size(); }

  // These give nothing if the file ends too soon, or cannot be read.
  std::optional<std::string> take(std::uint64_t size);
  std::optional<std::string> take_field();
  /// The result reads the field when it is called.
  std::function<std::optional<std::string>()> skip_field();

 private:
  std::optional<std::uint64_t> take_length();

  std::shared_ptr<const InputFile> file_;
  std::uint64_t position_ = 0;
  std::string ahead_;  ///< bytes from `position_` on, so that small fields share a read
};

}  // namespace cubinet::detail
