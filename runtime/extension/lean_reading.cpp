#include "runtime/extension/lean_reading.hpp"

#include "runtime/base/library_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_source.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {
namespace {

/// How the words start that may need each part. A macro that is tested would be missed in silence.
constexpr std::string_view of_the_driver =
    "CU_ CUDA_VERSION CUDA_SUCCESS CUDA_ERROR CUDAAPI CUDA_CB __cuda_ __CUDA_API";
constexpr std::string_view of_the_runtime =
    "CUDART __CUDA __DRIVER_ __VECTOR_ __host__ __device__ __global__ __align__ __inline_hint__ "
    "dim3 make_ getDeviceProperties getCurrentDeviceProperties C10_CUDA_KERNEL CUDAEvent "
    "CUDACachingAllocator";
/// Clang reads the bodies of functions that are for both sides.
constexpr std::string_view of_the_device = "__host__ C10_HOST";
/// These may be any part of a word.
constexpr std::string_view of_halves = "half bfloat16 _FP16_ _BF16_ CUDART_";

struct Needs {
  void add_those_of(std::string_view text) {
    for (const Token& token : tokenize(text)) {
      if (token.kind != Token::Kind::word) continue;
      const std::string_view word = token.text;
      const CudaLibrary* library = library_of_function(word);
      const bool is_a_drivers_type = word.size() > 2 && word.starts_with("CU") && word[2] >= 'a';
      driver |= (library != nullptr && library->prefix == "cu") || is_a_drivers_type ||
                starts_with_one_of(word, driver_words);
      runtime |= library != nullptr || starts_with_one_of(word, runtime_words);
      device |= starts_with_one_of(word, device_words);
    }
  }

  using Starts = std::vector<std::string_view>;
  Starts driver_words = split(of_the_driver, ' ');
  Starts runtime_words = split(of_the_runtime, ' ');
  Starts device_words = split(of_the_device, ' ');
  bool driver = false;
  bool runtime = false;
  bool device = false;
};

/// Any other may count on all that Clang's wrapper brings, as CCCL does on `CUDA_VERSION`.
bool is_known(const std::string& header) {
  return stand_in_for(header)
             ? !header.starts_with("thrust/") && !header.starts_with("paddle/")
             : is_one_of(header, {"cuda.h", "cuda_fp16.h", "cuda_bf16.h", "cublas_v2.h"});
}

bool calls_the_device(const std::string& header) {
  return is_one_of(stand_in_for(header).value_or(""),
                   {"torch/atomics.h", "torch/warp.h", "torch/block_reduce.h"});
}

}  // namespace

std::string lean_definitions(const Unit& unit, bool is_cuda) {
  // A larger source would gain little, and lose much by a second run.
  constexpr std::size_t most_bytes = 200'000;
  std::size_t bytes = 0;
  for (const SourceFile& file : unit.tree.files()) bytes += file.text.size();
  const std::set<std::string> headers = outside_includes(unit.tree);
  if (unit.flags.installed || bytes > most_bytes || !std::ranges::all_of(headers, is_known))
    return {};

  Needs needs;
  const std::string definitions = unit.flags.all_definitions();
  needs.add_those_of(definitions);
  for (const SourceFile& file : unit.tree.files()) needs.add_those_of(file.text);
  needs.device |= std::ranges::any_of(headers, calls_the_device);
  const auto is_named = [&](std::string_view part) {
    return unit.tree.mentions(part) || contains(definitions, part);
  };
  const bool needs_halves = std::ranges::any_of(split(of_halves, ' '), is_named);
  return concat(needs_halves ? "" : "#define __CUBINET_WITHOUT_HALVES\n",
                needs.driver ? "" : "#define __CUBINET_WITHOUT_DRIVER\n",
                needs.runtime || is_cuda ? "" : "#define __CUBINET_WITHOUT_RUNTIME\n",
                needs.device || !is_cuda ? "" : "#define __CUBINET_WITHOUT_DEVICE\n",
                "#include <cubinet/native/lean.h>\n");
}

}  // namespace cubinet::detail
