"""Runs the samples of torch's own operator database through host code, and through `torch.ops.aten`.

The database's entries are Python functions. Each sample is run once to see which ATen operators it
calls. Those calls are then written in C++, in each form that the schemas promise: as a function, as
a method, and as `_out` and `_outf`. C++ is given only the name, and chooses the overload itself.
"""

import copy
import re
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
import torchgen
from extensions import inline
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten
from torchgen.api import cpp
from torchgen.context import native_function_manager
from torchgen.gen import parse_native_yaml
from torchgen.model import Variant

import cubinet

ENTRIES = list(op_db)
OPTIONS = ["dtype", "layout", "device", "pin_memory"]
TYPES = {
    "Tensor": "at::Tensor", "int": "int64_t", "SymInt": "int64_t", "float": "double", "bool": "bool",
    "str": "std::string", "Scalar": "at::Scalar", "ScalarType": "at::ScalarType", "Device": "at::Device",
    "Layout": "at::Layout", "MemoryFormat": "at::MemoryFormat",
}  # fmt: skip
# Optionals that pybind11 cannot pass, by their type up to its length.
NOTHINGS = {
    "Generator": "std::optional<at::Generator>()",
    "int[": "at::OptionalIntArrayRef()",
    "SymInt[": "at::OptionalIntArrayRef()",
    "float[": "std::optional<at::ArrayRef<double>>()",
}
# A plain value for one of these chooses another overload, in libtorch too.
EXACT_PARAMETERS = {"atol", "correction", "stable"}
# These leave memory as they found it, or do not give the same bits twice.
UNREPEATABLE = ("empty", "resize", "lstsq")
NUMBERS = {bool: "bool", int: "int64_t", float: "double", complex: "at::Scalar"}


@cache
def natives():
    folder = Path(torchgen.__file__).parent / "packaged/ATen/native"
    parsed = parse_native_yaml(folder / "native_functions.yaml", folder / "tags.yaml")
    return {str(each.func.name): each for each in parsed.native_functions}


@cache
def out_forms():
    return {each.func.signature(): each for each in natives().values() if each.func.is_out_fn()}


def overload_of(native):
    name = native.func.name
    return getattr(getattr(torch.ops.aten, str(name.name)), name.overload_name or "default")


class Watching(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, overload, types, args=(), kwargs=None):
        names = [each.name for each in overload._schema.arguments]
        given = dict(zip(names, args, strict=False)) | (kwargs or {})
        if native := natives().get(overload.name().removeprefix("aten::")):
            self.calls.append((native, copy_of(given)))
        return overload(*args, **(kwargs or {}))


def copy_of(values):
    """With the same strides, offsets and sharing."""
    memo = {}
    for each in tree_flatten(values)[0]:
        if isinstance(each, torch.Tensor) and each.layout != torch.strided:
            memo[id(each)] = each.clone()
    return copy.deepcopy(values, memo)


def calls_of(entry, dtype):
    """Inference mode shows an operator before torch takes it apart."""
    torch.manual_seed(0)
    for sample in entry.sample_inputs("cpu", dtype):
        for function in filter(None, (entry.op, entry.inplace_variant)):
            with torch.inference_mode(), Watching() as watching:
                attempt(function, sample.input, *sample.args, **sample.kwargs)
            yield from watching.calls


def attempt(function, /, *arguments, **keywords):
    torch.manual_seed(0)
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        return error


def cpp_type(kind, value):
    """The type that a user would have at hand for this value of this type of the schema."""
    if value is None and kind.is_nullable():
        return f"std::optional<{cpp_type(kind.elem, ...)}>"
    if listed := kind.is_list_like():
        item = cpp_type(listed.elem, None if listed.elem.is_nullable() else ...)
        if item == "bool":
            return f"std::array<bool, {listed.size}>"
        return f"c10::List<{item}>" if listed.elem.is_nullable() else f"std::vector<{item}>"
    name = str(kind).rstrip("?")
    return (
        NUMBERS[type(value)]
        if name in ("Scalar", "Tensor") and type(value) in NUMBERS
        else TYPES[name]
    )


class Call(NamedTuple):
    text: str  # a C++ lambda
    native: object
    given: dict
    order: list  # the names of the lambda's parameters
    form: str


