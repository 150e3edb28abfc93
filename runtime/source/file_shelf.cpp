#include "runtime/source/file_shelf.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/source/encoding.hpp"

namespace cubinet::detail {

using FileClock = std::filesystem::file_time_type::clock;

FileText::FileText(std::string bytes, const std::string& name) : digest(detail::digest(bytes)) {
  if (bytes.size() > max_size) {
    throw CompileError(concat(name, " is larger than ", max_size >> 20U,
                              " MiB.\nPass large data to the kernel as a tensor."));
  }
  text = decode_source(std::move(bytes), name);
  directives = tokenize_directives(text);
}

std::shared_ptr<const FileText> FileShelf::read(const Path& path) {
  const std::lock_guard lock(mutex_);
  if (const auto known = texts_.find(path.native()); known != texts_.end()) return known->second;
  auto bytes = read_file(path, 0, FileText::max_size + 1);
  if (!bytes) {
    std::error_code error;
    const bool exists = !std::filesystem::canonical(path, error).empty();
    throw CompileError(concat("cannot read ", to_text(path), ": ",
                              exists ? "it is not a readable file" : error.message(),
                              ".\nCheck the path and its permissions."));
  }
  if (sealed_) {
    std::error_code gone;
    // A time in the future is another machine's, and says nothing.
    if (const auto written = std::filesystem::last_write_time(path, gone);
        written > *sealed_ && written <= FileClock::now()) {
      throw CompileError(concat(to_text(path),
                                " was changed after the load that includes it, and "
                                "before a kernel needed it.\nLoad the source again."));
    }
  }
  return texts_[path.native()] = std::make_shared<const FileText>(std::move(*bytes), to_text(path));
}

bool FileShelf::has_file(const Path& path) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = are_files_.try_emplace(path.native());
  if (is_new) known->second = is_file(path);
  if (is_new && sealed_) asked_late_.push_back(path);
  return known->second;
}

void FileShelf::seal() {
  const std::lock_guard lock(mutex_);
  sealed_ = FileClock::now();
}

bool FileShelf::renew() {
  const std::lock_guard lock(mutex_);
  for (const Path& path : asked_late_) {
    const auto text = texts_.find(path.native());
    if (is_file(path) != are_files_.at(path.native()) ||
        (text != texts_.end() && digest_of_file(path) != text->second->digest))
      return false;
  }
  sealed_ = FileClock::now();
  return true;
}

std::map<Path, std::string> FileShelf::digests() const {
  const std::lock_guard lock(mutex_);
  std::map<Path, std::string> found;
  for (const auto& [path, text] : texts_) found.emplace(path, text->digest);
  return found;
}

}  // namespace cubinet::detail
