#include "runtime/source/file_shelf.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/source/encoding.hpp"

namespace cubinet::detail {

FileText::FileText(std::string bytes, const std::string& name) : digest(detail::digest(bytes)) {
  if (bytes.size() > max_size) {
    throw CompileError(concat(name, " is larger than ", max_size >> 20U,
                              " MiB.\nPass large data to the kernel as a tensor."));
  }
  text = decode_source(std::move(bytes), name);
  directives = tokenize_directives(text);
}

std::shared_ptr<const FileText> FileShelf::read(const Path& path) {
  auto& known = texts_[path.native()];
  if (known) return known;
  auto bytes = read_file(path, 0, FileText::max_size + 1);
  if (!bytes) {
    std::error_code error;
    const bool exists = !std::filesystem::canonical(path, error).empty();
    throw CompileError(concat("cannot read ", to_text(path), ": ",
                              exists ? "it is not a readable file" : error.message(),
                              ".\nCheck the path and its permissions."));
  }
  return known = std::make_shared<const FileText>(std::move(*bytes), to_text(path));
}

bool FileShelf::has_file(const Path& path) {
  const auto [known, is_new] = are_files_.try_emplace(path.native());
  if (is_new) known->second = is_file(path);
  return known->second;
}

}  // namespace cubinet::detail
