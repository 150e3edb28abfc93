#include "runtime/clang/link.hpp"

#include <lld/Common/Driver.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include "runtime/base/platform/files.hpp"
#include "runtime/base/text.hpp"

LLD_HAS_DRIVER(mingw)

namespace cubinet::detail {

JobResult link_library(const std::string& sysroot, const Job& job) {
  llvm::SmallString<256> made;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("cubinet-link", made))
    return {JobResult::Status::failed, "cannot make a temporary folder: " + error.message()};
  const std::string folder = concat(made.str().str(), '/');
  const llvm::scope_exit remove([&] { std::ignore = llvm::sys::fs::remove_directories(made); });

  // A DLL holds its own name.
  const std::string output = folder + "extension.dll";
  Fields words{"ld.lld", "-o", output, "-L" + sysroot + "/lib", sysroot + "/lib/dllcrt2.o"};
  for (const auto& [name, bytes] : job.headers)
    write_by_rename(to_path(words.emplace_back(folder + name)), bytes);
  words.insert(words.end(), job.options.begin(), job.options.end());

  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  JobResult result;
  llvm::raw_string_ostream log(result.log);
  if (lld::lldMain(arguments, log, log, {{lld::MinGW, &lld::mingw::link}}).retCode == 0)
    result.status = JobResult::Status::compiled;
  result.cubin = read_file(to_path(output)).value_or("");
  result.log = replace_all(std::move(result.log), folder, "");
  return result;
}

}  // namespace cubinet::detail
