#include "runtime/clang/file_system.hpp"

#include <llvm/Support/Path.h>

#include "runtime/base/text.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

namespace vfs = llvm::vfs;

/// Shows some real folders under other names, and nothing else.
class Mounts final : public vfs::FileSystem {
 public:
  void add(std::string name, const std::string& folder) {
    folders_.emplace_back(std::move(name), folder + '/');
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto found = real_->status(real_path(path));
    return found ? vfs::Status::copyWithNewName(*found, path) : found;
  }
  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    return vfs::File::getWithPath(real_->openFileForRead(real_path(path)), path);
  }
  vfs::directory_iterator dir_begin(const llvm::Twine&, std::error_code& error) override {
    error = std::make_error_code(std::errc::no_such_file_or_directory);
    return {};
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine&) override { return {}; }
  [[nodiscard]] llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    return std::string("/");
  }

 private:
  /// Empty if there is none.
  [[nodiscard]] std::string real_path(const llvm::Twine& path) const {
    const std::string given = llvm::sys::path::convert_to_slash(path.str());
    for (const auto& [name, folder] : folders_) {
      if ((given + '/').starts_with(name))
        return folder + given.substr(std::min(name.size(), given.size()));
    }
    return {};
  }

  llvm::IntrusiveRefCntPtr<vfs::FileSystem> real_ = vfs::getRealFileSystem();
  std::vector<std::pair<std::string, std::string>> folders_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::OverlayFileSystem> files_of(const std::string& sysroot,
                                                          const Job& job) {
  auto mounts = llvm::makeIntrusiveRefCnt<Mounts>();
  mounts->add(std::string(sysroot_folder), sysroot);
  for (std::size_t i = 0; i < job.folders.size(); ++i) {
    for (const std::string_view parent : {cuda_folders, installed_folders})
      mounts->add(concat(parent, i, '/'), job.folders[i]);
  }
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  memory->addFile(main_file, 0, llvm::MemoryBuffer::getMemBuffer(job.source));
  for (const auto& [name, text] : job.headers) {
    if (job.head.empty() || name != root_file)
      memory->addFile(concat(job_folder, name), 0, llvm::MemoryBuffer::getMemBuffer(text));
  }
  auto both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(mounts);
  both->pushOverlay(memory);
  return both;
}

llvm::StringRef file_at(const clang::SourceManager& sources, clang::SourceLocation place) {
  return place.isValid() ? sources.getFilename(sources.getExpansionLoc(place)) : "";
}

std::optional<std::size_t> users_file(llvm::StringRef path) {
  std::size_t index = 0;
  if (!path.consume_front(job_folder) || !path.consume_front("@") || path.getAsInteger(10, index))
    return std::nullopt;
  return index;
}

}  // namespace cubinet::detail
