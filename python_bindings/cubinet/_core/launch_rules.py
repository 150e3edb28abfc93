"""A launch's keywords, each given as a value or as a function of the kernel's arguments."""

from collections.abc import Mapping, Sequence
from typing import Any

_OFF_UNLESS_TRUE = "shared_mem", "cooperative", "overlap"


def rules_of(**keywords: object) -> dict[str, Any]:
    """Those that differ from a launch's defaults."""
    return {
        word: rule
        for word, rule in keywords.items()
        if (rule if word in _OFF_UNLESS_TRUE else rule is not None)
    }


def shape_by(rules: Mapping[str, Any], arguments: Sequence[object]) -> dict[str, Any]:
    return {word: rule(*arguments) if callable(rule) else rule for word, rule in rules.items()}
