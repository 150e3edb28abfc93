"""An installed extension on a real GPU."""

import os
import subprocess
import sys

FILES = {
    "setup.py": """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

extension = CUDAExtension("linked", ["a.cu", "b.cu"], dlink=True, extra_compile_args={"cxx": [], "nvcc": ["-dc"]})
setup(name="linked", ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
""",
    "a.cu": "__constant__ int scale = 5;\n__device__ int twice(int x) { return 2 * x; }\n",
    "b.cu": """
#include <torch/extension.h>
extern __constant__ int scale;
__device__ int twice(int);
__global__ void fill(int* out) { *out = twice(scale); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("fill", [](at::Tensor out) { fill<<<1, 1>>>(out.data_ptr<int>()); });
}
""",
}
PROGRAM = """
import os, torch, linked
if os.fork() == 0:
    out = torch.zeros(1, dtype=torch.int32, device="cuda")
    linked.fill(out)
    print(out.item(), flush=True)
    os._exit(0)
os.wait()
"""


def test_dlink_links_device_code_and_a_fork_after_the_import_runs_it(tmp_path):
    project, site = tmp_path / "project", tmp_path / "site"
    project.mkdir()
    for name, text in FILES.items():
        (project / name).write_text(text)
    words = ["install", project, "--no-deps", "--no-index", f"--target={site}"]
    subprocess.run([sys.executable, "-m", "cubinet", *words], check=True)
    paths = [str(site), *filter(None, [os.environ.get("PYTHONPATH")])]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], env=variables) == b"10\n"
