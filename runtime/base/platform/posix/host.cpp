#include "runtime/base/platform/host.hpp"

#include <fstream>

#include "runtime/base/text.hpp"

namespace cubinet::detail {

const HostTarget host_target{
    "unknown-linux-gnu", "-fPIC -fvisibility=hidden",
    "-shared --no-undefined --eh-frame-hdr --hash-style=gnu -z now -z noexecstack "
    "--version-script=exports.txt -l:support.o --as-needed --start-group -l:libraries.txt "
    "--end-group"};

std::string describe_processor() {
  std::string processors(8192, ' ');
  std::ifstream("/proc/cpuinfo").read(processors.data(), std::ssize(processors));
  std::string facts;
  for (const char* fact :
       {"\nvendor_id", "\ncpu family", "\nmodel\t", "\nflags", "\nFeatures", "\nCPU part"})
    facts += between(processors, fact, "\n").value_or("");
  return facts;
}

}  // namespace cubinet::detail
