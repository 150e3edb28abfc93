"""Choosing among a kernel's configurations by timing them."""

import itertools
import os
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

from . import _native
from .errors import ArgumentError, CompileError, Error, LaunchError, NoDeviceError
from .launch_rules import rules_of
from .pickling import with_functions
from .recipes import Recipe, Sources, StrPath, as_list, spell_defines, spell_template_args
from .templates import Definition, Parameter, parameters_of

Config: TypeAlias = dict[str, Any]
_Launch: TypeAlias = Callable[[tuple[object, ...], object], None]
_UNFIT = CompileError, LaunchError, ArgumentError


def autotune(
    source: Sources,
    name: str | None = None,
    *,
    configs: Iterable[Mapping[str, object]] | Mapping[str, Iterable[object]],
    key: Callable[..., Hashable],
    grid: object,
    block: object,
    shared_mem: object = 0,
    cluster: object = None,
    cooperative: object = False,
    overlap: object = False,
    restore: bool = True,
    default: Mapping[str, object] | None = None,
    template_args: Iterable[object] | Callable[[Config], Iterable[object]] = (),
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> "Tuned":
    """A callable that launches the kernel in its fastest configuration.

    Each of `configs` is a dict of macros; a dict of lists stands for every combination. They are
    timed once for each GPU model, each set of dtypes and each value of `key(*args)`, and the winner
    is kept in the store. `grid` and the other launch keywords are each a value, or a function of
    `(config, *args)`. `template_args` may be a function of the configuration. What the timed
    launches write is undone, unless `restore` is off. `default` is the configuration for a key that
    cannot be tuned, as under `CUBINET_COMPILE=never` or with no GPU.
    """
    if isinstance(configs, Mapping):
        rows = itertools.product(*map(as_list, configs.values()))
        configs = [dict(zip(configs, row, strict=True)) for row in rows]
    listed = list(configs)
    if not listed or not all(isinstance(each, Mapping) for each in listed):
        raise ArgumentError("configs is no list of dicts.\nGive one such as [{'BLOCK': 128}, ...].")
    if not callable(key):
        raise ArgumentError("key is not a function.\nGive one of the kernel's arguments.")
    if default is not None and not isinstance(default, Mapping):
        raise ArgumentError(
            "default is not a dict.\nGive one configuration, such as {'BLOCK': 128}."
        )
    listed += [] if default is None else [default]
    fixed = () if callable(template_args) else template_args
    base = Recipe.of(source, name, fixed, defines, options, include_dirs).anchored()
    recipes = [base._replace(defines=base.defines | spell_defines(each)) for each in listed]
    if callable(template_args):
        recipes = [
            recipe._replace(template_args=spell_template_args(template_args(dict(each))))
            for recipe, each in zip(recipes, listed, strict=True)
        ]
    rules = rules_of(grid=grid, block=block, shared_mem=shared_mem, cluster=cluster)
    rules |= rules_of(cooperative=cooperative, overlap=overlap)
    tuned = Tuned(base, list(map(dict, listed)), recipes, key, rules, restore, default is not None)
    if default is not None and os.environ.get("CUBINET_RECORD"):
        recipes[-1].kernel()
    return tuned


class Tuned:
    """Call it with the kernel's arguments, and a `stream=` if it needs one."""

    def __init__(
        self,
        base: Recipe,
        configs: list[Config],
        recipes: list[Recipe],
        key: Callable[..., Hashable],
        rules: dict[str, Any],
        restores: bool,
        has_default: bool = False,
    ) -> None:
        """The default comes last among the configurations, and does not race."""
        import threading

        self._base, self._configs, self._recipes = base, configs, recipes
        self._key, self._rules, self._restores = key, rules, restores
        self._racers = recipes[:-1] if has_default else recipes
        self._has_default = has_default
        self._winners: dict[object, tuple[_Launch, Config]] = {}
        self._lock = threading.RLock()
        self._shelf = base.snapshot()
        found = base.read(self._shelf).definition()
        self._definition = found and Definition(*found)

    def __call__(self, *args: object, stream: object = None) -> None:
        self._winner(args, stream)[0](args, stream)

    def config_for(self, *args: object, stream: object = None) -> Config:
        """The configuration that such a call uses. It tunes first if it must."""
        return dict(self._winner(args, stream)[1])

    def parameters(self) -> list[Parameter]:
        if self._definition:
            return self._definition.parameters()
        return parameters_of(self._recipes[0].kernel("trial", None, self._shelf))

    @property
    def signature(self) -> str:
        return self._definition.name if self._definition else self._base.name

    def __repr__(self) -> str:
        return f"<cubinet tuned kernel {self.signature}, {len(self._racers)} configurations>"

    def __deepcopy__(self, memo: object) -> "Tuned":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        state = self._base, self._configs, self._recipes, self._key, self._rules, self._restores
        return with_functions(Tuned, *state, self._has_default)

    def _winner(self, args: tuple[object, ...], stream: object) -> tuple[_Launch, Config]:
        case = self._key(*args), _native.kind_of_call(args)
        try:
            return self._winners[case]
        except KeyError:
            pass
        except TypeError:
            raise ArgumentError(f"key gave {case[0]!r:.60}.\nReturn a tuple instead.") from None
        with self._lock:
            if case not in self._winners:
                self._winners[case] = self._choose(case[0], *case[1], args, stream)
        return self._winners[case]

    def _choose(
        self,
        key: object,
        device: int | None,
        dtypes: bytes,
        args: tuple[object, ...],
        stream: object,
    ) -> tuple[_Launch, Config]:
        import hashlib

        try:
            device = _native.device_or_current(device)
        except NoDeviceError:
            if not self._has_default:
                raise
            return self._use(-1, None, args)
        if self._has_default and os.environ.get("CUBINET_RECORD"):
            self._use(-1, device, args)  # for these dtypes
        names = [_describe(recipe, self._base) for recipe in self._racers]
        choices = hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]
        subject = f"{_native.gpu_name(device)}; {_spell_key(key)}; {dtypes.hex()}; {choices}"
        sources = self._base.read(self._shelf)
        known = sources.find_winner(device, subject)
        if known in names:
            best = names.index(known)
        elif os.environ.get("CUBINET_COMPILE") == "never":
            if self._has_default:
                return self._use(-1, device, args)
            raise CompileError(
                f"{self.signature} is not tuned for the key {key!r} and these dtypes on "
                f"{_native.gpu_name(device)}.\nCUBINET_COMPILE=never forbids tuning it. Record "
                "such a call with CUBINET_RECORD, and run cubinet prewarm again. Or give autotune "
                "a default."
            )
        else:
            best = self._race(device, args, stream)
        winner = self._use(best, device, args)
        sources.keep_winner(device, subject, names[best], known not in names)
        return winner

    def _use(
        self, index: int, device: int | None, args: tuple[object, ...]
    ) -> tuple[_Launch, Config]:
        kernel = self._recipes[index].kernel("shared", device, self._shelf)
        _native.instance_for(kernel, args)
        return self._launcher(kernel, index), self._configs[index]

    def _launcher(self, kernel: _native.Kernel, index: int) -> _Launch:
        config = self._configs[index]
        fixed = {word: rule for word, rule in self._rules.items() if not callable(rule)}
        rules = [(word, rule) for word, rule in self._rules.items() if callable(rule)]

        def launch(args: tuple[object, ...], stream: object) -> None:
            shape = fixed.copy()
            for word, rule in rules:
                shape[word] = rule(config, *args)
            kernel(*args, stream=stream, **shape)

        return launch

    def _race(self, device: int, args: tuple[object, ...], stream: object) -> int:
        """The index of the fastest. Each one's code leaves the GPU as this returns."""
        from concurrent.futures import ThreadPoolExecutor

        def load(recipe: Recipe) -> _native.Kernel:
            return _native.instance_for(recipe.kernel("trial", device, self._shelf), args)

        unfit: dict[int, Error] = {}
        kernels: dict[int, _native.Kernel] = {}
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            for index, loading in enumerate([pool.submit(load, each) for each in self._racers]):
                if isinstance(error := loading.exception(), _UNFIT):
                    unfit[index] = error
                else:
                    kernels[index] = loading.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        launches = {
            at: partial(self._launcher(each, at), args, stream) for at, each in kernels.items()
        }
        times: dict[int, float] = {}
        for index, kernel in kernels.items():
            try:
                watch = _native.stopwatch_for(kernel, args, stream, self._restores)
            except ArgumentError as error:
                unfit[index] = error.with_traceback(None)
                del launches[index]
            else:
                times = _time(watch, launches, unfit)
                break
        if os.environ.get("CUBINET_LOG", "0") != "0":
            for index, config in enumerate(self._configs[: len(self._racers)]):
                said = f"{times[index] * 1e6:.1f} us" if index in times else unfit[index]
                print(f"cubinet: tuning {self.signature} {config}: {said}", file=sys.stderr)
        if not times:
            first = unfit[0]
            first.args = (f"no configuration can run. With {self._configs[0]}: {first}",)
            raise first
        return min(times, key=times.__getitem__)


