"""What tests/sources/extensions/thrust.cu must give."""

import itertools

import numpy as np

# Around each size at which a fold, a scan or a sort takes another level.
LENGTHS = (0, 1, 2, 15, 16, 17, 33, 256, 257, 1025, 4200)


def inputs(length):
    random = np.random.default_rng(length)
    keys = np.repeat(random.integers(0, 9, length), random.integers(1, 20, length))[:length]
    return random.integers(-50, 50, length).tolist(), keys.tolist()


def expected(numbers, keys):
    x, k = np.array(numbers, "int64"), np.array(keys, "int64")
    pairs = itertools.groupby(zip(keys, numbers, strict=True), lambda pair: pair[0])
    runs = [np.array([number for _, number in run]) for _, run in pairs]
    odd, ordered = x % 2 != 0, np.sort(x)
    results = {
        "sort": ordered[::-1],
        "sort_by_key": x[np.argsort(k, kind="stable")],
        "sequence": 3 + 2 * np.arange(len(x)),
        "reverse": x[::-1],
        "transform": x - k,
        "inclusive": x.cumsum(),
        "exclusive": 5 + x.cumsum() - x,
        "inclusive_by_key": [each for run in runs for each in run.cumsum()],
        "exclusive_by_key": [each for run in runs for each in run.cumsum() - run],
        "reduce_by_key": [run.sum() for run in runs],
        "difference": np.diff(x, prepend=0),
        "copy_if": x[odd],
        "remove_if": x[~odd],
        "unique_by_key": [run[0] for run in runs],
        "upper_bound": np.searchsorted(ordered, x, "right"),
        "for_each": x * np.arange(len(x)),
        "numbers": [
            *(x.sum(), odd.sum()),
            *((x.argmin(), x.argmax()) if numbers else (0, 0)),
            *(np.append(odd, True).argmax(), 1 + x @ k, np.searchsorted(ordered, 0), 1),
        ],
    }
    return {name: [int(each) for each in items] for name, items in results.items()}
