"""Seeded random C++ programs with no undefined behaviour. Each defines `run(seed)`."""

import random

UNSIGNED = ["uint8_t", "uint16_t", "uint32_t", "uint64_t"]
INTEGERS = [*UNSIGNED, "int8_t", "int16_t", "int32_t", "int64_t", "bool"]
REALS = ["float", "double"]
EDGES = [0, 1, 2, 3, 7, 10, 31, 255, 256, 1000003, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1]

PREAMBLE = """
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
template <class T> T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : T(a / b); }
template <class T> T rest(T a, T b) { return b == 0 || b == T(-1) ? a : T(a % b); }
template <class T> T tame(T x) { return x > -2e9 && x < 2e9 ? x : T(0.375); }
template <class T> uint64_t bits(T x) { uint64_t all = 0; memcpy(&all, &x, sizeof x); return all; }
struct Mixed { uint8_t a; double b; int16_t c[3]; };
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.types = {f"v{i}": kind for i, kind in enumerate((INTEGERS + REALS) * 2)}

    def variable(self, kinds):
        return self.pick([name for name, kind in self.types.items() if kind in kinds])

    def integer(self, depth):
        if depth == 0:
            leaves = [self.variable(INTEGERS)] * 4 + [f"table[{self.variable(UNSIGNED)} % 9]"]
            return self.pick([*leaves, f"{self.pick(INTEGERS)}({self.pick(EDGES)}ULL)"])
        kind, wide = self.pick(INTEGERS[:-1]), self.pick(["uint32_t", "uint64_t"])
        a, b, shift = (
            self.integer(depth - 1),
            self.integer(self.random.randrange(depth)),
            self.random.randrange(1, 32),
        )
        compare = self.pick(["<", "<=", "==", "!=", ">", ">="])
        forms = [
            lambda: f"{kind}({wide}({a}) {self.pick('+-*&|^')} {wide}({b}))",
            lambda: f"{kind}({wide}({a}) * {wide}({b}) + {self.variable(UNSIGNED)})",
            lambda: f"{self.pick(['quotient', 'rest', 'std::min', 'std::max'])}<{kind}>({a}, {b})",
            lambda: f"{kind}({wide}({a}) << ({b} & 31))",
            lambda: f"({kind}({a}) >> ({b} & 31))",
            lambda: f"({kind}({a}) >> {shift} & {2 ** self.random.randrange(1, 20) - 1})",
            lambda: f"[]({wide} x) {{ return x << {shift} | x >> (8 * sizeof x - {shift}); }}({a})",
            lambda: (
                f"{kind}((__int128(int64_t({a})) * int64_t({b}) + {self.variable(INTEGERS)}) >> {shift + 40})"
            ),
            lambda: (
                f"({kind}({a}) {compare} {kind}({b}) {self.pick(['&&', '||', '!='])} !{self.variable(INTEGERS)})"
            ),
            lambda: f"({self.variable(INTEGERS)} & 1 ? {kind}({a}) : {kind}(~{wide}({b})))",
            lambda: f"{self.pick(['int32_t', 'int64_t'])}({self.real(depth - 1)})",
            lambda: f"({self.real(depth - 1)} {compare} {self.real(0)})",
        ]
        return self.pick(forms)()

    def real(self, depth):
        kind = self.pick(REALS)
        if depth == 0:
            return self.pick([self.variable(REALS)] * 3 + [f"{kind}({self.random.uniform(-9, 9)})"])
        a, b = self.real(depth - 1), self.real(self.random.randrange(depth))
        unary = [
            "sqrt",
            "fabs",
            "floor",
            "ceil",
            "trunc",
            "round",
            "rint",
            "exp",
            "log",
            "log2",
            "sin",
            "cos",
            "tanh",
            "erf",
            "cbrt",
        ]
        forms = [
            lambda: f"{a} {self.pick('+-*/')} {b}",
            lambda: f"{a} * {b} + {self.real(0)}",
            lambda: f"std::{self.pick(unary)}({kind}({a}))",
            lambda: (
                f"std::{self.pick(['pow', 'fmod', 'atan2', 'copysign', 'min'])}({kind}({a}), {kind}({b}))"
            ),
            lambda: f"{kind}({self.integer(depth - 1)}) / {self.pick(['3', '1e10f', '-7.5'])}",
        ]
        return f"tame({kind}({self.pick(forms)()}))"

    def block(self, depth, length=2):
        return "{\n" + "\n".join(self.statement(depth) for _ in range(length)) + "\n}"

    def statement(self, depth):
        name = self.pick(list(self.types))
        value = self.real(3) if self.types[name] in REALS else self.integer(3)
        forms = [lambda: f"{name} = {value}; sum = sum * 31 + bits({name});"] * 3
        forms.append(lambda: f"table[{self.variable(UNSIGNED)} % 9] = {self.integer(2)};")
        if depth > 0:
            forms += [
                lambda: (
                    f"if ({self.integer(2)} & 1) {self.block(depth - 1)} else {self.block(depth - 1)}"
                ),
                lambda: f"for (int i = {self.integer(1)} & 3; i >= 0; --i) {self.block(depth - 1)}",
                lambda: f"switch ({self.integer(1)} & 7) {{ {self.cases()} }}",
            ]
        return self.pick(forms)()

    def cases(self):
        return "".join(
            f"case {i}: {self.block(0, 1)} {self.pick(['break;', ''])}" for i in range(6)
        )

    def function(self, name):
        variables = "".join(
            f"{kind} {each} = {kind}((seed = seed * 6364136223846793005 + 1, "
            + ("int16_t(seed >> 40) / 64.0)); " if kind in REALS else "seed >> (seed >> 58))); ")
            for each, kind in self.types.items()
        )
        return f"""
        __attribute__((noinline)) Mixed {name}(uint64_t seed, Mixed in, uint64_t& sum) {{
          int32_t table[9] = {{in.a, in.c[0], in.c[1], in.c[2]}};
          {variables}
          {self.block(2, 10)}
          return {{uint8_t({self.integer(2)}), in.b + {self.real(2)}, {{int16_t(table[1]), int16_t(sum), int16_t(table[8])}}}};
        }}"""


def generate(seed, functions=3):
    generator = Generator(seed)
    calls = "".join(f"mixed = f{i}(seed + {i}, mixed, sum);" for i in range(functions))
    return f"""{PREAMBLE}{"".join(generator.function(f"f{i}") for i in range(functions))}
    std::string run(int64_t seed) {{
      uint64_t sum = 0;
      Mixed mixed{{}};
      {calls}
      return std::to_string(sum) + ' ' + std::to_string(bits(mixed.b) + mixed.a + mixed.c[2]);
    }}"""
