// An NVRTC that crashes if the variable FAULT is `crash`, and otherwise hangs. Before it hangs, it
// writes its process id to the file that FAULT names.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

// NOLINTNEXTLINE(readability-identifier-naming): the name is NVRTC's
extern "C" int nvrtcVersion(int*, int*) {
  const char* fault = std::getenv("FAULT");
  const std::string text = fault != nullptr ? fault : "";
  if (text == "crash") std::raise(SIGSEGV);
  std::ofstream(text) << getpid() << '\n';
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}
