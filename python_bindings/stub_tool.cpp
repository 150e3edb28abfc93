// Under the name ninja, nvcc or cl, tells a script that checks for that tool what it wants to hear.
// It is a program because Windows starts no script by a bare name.
#include <cstdio>
#include <cstdlib>
#include <string_view>

int main(int argc, char** argv) {
  const std::string_view path = argv[0];
  const std::string_view request = argc > 1 ? argv[1] : "";
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  if (name.starts_with("ninja")) {
    if (request == "--version") return std::puts("1.11.1") < 0 ? 1 : 0;
    std::fputs("ninja is not installed, and this build is not cubinet's. Run: pip install ninja\n",
               stderr);
    return 1;
  }
  const char* version = std::getenv("_CUBINET_CUDA_VERSION");
  if (version == nullptr || (request != "-V" && request != "--version")) {
    std::fprintf(stderr,
                 "cubinet: this project runs %s by itself, which cubinet cannot stand in for.\n"
                 "Use a ready-made wheel, or install that compiler and build without cubinet.\n",
                 name.data());
    return 1;
  }
  std::puts("nvcc: cubinet's stand-in for the NVIDIA (R) Cuda compiler driver");
  std::printf("Cuda compilation tools, release %s, V%s.0\n", version, version);
}
