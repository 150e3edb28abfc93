#pragma once

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// As nvrtc/clang_files.hpp describes it. `job` must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> files_of(const std::string& sysroot,
                                                                const Job& job);

inline constexpr const char* main_file = "/job/cubinet.cu";

/// Empty if the place, or the use of the macro that it is in, is in no file.
llvm::StringRef file_at(const clang::SourceManager& sources, clang::SourceLocation place);
/// The index, if that is one of the user's.
std::optional<std::size_t> users_file(llvm::StringRef path);

}  // namespace cubinet::detail
