#include <doctest/doctest.h>

#include <cubinet/errors.hpp>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

namespace {

/// Lays out NVRTC's files as this system's packages have them. Returns the library.
Path add_nvrtc(const ScratchFolder& packages, const std::string& package, int major, int minor) {
  const bool is_windows = cuda_layout().executable_suffix == ".exe";
  const char* windows_folder = package == "torch" ? "lib" : major == 13 ? "bin/x86_64" : "bin";
  const Path folder = Path(package) / (is_windows ? windows_folder : "lib");
  const Path library =
      folder / (is_windows ? concat("nvrtc64_", major, "0_0.dll") : concat("libnvrtc.so.", major));
  packages.write(library);
  packages.write(folder / concat("nvrtc64_", major, "0_0.alt.dll"));
  packages.write(folder / (is_windows ? concat("nvrtc-builtins64_", major, minor, ".dll")
                                      : concat("libnvrtc-builtins.so.", major, '.', minor)));
  return std::filesystem::canonical(packages.path / library);
}

}  // namespace

TEST_CASE("the newest NVRTC that the driver supports is chosen, with its own headers") {
  const ScratchFolder packages;
  const Path library = add_nvrtc(packages, "nvidia/cu13", 13, 1);
  add_nvrtc(packages, "nvidia/cuda_nvrtc", 12, 8);
  packages.write("nvidia/cu13/include/cuda_fp16.h");
  packages.write("nvidia/cuda_runtime/include/cuda_fp16.h");
  const Path nvidia = std::filesystem::canonical(packages.path) / "nvidia";
  const Toolchain newer = find_toolchain({{}, {packages.path}, 13});
  CHECK(newer.library == library);
  CHECK(newer.identity.starts_with("nvrtc-13.1-"));
  CHECK(newer.include_dirs == std::vector{nvidia / "cu13/include"});

  const Toolchain older = find_toolchain({{}, {packages.path}, 12});
  CHECK(older.identity.starts_with("nvrtc-12.8-"));
  CHECK(older.include_dirs == std::vector{nvidia / "cuda_runtime/include"});
  CHECK_THROWS_AS(find_toolchain({{}, {packages.path}, 9}), cubinet::ToolchainError);

  CHECK(find_toolchain({{}, {packages.path}, 13, 61}).major == 12);
  CHECK(find_toolchain({{}, {packages.path}, 12, 121}).major == 12);
  CHECK_THROWS_WITH(
      find_toolchain({library, {}, 12, 86}),
      ("there is no NVRTC for sm_86, with a driver for CUDA 12:\n  13.1 at " + to_text(library) +
       " is too new for the driver\nRun: pip install \"cubinet[cu12]\"\nUnset CUBINET_NVRTC.")
          .c_str());

  write_by_rename(library, "a patch release");
  CHECK(find_toolchain({{}, {packages.path}, 13}).identity != newer.identity);
}

TEST_CASE("an earlier NVRTC is passed over if it is too old for us or the GPU, or has no headers") {
  const ScratchFolder first;
  const Path too_old = add_nvrtc(first, "torch", 11, 8);
  add_nvrtc(first, "nvidia/cuda_nvrtc", 12, 1);
  const ScratchFolder second;
  add_nvrtc(second, "nvidia/cu13", 13, 0);
  second.write("nvidia/cu13/include/cuda_fp16.h");
  const auto major_for = [&](int capability) {
    return find_toolchain({{}, {first.path, second.path}, 13, capability}).major;
  };
  CHECK(major_for(90) == 13);
  first.write("nvidia/cuda_runtime/include/cuda_fp16.h");
  CHECK(major_for(90) == 12);
  CHECK(major_for(120) == 13);
  CHECK_THROWS_AS(find_toolchain({too_old, {}, 13, 86}), cubinet::ToolchainError);
}

TEST_CASE("headers that torch's wheels lack come from another installation of the same release") {
  const ScratchFolder torchs;
  add_nvrtc(torchs, "nvidia/cu13", 13, 42);
  torchs.write("nvidia/cu13/include/cuda_fp16.h");
  const ScratchFolder other;
  for (const char* header : {"cuda_fp16.h", "crt/mma.h", "cccl/nv/target", "cuda_runtime_api.h"})
    other.write(Path("nvidia/cu13/include") / header);
  const auto folders_with = [&](const std::string& version) {
    write_by_rename(other.path / "nvidia/cu13/include/cuda_runtime_api.h",
                    "#define CUDART_VERSION  " + version + "\n");
    return find_toolchain({{}, {torchs.path, other.path}, 13}).include_dirs;
  };
  CHECK(folders_with("13410").size() == 1);
  const auto folders = folders_with("13420");
  REQUIRE(folders.size() == 3);
  CHECK(std::filesystem::equivalent(folders[0], torchs.path / "nvidia/cu13/include"));
  CHECK(std::filesystem::equivalent(folders[2], other.path / "nvidia/cu13/include/cccl"));
}
