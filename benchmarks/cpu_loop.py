"""A heavy CPU loop in the interpreter, beside g++ -O2. Needs g++, and no GPU."""

import ctypes
import os
import subprocess
import tempfile
import timeit

from cubinet.cpp_extension import load_inline

SOURCE = """
#include <vector>
extern "C" float nearest(int n) {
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
}"""


def main() -> None:
    os.environ.setdefault("CUBINET_ARCH", "sm_90")
    with tempfile.TemporaryDirectory() as folder:
        command = ["g++", "-O2", "-shared", "-fPIC", "-xc++", "-", "-o", f"{folder}/loop.so"]
        subprocess.run(command, input=SOURCE, text=True, check=True)
        native = ctypes.CDLL(f"{folder}/loop.so").nearest
    native.restype = ctypes.c_float
    interpreted = load_inline("loop", SOURCE, functions="nearest").nearest
    assert interpreted(2000) == native(2000)
    ours, theirs = (
        min(timeit.repeat(lambda each=each: each(2000), number=1, repeat=9))
        for each in (interpreted, native)
    )
    print(f"cubinet {ours * 1e3:.1f} ms, g++ {theirs * 1e3:.1f} ms: {ours / theirs:.0f} times")


if __name__ == "__main__":
    main()