def write(native, given, form, exact=False):
    """Unless it is `exact`, it leaves out what the sample left out, and lets C++ convert."""
    schema, arguments = native.func, native.func.arguments
    inputs = list(arguments.flat_non_out)
    defaults = {each.name: each.default_value for each in overload_of(native)._schema.arguments}
    if isinstance(defaults.get("dtype"), int):
        defaults["dtype"] = torch.int64  # the only default that is not None, given as its number
    groups = arguments.tensor_options is not None and form != "outf"
    exact = exact or not EXACT_PARAMETERS.isdisjoint(given)
    may_omit = form != "outf" and not exact
    while may_omit and inputs and inputs[-1].name not in given:
        if inputs[-1].name in native.cpp_no_default_args or (inputs[-1].name in OPTIONS and groups):
            break
        inputs.pop()
    listed = [*inputs, *arguments.out] if form == "outf" else [*arguments.out, *inputs]
    given = {each.name: given.get(each.name, defaults[each.name]) for each in listed}
    declared, passed = {}, {}
    for each in listed:
        value = given[each.name]
        if (
            value is None
            and (nothing := NOTHINGS.get(str(each.type).rstrip("?]0123456789")))
            and each.type.is_nullable()
        ):
            passed[each.name] = nothing
        else:
            declared[each.name] = f"{cpp_type(each.type, value)} {each.name}_"
            passed[each.name] = f"{each.name}_"
            if exact and not each.is_write:
                with native_function_manager(native):
                    kind = cpp.argument_type(each, binds=each.name).cpp_type(strip_ref=True)
                passed[each.name] = f"{kind}({each.name}_)"
    if groups:
        passed["dtype"] = (
            "at::TensorOptions().dtype(dtype_).layout(layout_).device(device_).pinned_memory(pin_memory_)"
        )
        passed = {name: text for name, text in passed.items() if name not in OPTIONS[1:]}
    name = str(schema.name.name) + (f"_{form}" if form.startswith("out") else "")
    target = f"{passed.pop('self')}.{name}" if form == "method" else f"at::{name}"
    call = f"{target}({', '.join(passed.values())})"
    body = f"{call};" if not schema.returns else f"return {call};"
    return Call(
        f"+[]({', '.join(declared.values())}) {{ {body} }}", native, given, list(declared), form
    )


def forms_of(native, given):
    if native.func.is_out_fn():
        yield from (write(native, given, form) for form in ("out", "outf"))
        return
    for variant in native.variants:
        yield write(native, given, "method" if variant == Variant.method else "function")
    partner = out_forms().get(native.func.signature())
    if partner and not native.func.arguments.mutable_arg_names():
        results = attempt(overload_of(native), **copy_of(given))
        results = results if isinstance(results, tuple) else (results,)
        is_plain = all(
            isinstance(each, torch.Tensor) and each.layout == torch.strided for each in results
        )
        has_number = any(
            str(each.type) == "Tensor" and type(given.get(each.name)) in NUMBERS
            for each in native.func.arguments.flat_all
        )
        if is_plain and not has_number and len(results) == len(partner.func.arguments.out):
            names = {each.name for each in partner.func.arguments.flat_non_out}
            outs = {
                out.name: each.new_empty(0)
                for out, each in zip(partner.func.arguments.out, results, strict=True)
            }
            yield from forms_of(partner, {key: given[key] for key in given if key in names} | outs)


def describe(value, with_values):
    if isinstance(value, Exception):
        return type(value).__name__
    if isinstance(value, list | tuple):
        return [describe(each, with_values) for each in value]
    if not isinstance(value, torch.Tensor):
        return repr(value)
    if value.layout != torch.strided:
        return value.layout, describe(value.to_dense(), with_values)
    plain = value.float() if value.dtype == torch.bfloat16 else value
    plain = plain.cfloat() if value.dtype == torch.chalf else plain
    bits = with_values and plain.numpy(force=True).tobytes()
    return value.dtype, value.shape, value.stride(), bits


def through_aten(call):
    given, overload = copy_of(call.given), overload_of(call.native)
    name = str(call.native.func.name.name)
    # torch.ops gives these two as numbers.
    result = attempt(overload, **given)
    if name in ("result_type", "promote_types") and isinstance(result, int):
        result = getattr(torch, name)(*given.values())
    return result, [given[name] for name in call.order]


def through_host_code(call, function):
    given = copy_of(call.given)
    arguments = [given[name] for name in call.order]
    return attempt(function, *arguments), arguments


def compile_calls(calls):
    """Gives each call with its function. One that fits two overloads is written again exactly."""
    texts = list(dict.fromkeys(call.text for call in calls))
    definitions = "".join(f'm.def("f{i}", {text});\n' for i, text in enumerate(texts))
    source = f"PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{\n{definitions}}}"
    try:
        module = inline(source, functions=None)
    except cubinet.CompileError as error:
        pattern = r'(?s)is ambiguous.*?m\.def\("f(\d+)"'
        ambiguous = {texts[int(number)] for number in re.findall(pattern, error.log)}
        again = [
            write(call.native, call.given, call.form, exact=True)
            if call.text in ambiguous
            else call
            for call in calls
        ]
        if [call.text for call in again] == [call.text for call in calls]:
            raise
        return compile_calls(again)
    functions = {text: getattr(module, f"f{i}") for i, text in enumerate(texts)}
    return [(call, functions[call.text]) for call in calls]


def compare(entries, dtypes):
    """Gives the number of calls that ran, the overloads among them, and each that disagreed."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        calls = [
            call
            for entry in entries
            for dtype in dtypes
            if entry.supports_dtype(dtype, "cpu")
            for native, given in calls_of(entry, dtype)
            for call in forms_of(native, given)
        ]
        different = [call.text for call, run in compile_calls(calls) if not agrees(call, run)]
    return len(calls), {str(call.native.func.name) for call in calls}, different


def agrees(call, function):
    with_values = not any(part in str(call.native.func.name) for part in UNREPEATABLE)
    return describe(through_aten(call), with_values) == describe(
        through_host_code(call, function), with_values
    )
