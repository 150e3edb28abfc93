"""Makes an ordinary project of one of Hugging Face's kernel folders, which has a `build.toml`."""

import importlib
import importlib.metadata
import os
import shutil
from pathlib import Path
from typing import Any

from .._core.errors import Error
from . import build_requirements

MANIFEST = "build.toml"

_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu")
_LESS_EXACT = ("use_fast_math", "ftz=true", "prec-div=false", "prec-sqrt=false")

# What Hugging Face's builder supplies to each kernel.
_REGISTRATION = """#pragma once
#define TORCH_LIBRARY_EXPAND(...) TORCH_LIBRARY(__VA_ARGS__)
#define TORCH_LIBRARY_IMPL_EXPAND(...) TORCH_LIBRARY_IMPL(__VA_ARGS__)
#define STABLE_TORCH_LIBRARY_EXPAND(...) STABLE_TORCH_LIBRARY(__VA_ARGS__)
#define STABLE_TORCH_LIBRARY_IMPL_EXPAND(...) STABLE_TORCH_LIBRARY_IMPL(__VA_ARGS__)
#define REGISTER_EXTENSION(name)
"""
_OPS = """import torch
{importing}
ops = torch.ops.{space}


def add_op_namespace_prefix(op_name):
    return "{space}::" + op_name
"""


def make_project(folder: Path) -> Path:
    """A copy that lasts as long as this process."""
    copy = Path(build_requirements.scratch_folder(), folder.resolve().name)
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".git", "build", "pyproject.toml"))
    (copy / "setup.py").write_text(f"import torch, {__name__} as kernel\nkernel.setup()\n")
    return copy


def setup() -> None:
    """What that copy's `setup.py` runs."""
    import setuptools

    from .building import BuildExtension

    try:
        manifest = build_requirements.read_toml(Path(MANIFEST))
        general = manifest["general"]
        name = general["name"].replace("-", "_")
        extensions = _extensions(name, manifest)
    except (KeyError, ValueError) as error:
        raise Error(f"{MANIFEST} is not a kernel's: {error!r}.\nCorrect it.") from None
    importing = f"\nfrom . import _{name}\n" if extensions else ""
    Path("torch-ext", name, "_ops.py").write_text(
        _OPS.format(importing=importing, space="_" + name)
    )
    setuptools.setup(
        name=general["name"],
        version=str(general.get("version", 0)),
        package_dir={"": "torch-ext"},
        packages=setuptools.find_namespace_packages("torch-ext", include=[name, f"{name}.*"]),
        package_data={"": ["*"]},
        ext_modules=extensions,
        cmdclass={"build_ext": BuildExtension},
    )


def _extensions(name: str, manifest: dict[str, Any]) -> list[Any]:
    """One for all the CUDA parts, or none if the kernel is only Python."""
    from .building import CUDAExtension

    parts = manifest.get("kernel", {})
    own = [each for each in parts.values() if each.get("backend", "cuda") == "cuda"]
    if not own:
        if parts:
            raise Error(f"{name} has no kernel for CUDA.\nUse Hugging Face's kernel-builder.")
        return []
    binding = manifest["torch"]
    Path("torch-ext/registration.h").write_text(_REGISTRATION)
    macros: list[tuple[str, str | None]] = [("CUDA_KERNEL", None)]
    if release := binding.get("stable-abi", {}).get("cuda"):
        major, minor = map(int, release.split(".")[:2])
        macros += [("USE_CUDA", None), ("TORCH_TARGET_VERSION", f"{major << 56 | minor << 48:#x}")]
    folders = [each for part in [binding, *own] for each in part.get("include", [])]
    folders += map(
        _headers_of, sorted({each for part in own for each in part["depends"]} - {"torch"})
    )
    extension = CUDAExtension(
        f"{name}._{name}",
        list({each: None for part in [binding, *own] for each in _sources(part, len(own) > 1)}),
        include_dirs=[*folders, ".", "torch-ext"],
        define_macros=macros,
        extra_compile_args={"cxx": _flags(own, "cxx-flags"), "nvcc": _flags(own, "cuda-flags")},
    )
    return [extension]


def _flags(parts: list[dict[str, Any]], key: str) -> list[str]:
    """Those of all the parts, but for what only some of them may have."""
    return [
        flag
        for part in parts
        for flag in part.get(key, [])
        if all(flag in each.get(key, []) for each in parts)
        or not (flag.startswith(("-D", "-U")) or flag.endswith(_LESS_EXACT))
    ]


def _sources(part: dict[str, Any], has_others: bool) -> list[str]:
    """Where the part has macros of its own, each source is included by a file that defines them."""
    sources = [each for each in part.get("src", []) if each.endswith(_SOURCE_SUFFIXES)]
    for at, source in enumerate(sources if has_others else []):
        flags = part.get("cuda-flags" if source.endswith(".cu") else "cxx-flags", [])
        lines = []
        for flag in (each for each in flags if each.startswith(("-D", "-U"))):
            macro, equals, value = flag[2:].partition("=")
            lines += [f"#undef {macro}\n"]
            lines += [f"#define {macro} {value if equals else 1}\n"] * flag.startswith("-D")
        if lines:
            sources[at] = "{}.with-macros{}".format(*os.path.splitext(source))
            Path(sources[at]).write_text(f'{"".join(lines)}#include "{Path(source).name}"\n')
    return sources


def _headers_of(dependency: str) -> str:
    """NVIDIA's package of CUTLASS has its sources."""
    library, _, release = dependency.partition("_")
    if library == "cutlass":
        build_requirements.provide([f"nvidia-cutlass=={release.replace('_', '.')}.*"])
        for package in importlib.metadata.distributions(name="nvidia-cutlass"):
            return str(package.locate_file("cutlass_library/source/include"))
    if os.environ.get("CPATH"):
        return "."
    raise Error(f"no package has the headers of {dependency}.\nName their folder in CPATH.")
