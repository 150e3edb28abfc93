#include "runtime/base/platform/host.hpp"

#include <array>

#include "runtime/base/platform/windows/system.hpp"
#include "runtime/base/text.hpp"

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace cubinet::detail {

// The sources are written for MSVC. With no drive, a precompiled header's source is not absolute
// here, and is searched for. MinGW's own `__cxa_thread_atexit` must come before libstdc++'s.
const HostTarget host_target{
    "w64-windows-gnu",
    "-idirafter/ -fms-extensions -mms-bitfields -D_USE_MATH_DEFINES -D_GNU_SOURCE "
    "-D_POSIX_THREAD_SAFE_FUNCTIONS=200112L",
    "-m i386pep --shared -e DllMainCRTStartup --no-insert-timestamp --exclude-all-symbols "
    "--wrap=getenv --wrap=free --wrap=realloc -l:support.o -lmingw32 -lcubinet_cxx -lgcc "
    "-lmoldname -lmingwex -lmsvcrt "
    "-lkernel32 -luser32 -ladvapi32 -lshell32 -lpsapi -lwinmm -lws2_32 -lopenmp"};

std::string describe_processor() {
  std::string facts;
  for (const int leaf : {0, 1, 7}) {
    std::array<int, 4> answer{};
    __cpuidex(answer.data(), leaf, 0);
    if (leaf == 1) answer[1] = 0;  // which core has answered
    for (const int word : answer) facts += concat(word, ' ');
  }
  return facts;
}

}  // namespace cubinet::detail