def _time(
    watch: _native.Stopwatch, launches: Mapping[int, Callable[[], None]], unfit: dict[int, Error]
) -> dict[int, float]:
    """Each one's median seconds. They take turns, and one that is far behind drops out."""
    from statistics import median

    def run(index: int) -> None:
        watch.start()
        launches[index]()
        watch.stop()

    samples: dict[int, list[float]] = {}
    try:
        # The first launch loads the code, and shows whether the shape fits.
        for index in launches:
            try:
                run(index)
                samples[index] = []
            except _UNFIT as error:
                unfit[index] = error.with_traceback(None)
        racing, began = list(samples), time.perf_counter()
        turns = 1 if min(watch.read(), default=0) > 0.01 else 5
        for _ in range(5):
            for index in racing * turns:
                run(index)
            for index, seconds in zip(racing * turns, watch.read(), strict=True):
                samples[index].append(seconds)
            best = min((median(samples[index]) for index in racing), default=0)
            racing = [index for index in racing if median(samples[index]) <= 1.2 * best]
            if len(racing) < 2 or time.perf_counter() - began > 2:
                break
    finally:
        watch.read()
    return {index: median(seconds) for index, seconds in samples.items()}


def _describe(recipe: Recipe, base: Recipe) -> str:
    own = sorted(recipe.defines.items() - base.defines.items())
    return " ".join([*recipe.template_args, *(f"{macro}={value}" for macro, value in own)])


def _spell_key(key: object) -> str:
    """The same in every process."""
    if isinstance(key, tuple):
        return f"({', '.join(map(_spell_key, key))})"
    if " at 0x" in repr(key) or hasattr(key, "__dlpack__") or isinstance(key, frozenset):
        raise ArgumentError(
            f"key gave a {type(key).__name__}, which cannot be stored.\n"
            "Return numbers, strings or dtypes, or a tuple of them."
        )
    return repr(key) if isinstance(key, str) else str(key)
