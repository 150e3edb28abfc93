"""Which names of the real classes and namespaces the stand-ins lack.

`python tests/support/audit.py` writes them into docs/gaps.md. It needs a GPU or `CUBINET_ARCH`.
"""

import json
import re
import textwrap
from pathlib import Path

import cubinet
from cubinet.cpp_extension import load_inline

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/gaps.md"
LISTS = "\n## The lists\n"
AT_ONCE = 45  # Clang stops after 50 errors


def _undeclared(headers, lines):
    """The indices of the lines that do not compile."""
    head = "".join(f"#include <{name}>\n" for name in headers.split()) + "struct Bound {};\n"
    found = set()
    for start in range(0, len(lines), AT_ONCE):
        source = head + "#line 10000\n" + "\n".join(lines[start : start + AT_ONCE])
        try:
            load_inline("audit", source, no_implicit_headers=True, is_python_module=False)
        except cubinet.CompileError as error:
            places = re.findall(r"^(.*?)[(:](\d+)(?:\)|:\d+): error", error.log, re.M)
            assert places, error
            assert all(int(line) >= 10000 for _, line in places), error
            found |= {start + int(line) - 10000 for _, line in places}
    return found


def gaps():
    """For each scope, how many names it has, and those that are lacking."""
    result = {}
    for area in json.loads((ROOT / "tests/sources/audit.json").read_text()):
        probes = [
            (scope, name, form.format(scope=scope, name=name, at=at))
            for kind, form in (
                ("namespaces", "namespace p{at} {{ using {scope}::{name}; }}"),
                ("classes", "struct p{at} : {scope} {{ using B = {scope}; using B::{name}; }};"),
            )
            for at, (scope, name) in enumerate(
                ((scope, name) for scope, names in area[kind].items() for name in names.split()),
                10000 * len(kind),
            )
        ]
        lacking = _undeclared(area["headers"], [line for _, _, line in probes])
        # A namespace cannot be named in a using-declaration.
        maybe = sorted(at for at in lacking if probes[at][2].startswith("namespace"))
        aliases = [f"namespace a{at} = {probes[at][0]}::{probes[at][1]};" for at in maybe]
        lacking -= set(maybe) - {maybe[at] for at in _undeclared(area["headers"], aliases)}
        for index, (scope, name, _) in enumerate(probes):
            total, names = result.get(scope, (0, []))
            result[scope] = total + 1, names + [name] * (index in lacking)
    return result


def as_text(found):
    sections = []
    for scope, (total, names) in found.items():
        heading = f"**`{scope.partition('<')[0]}`** has {total - len(names)} of {total} names."
        listed = textwrap.fill(", ".join(names), 120)
        sections.append(f"{heading} It lacks:\n\n```\n{listed}\n```\n" if names else f"{heading}\n")
    return "\n" + "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(LISTS)[0] + LISTS + as_text(gaps()))
