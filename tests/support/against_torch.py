"""One extension's answers, under cubinet or under torch's own build.

`python tests/support/against_torch.py` records torch's, which takes g++ and a minute or two.
"""

import copy
import json
import re
import tempfile
import warnings
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import torch

FOLDER = Path(__file__).parents[1] / "sources/libtorch"
RECORDED = FOLDER / "answers.json"
EXPRESSIONS = [
    line for line in (FOLDER / "expressions.txt").read_text().splitlines() if line[0] != "#"
]
# Sources that say in their own comments what to evaluate.
SELF_DESCRIBED = ["objects", "parts"]
VALUES = [
    *("None", "True", "0", "-1", "97", "255", "2**31", "2**63", "2**64", "1.0", "1e300", "1j"),
    *("''", "'a'", "'ab'", "'é'", "'€'", "'a\\0b'", "'\\ud800'", "b'a'", "b'\\xff'", "bytearray(b'a')"),
    *("np.True_", "np.int8(-3)", "np.uint64(7)", "np.float16(2.5)", "np.float32(2.5)", "np.float64(2.5)"),
    *("np.array(3)", "np.array([1, 2])", "np.array([1.5, 2])", "Decimal('2.5')", "Fraction(5, 2)"),
    *("torch.tensor(3)", "torch.tensor(2.5)", "torch.tensor([1, 2])", "torch.Size([1, 2])"),
    *("[]", "[1, 2]", "(1, 2.5)", "[1, 2, 3]", "[True, None]", "['a', b'b']", "range(2)", "{1}", "{1: 2}"),
    *("{1: 2}.keys()", "(n for n in (1, 2))", "map(abs, [1, 2])", "iter([1, 2])"),
    *("torch.half", "torch.channels_last", "m.Thing()", "m.Plain.one"),
]  # fmt: skip


def source():
    definitions = "".join(
        f'm.def("f{i}", [](at::Tensor x, at::Tensor y) {{ return {text}; }});\n'
        for i, text in enumerate(EXPRESSIONS)
    )
    return f"""{(FOLDER / "conversions.cpp").read_text()}
    using namespace torch::indexing;
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{
      auto inner = m.def_submodule("conversions");
      define_conversions(inner);
      {definitions}
    }}"""


def show(value):
    if isinstance(value, torch.Tensor):
        items = np.array2string(
            value.detach().rename(None).numpy(), precision=3, max_line_width=10**6
        ).replace("\n", "")
        return f"{value.dtype}{tuple(value.shape)}{'+grad' * value.requires_grad} {items}"
    if isinstance(value, list | tuple):
        return f"{type(value).__name__}({', '.join(map(show, value))})"
    return ascii(value)


def outcome(call, *arguments):
    kinds = (UnicodeError, IndexError, TypeError, ValueError, RuntimeError)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return show(call(*arguments))
    except kinds as error:
        return next(kind.__name__ for kind in kinds if isinstance(error, kind))


def answers(module):
    """By expression, and by function and value. Most values fit no function, and are left out."""
    found = {}
    for i, text in enumerate(EXPRESSIONS):
        x, y = torch.arange(12.0).view(3, 4) * 0.75 - 2, torch.arange(12).view(3, 4).t()
        found[text] = outcome(getattr(module, f"f{i}"), x, y)
    names = {
        "m": module.conversions,
        "np": np,
        "torch": torch,
        "Decimal": Decimal,
        "Fraction": Fraction,
    }
    for name, function in vars(module.conversions).items():
        if name.islower() and name[0] != "_":
            results = {value: outcome(function, eval(value, names)) for value in VALUES}
            found[name] = {key: each for key, each in results.items() if each != "TypeError"}
    return found


def evaluate(name, load, **keywords):
    """The answers of one of `SELF_DESCRIBED`, under that builder."""
    path = FOLDER / f"{name}.cpp"
    names = {"m": load(name, [str(path)], **keywords), "np": np, "torch": torch, "copy": copy}
    names["x"] = torch.tensor([3.0, 1, 2], requires_grad=True)
    lines = re.findall(r"//> (.*)", path.read_text())
    return {line: outcome(eval, line, names) for line in lines}


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def evaluate_with_torch(name, folder):
    from torch.utils.cpp_extension import load

    return evaluate(name, load, build_directory=str(folder), extra_cflags=["-w"])


def from_torch(folder):
    from torch.utils.cpp_extension import load_inline

    return answers(load_inline("by_torch", source(), build_directory=folder, extra_cflags=["-w"]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        RECORDED.write_text(json.dumps(from_torch(scratch), indent=1) + "\n")
    for each in SELF_DESCRIBED:
        with tempfile.TemporaryDirectory() as scratch:
            found = evaluate_with_torch(each, scratch)
        (FOLDER / f"{each}.json").write_text(json.dumps(found, indent=1) + "\n")
