"""CPU loops in host code, beside torch's build with g++ -O2. Needs g++ and ninja, and no GPU."""

import os
import tempfile
import timeit
from functools import partial

import torch
import torch.utils.cpp_extension

import cubinet.cpp_extension

SOURCE = """
#include <random>

float nearest(int n) {
  std::vector<float> points(3 * n);
  for (int i = 0; i < 3 * n; ++i) points[i] = i * 37 % 101;
  float total = 0;
  for (int i = 0; i < n; ++i) {
    float best = 1e9f;
    for (int j = 0; j < n; ++j) {
      float distance = 0;
      for (int k = 0; k < 3; ++k) {
        const float difference = points[3 * i + k] - points[3 * j + k] + 0.5f;
        distance += difference * difference;
      }
      if (distance < best) best = distance;
    }
    total += best;
  }
  return total;
}

int64_t sort_and_count(int n) {
  std::mt19937 random;
  std::vector<uint32_t> keys(n);
  for (auto& key : keys) key = random() % n;
  std::sort(keys.begin(), keys.end());
  std::unordered_map<uint32_t, int> counts;
  for (const auto key : keys) ++counts[key * 2654435761u];
  return counts.size();
}

float accessor(at::Tensor image) {
  const auto pixels = image.accessor<float, 2>();
  float total = 0;
  for (int64_t y = 1; y < pixels.size(0); ++y) {
    for (int64_t x = 1; x < pixels.size(1); ++x)
      total += std::abs(pixels[y][x] - pixels[y - 1][x - 1]);
  }
  return total;
}

float parallel_for(at::Tensor image, at::Tensor out) {
  const float* from = image.data_ptr<float>();
  float* to = out.data_ptr<float>();
  at::parallel_for(0, image.numel(), 4096, [&](int64_t first, int64_t last) {
    for (int64_t at = first; at < last; ++at) to[at] = std::pow(from[at], 2.2f);
  });
  return to[image.numel() - 1];
}"""


def main() -> None:
    os.environ.setdefault("CUBINET_ARCH", "sm_90")
    image = torch.rand(5000, 10000)
    calls = {
        "nearest": (4000,),
        "sort_and_count": (1_000_000,),
        "accessor": (image,),
        "parallel_for": (image, torch.zeros_like(image)),
    }
    options = {"functions": list(calls), "extra_cflags": ["-O2", "-fopenmp"]}
    ours = cubinet.cpp_extension.load_inline("ours", SOURCE, **options)
    with tempfile.TemporaryDirectory() as folder:
        theirs = torch.utils.cpp_extension.load_inline(
            "theirs", SOURCE, build_directory=folder, **options
        )
    print(f"| On {torch.get_num_threads()} threads | cubinet, ms | torch's build, ms | Ratio |")
    print("|---|---|---|---|")
    for name, arguments in calls.items():
        functions = [partial(getattr(each, name), *arguments) for each in (ours, theirs)]
        assert functions[0]() == functions[1]()
        own, peer = (1e3 * min(timeit.repeat(each, number=1, repeat=9)) for each in functions)
        print(f"| {name} | {own:.1f} | {peer:.1f} | {own / peer:.2f} |")


if __name__ == "__main__":
    main()
