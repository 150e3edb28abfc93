"""NVRTC precompiles the large libraries at the top of a kernel's source, and nothing shows it."""

import subprocess
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from recording import command, run_python

import cubinet


def can_fix_addresses():
    return subprocess.run(["setarch", "-R", "true"], capture_output=True).returncode == 0


pytestmark = pytest.mark.linux
SOURCE = """// A comment.
#include <cuda/std/climits>
#if 1
#include <cuda/std/type_traits>
#endif
__global__ void k(int* out) {
  int unused, narrowed{out[1] * 1.5};
  *out = cuda::std::integral_constant<int, VALUE>::value + narrowed + __LINE__ + EDIT;
}
"""


@pytest.fixture(autouse=True)
def heads(cache):
    if not can_fix_addresses():
        pytest.skip("this system does not let a program have fixed addresses")
    return lambda: sorted((cache / "v1/heads").glob("*.head"))


def compiled(edit=0, value=1, source=SOURCE, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        defines = {"VALUE": value, **keywords.pop("defines", {})}
        text = source.replace("EDIT", str(edit))
        binary = cubinet.compile_kernel(text, "k", defines=defines, **keywords)
    return binary.cubin, binary.ptx, binary.log


@pytest.fixture
def plainly(monkeypatch, tmp_path):
    """A small store keeps no head."""

    def compile_with_none(*arguments, **keywords):
        with monkeypatch.context() as patch:
            patch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "plain"))
            patch.setenv("CUBINET_CACHE_SIZE", "1G")
            result = compiled(*arguments, **keywords)
        assert not list(tmp_path.glob("plain/**/*.head"))
        return result

    return compile_with_none


@pytest.mark.parametrize("options", [[], ["-lineinfo"]])
def test_edits_and_macros_share_one_head_and_give_the_same_bytes(heads, plainly, options):
    for edit, value in (0, 1), (1, 1), (1, 2):
        assert compiled(edit, value, options=options) == plainly(edit, value, options=options)
        assert len(heads()) == 1


def test_each_kernel_of_a_file_uses_the_same_heads(heads):
    source = SOURCE + "__global__ void other() {}"
    compiled(source=source)
    before = heads()
    cubinet.compile_kernel(source.replace("EDIT", "0"), "other", defines={"VALUE": 1})
    assert heads() == before != []


def test_a_macro_that_the_head_tests_is_defined_before_it(plainly):
    source = "#ifndef FLAG\n#define MORE 100\n#else\n#define MORE 200\n#endif\n" + SOURCE
    for defines in {}, {"FLAG": 1}:
        arguments = {"edit": "MORE", "source": source, "defines": defines}
        assert compiled(**arguments) == plainly(**arguments)


def test_an_edit_of_a_library_in_the_head_is_seen(tree, heads, plainly):
    others = {f"lib/{n}.h": "// __CUDACC_RTC__" for n in range(5)}
    includes = "".join(f"#include <{name}>\n" for name in others)
    for number in 100, 200:
        root = tree({**others, "lib/all.h": includes + f"enum {{ given = {number} }};"})
        arguments = {"source": "#include <lib/all.h>\n" + SOURCE, "include_dirs": [root]}
        assert compiled("given", **arguments) == plainly("given", **arguments)
    assert len(heads()) == 2


def test_an_error_is_at_its_line_each_time():
    for edit in "first", "second":
        with pytest.raises(cubinet.CompileError, match=f"<source>:8:.*{edit}"):
            compiled(edit)


def test_a_later_process_uses_the_head_unless_it_is_damaged(heads, plainly):
    program = """import sys, cubinet
print(cubinet.compile_kernel(sys.argv[1], "k", arch="sm_90", defines={"VALUE": 1}).cubin.hex())"""

    def in_a_new_process(edit):
        return bytes.fromhex(run_python(program, SOURCE.replace("EDIT", str(edit))))

    in_a_new_process(0)
    (head,) = heads()
    inode = head.stat().st_ino
    assert in_a_new_process(1) == plainly(1, arch="sm_90")[0]
    assert (heads(), head.stat().st_ino) == ([head], inode)
    with head.open("r+b") as file:
        file.seek(head.stat().st_size // 2)
        file.write(b"\xff" * 2**20)
    assert in_a_new_process(2) == plainly(2, arch="sm_90")[0]
    (head,) = heads()
    assert b"\xff" * 2**20 not in head.read_bytes()


def test_the_store_lists_and_evicts_heads(heads):
    compiled()
    assert "(a precompiled head)" in command("cache", "list")
    assert command("cache", "verify").endswith("sound")
    command("cache", "prune", "--size", "1M")
    assert heads() == []


def test_a_head_serves_the_workers_that_went_without_while_it_was_made(heads, monkeypatch):
    monkeypatch.setenv("MAX_JOBS", "3")
    source = "#include <cub/block/block_reduce.cuh>\n" + SOURCE
    found = []
    for edit in range(3):
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(partial(compiled, edit, source=source), range(3)))
        found.append(heads())
    assert len(found[0]) == 1
    assert found == [found[0]] * 3
