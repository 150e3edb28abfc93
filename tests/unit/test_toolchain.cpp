#include <doctest/doctest.h>

#include <cubinet/errors.hpp>

#include "runtime/compiler/toolchain.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("the newest NVRTC that the driver supports is chosen, with its own headers") {
  const ScratchFolder packages;
  for (const char* file :
       {"cu13/lib/libnvrtc.so.13", "cu13/lib/libnvrtc-builtins.so.13.1", "cu13/include/cuda_fp16.h",
        "cuda_nvrtc/lib/libnvrtc.so.12", "cuda_nvrtc/lib/libnvrtc-builtins.so.12.8",
        "cuda_runtime/include/cuda_fp16.h"}) {
    packages.write(Path("nvidia") / file);
  }
  const Path nvidia = std::filesystem::canonical(packages.path) / "nvidia";
  const Toolchain newer = find_toolchain({{}, {packages.path}, 13});
  CHECK(newer.builtins == nvidia / "cu13/lib/libnvrtc-builtins.so.13.1");
  CHECK(newer.include_dirs == std::vector{nvidia / "cu13/include"});

  const Toolchain older = find_toolchain({{}, {packages.path}, 12});
  CHECK(older.identity.starts_with("nvrtc-12.8-"));
  CHECK(older.include_dirs == std::vector{nvidia / "cuda_runtime/include"});
  CHECK_THROWS_AS(find_toolchain({{}, {packages.path}, 9}), cubinet::ToolchainError);

  CHECK(find_toolchain({{}, {packages.path}, 13, 61}).major == 12);
  CHECK(find_toolchain({{}, {packages.path}, 12, 121}).major == 12);
  CHECK_THROWS_WITH(
      find_toolchain({newer.library, {}, 12, 86}),
      ("there is no NVRTC for sm_86, with a driver for CUDA 12:\n  13.1 at " +
       to_text(newer.library) +
       " is too new for the driver\nRun: pip install \"cubinet[cu12]\"\nUnset CUBINET_NVRTC.")
          .c_str());

  const ScratchFolder stale;
  stale.write("torch/lib/libnvrtc.so.11.2");
  stale.write("nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
  stale.write("nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.12.1");
  CHECK(find_toolchain({{}, {stale.path, packages.path}, 13, 90}).minor == 1);
  CHECK(find_toolchain({{}, {stale.path, packages.path}, 13, 120}).major == 13);
  CHECK_THROWS_AS(find_toolchain({stale.path / "torch/lib/libnvrtc.so.11.2", {}, 13, 86}),
                  cubinet::ToolchainError);

  packages.write("nvidia/cu13/lib/libnvrtc.so.13", "a patch release");
  CHECK(find_toolchain({{}, {packages.path}, 13}).identity != newer.identity);
}
