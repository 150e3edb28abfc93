"""A cold load with ten times the bindings, the files or the kernels. Needs no GPU."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from cubinet.cpp_extension import load

HEAD = "#include <torch/extension.h>\n"


def module(lines: list[str]) -> str:
    return "PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {\n" + "\n".join(lines) + "\n}"


def function(n: int) -> str:
    return f"at::Tensor f{n}(at::Tensor x, int64_t by)"


def binding(n: int) -> str:
    return f'm.def("f{n}", &f{n}, py::arg("x"), py::arg("by") = {n});'


def launcher(n: int) -> str:
    return f"""__global__ void k{n}(float* x, int by) {{ x[threadIdx.x] += by * {n}; }}
    {function(n)} {{ k{n}<<<1, 32>>>(x.data_ptr<float>(), by); return x; }}\n"""


def bindings(count: int) -> dict[str, str]:
    functions = "".join(f"{function(n)} {{ return x + by * {n}; }}\n" for n in range(count))
    return {"all.cpp": HEAD + functions + module([binding(n) for n in range(count)])}


def files(count: int) -> dict[str, str]:
    declarations = "".join(f"{function(n)};" for n in range(count))
    bound = HEAD + declarations + module([binding(n) for n in range(count)])
    return {"bound.cpp": bound} | {f"f{n}.cu": HEAD + launcher(n) for n in range(count)}


def kernels(count: int) -> dict[str, str]:
    calls = "".join(f"f{n}(x, 1);" for n in range(count))
    bound = module([f'm.def("all", [](at::Tensor x) {{ {calls} }});'])
    return {"all.cu": HEAD + "".join(map(launcher, range(count))) + bound}


def seconds(sources: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CUBINET_CACHE_DIR=f"{folder}/cache", CUBINET_KERNELS="all")
        for name, text in sources.items():
            Path(folder, name).write_text(text)
        start = time.perf_counter()
        load("scaled", [Path(folder, name) for name in sources])
        return time.perf_counter() - start


def main() -> None:
    os.environ.setdefault("CUBINET_ARCH", "sm_90")
    seconds(files(2))
    print("| Of | Few | Their load, s | Ten times as many, s | Ratio |\n|---|---|---|---|---|")
    for make, few in ((bindings, 50), (bindings, 200), (files, 10), (kernels, 50), (kernels, 200)):
        small, large = (
            statistics.median(seconds(make(count)) for _ in range(3)) for count in (few, 10 * few)
        )
        print(f"| {make.__name__} | {few} | {small:.2f} | {large:.2f} | {large / small:.1f} |")


if __name__ == "__main__":
    main()
