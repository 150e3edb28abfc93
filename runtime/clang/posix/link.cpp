#include "runtime/clang/link.hpp"

#include <lld/Common/Driver.h>

#include <cstdio>
#include <list>

#include "runtime/base/platform/files.hpp"
#include "runtime/base/platform/posix/memory_file.hpp"
#include "runtime/base/text.hpp"

LLD_HAS_DRIVER(elf)

namespace cubinet::detail {

JobResult link_library(const std::string& sysroot, const Job& job) {
  // LLD reads only files, and writes one by renaming another, but for its standard output.
  const MemoryFile output("library", {});
  if (std::freopen(output.path().c_str(), "w", stdout) == nullptr)
    return {JobResult::Status::failed, "cannot open " + output.path()};
  std::list<MemoryFile> objects;
  Fields words{"ld.lld", "-o", "-", "-L" + sysroot + "/lib"};
  for (const auto& [name, bytes] : job.headers)
    words.push_back(objects.emplace_back(name, bytes).path());
  words.insert(words.end(), job.options.begin(), job.options.end());

  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  JobResult result;

  llvm::raw_string_ostream log(result.log);
  if (lld::lldMain(arguments, log, log, {{lld::Gnu, &lld::elf::link}}).retCode == 0)
    result.status = JobResult::Status::compiled;
  result.cubin = read_file(output.path()).value_or("");
  auto object = objects.begin();
  for (const auto& [name, bytes] : job.headers)
    result.log = replace_all(std::move(result.log), (object++)->path() + ':', name + ':');
  return result;
}

}  // namespace cubinet::detail
