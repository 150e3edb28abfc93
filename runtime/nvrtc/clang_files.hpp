// The only folders that Clang sees. They are the same on every machine, so no result holds a path.
#pragma once

#include <string_view>

namespace cubinet::detail {

inline constexpr std::string_view sysroot_folder = "/cubinet/";
/// Each of a job's `folders` lies in it, under its index. CUDA's are named so.
inline constexpr std::string_view cuda_folders = "/cuda/";
/// They lie in this one too. Those of torch and Python are named so.
inline constexpr std::string_view installed_folders = "/installed/";
/// A job's `headers`, among which the user's files are `@0`, `@1` and so on.
inline constexpr std::string_view job_folder = "/job/";
/// The file that was named, in those. A job with a `head` shows it only from `#pragma
/// cubinet_end_of_head`.
inline constexpr const char* root_file = "@0";

}  // namespace cubinet::detail
