"""An extension with enough kernels to count as large."""

import re

from extensions import inline

COUNT = 72
HEAD = "__global__ void numbered(int* out)"
# A kernel's shared memory shows whether the code that was loaded has its body.
SOURCE = """
template <int N> HEAD {
  __shared__ int all[4 * N + 4];
  all[*out] = 1;
  __syncthreads();
  assert(out[1]);
  *out = all[out[2]];
  MORE
}
template <int N> int launch(int which) {
  if constexpr (N > 0) {
    if (which < N) return launch<N - 1>(which);
  }
  numbered<N><<<1, 1>>>(nullptr);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, numbered<N>);
  return attributes.sharedSizeBytes;
}
int f(int which) { return launch<COUNT - 1>(which); }
"""


def source_of(more="", count=COUNT, head=HEAD):
    return SOURCE.replace("MORE", more).replace("COUNT", str(count)).replace("HEAD", head)


def load(before="", more="", count=COUNT, head=HEAD, declared="", **keywords):
    """`declared` has the declarations of more functions to bind."""
    source = source_of(more, count, head)
    host = f"int f(int); {declared}"
    return inline(host, before + source, re.findall(r"(\w+)\(", host), **keywords)


def has_its_body(module, which):
    return module.f(which) == 16 * which + 16


def cubins_for_all_kernels(module, driver, count=COUNT):
    sizes = [module.f(which) for which in range(count)]
    assert [size - sizes[0] for size in sizes] == [16 * which for which in range(count)]
    return len(driver.take("load"))


def numbers_compiled_in(data):
    """Only a cubin has this section. Host code has a `.text` of the same name."""
    return {int(each) for each in re.findall(rb"\.nv\.info\._Z8numberedILi(\d+)E", data)}


# It makes a kernel long enough for a small file's to be compiled side by side.
LONG = "".join(f"out[{at}] += out[{at + 1}] * all[out[{at + 2}]];" for at in range(3, 20))
