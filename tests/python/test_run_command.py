"""`cubinet run` and `cubinet enable`, where there is no compiler and no toolkit."""

import pytest
from environments import Environment, project, wheel

pytestmark = pytest.mark.linux
slow = pytest.mark.slow

LOAD = """from torch.utils.cpp_extension import load_inline
print(load_inline("m", "int f();", "int f() { return 7; }", functions="f").f())"""
HOOKED = "import sys; print('_cubinet_startup' in sys.modules)"


@pytest.fixture
def python(tmp_path):
    return Environment(tmp_path / "venv")


@pytest.mark.slow
def test_a_shell_script_builds_and_installs(python, tmp_path):
    root = project(tmp_path / "ops")
    (root / "make.sh").write_text("PYTHONPATH=. python setup.py build install")
    python.cubinet("run", "sh", "make.sh", cwd=root)
    assert python.calls("demo") == [42]


@slow
@pytest.mark.parametrize(
    "command",
    [
        "python setup.py build_ext --inplace",
        "python setup.py develop",
        "setup_cuda.py install",
        "MAX_JOBS=1 pip install --no-build-isolation .",
        "pip install -e .",
        "pip install --target . .",
    ],
)
def test_a_projects_own_command_builds_it(python, tmp_path, command):
    before = "import torch; assert torch.cuda.is_available()"
    root = project(tmp_path / "ops", before=before, requires=["setuptools", "torch"])
    (root / "setup_cuda.py").write_text((root / "setup.py").read_text())
    python.cubinet("run", *command.split(), cwd=root)
    assert python.calls("demo", cwd=root) == [42]


@slow
def test_setup_requires_is_met_without_another_torch(python, tmp_path):
    wheel(tmp_path / "links", "helper")
    before = (
        "class BuildExtension(BuildExtension):\n    def run(self): import helper; super().run()"
    )
    root = project(tmp_path / "ops", before=before, keywords='setup_requires=["torch<1", "helper"]')
    python.cubinet("run", "pip", "install", "-f", tmp_path / "links", root)
    assert python.calls("demo") == [42]


@slow
def test_each_rank_of_torchrun_is_patched(python, tree):
    words = (
        "python",
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    )
    output = python.cubinet("run", *words, tree({"a.py": LOAD}) / "a.py", CUBINET_ARCH="sm_90")
    assert output.count("7") == 2


def test_any_command_keeps_its_arguments_status_and_signals(python, tree):
    root = tree({"plain.sh": 'echo "$1" $A', "script": "import sys; print(sys.argv[1:])"})
    assert python.cubinet("run", "A=1", "plain.sh", "a b", cwd=root) == "a b 1"
    assert python.cubinet("run", "script", "--help", cwd=root) == "['--help']"
    assert python.cubinet("run", "sh", "-c", "kill -PIPE $$", status=-13) == ""
    assert "no command or file absent" in python.cubinet("run", "absent", status=1)
    assert python.cubinet("run", "python", "-I", "-c", HOOKED) == "True"
    assert python.prints(HOOKED) == "False"


@pytest.mark.linux
@pytest.mark.parametrize(("kernels", "workers"), [("", 2), ("all", 1)])
def test_extensions_compile_side_by_side_despite_a_scripts_limit(python, tree, kernels, workers):
    script = """import glob, os, setuptools
from torch.utils.cpp_extension import BuildExtension, CppExtension
os.environ["MAX_JOBS"] = "1"
both = [CppExtension(name, [name + ".cpp"]) for name in "ab"]
setuptools.setup(name="demo", ext_modules=both, cmdclass={"build_ext": BuildExtension})
children = [open(each).read().split() for each in glob.glob("/proc/self/task/*/children")]
open("workers", "w").write(str(sum(map(len, children))))"""
    slowly = "#include <regex>\nstatic std::regex pattern;"
    root = tree({"setup.py": script, "a.cpp": slowly, "b.cpp": slowly})
    variables = {"MAX_JOBS": "2", "CUBINET_ARCH": "sm_90", "CUBINET_KERNELS": kernels}
    python.cubinet("run", "python", "setup.py", "build_ext", cwd=root, **variables)
    assert int((root / "workers").read_text()) == workers


def test_a_script_that_runs_cmake_gets_no_traceback(python, tree):
    root = tree({"setup.py": "import subprocess; subprocess.run(['cmake', '.'])"})
    errors = python.cubinet("run", "python", "setup.py", "install", cwd=root, status=1)
    assert (
        errors.startswith("cubinet: this project runs cmake by itself")
        and "Traceback" not in errors
    )


def test_enable_lasts_until_disable_and_imports_nothing_more(python):
    modules = "import sys; print(*sys.modules)"
    before = python.prints(modules).split()
    assert "cubinet enable" in python.cubinet("doctor", CUBINET_ARCH="sm_90")
    python.cubinet("enable"), python.cubinet("enable")
    assert {*python.prints(modules).split()} - {*before} == {"_cubinet_startup"}
    assert python.prints(LOAD) == "7"
    assert "cubinet disable" in python.cubinet("doctor", CUBINET_ARCH="sm_90")
    python.cubinet("disable"), python.cubinet("disable")
    assert python.prints(modules).split() == before


@slow
def test_a_program_that_installs_its_own_plug_ins_needs_no_change(python, tmp_path):
    root = project(tmp_path / "node", requires=["setuptools", "torch"])
    python.cubinet("enable")
    program = f"""import subprocess, sys
subprocess.check_call([sys.executable, "-s", "-m", "pip", "install", "-q", {str(root)!r}])
import demo; print(demo.f())"""
    assert python.prints(program) == "42"


def test_uninstalling_leaves_a_working_environment(python):
    python.cubinet("enable")
    python.run(python.python, "-m", "pip", "uninstall", "-y", "cubinet")
    program = "import importlib.util as u; print(u.find_spec('_cubinet_startup'))"
    assert python.run("sh", "-c", f'"{python.python}" -c "{program}" 2>&1') == "None"


@pytest.mark.skipif("sys.version_info < (3, 11)", reason="Linux has ._pth files from Python 3.11")
class TestPortable:
    @slow
    def test_run_and_install_patch_it(self, tmp_path):
        python = Environment(tmp_path / "portable", portable="import site")
        assert python.prints("import sys; print(sys.flags.ignore_environment)") == "1"
        assert python.cubinet("run", "-c", LOAD, CUBINET_ARCH="sm_90") == "7"
        python.cubinet("install", project(tmp_path / "ops"))
        assert python.calls("demo") == [42]

    def test_it_is_patched_also_if_cubinet_is_not_in_a_site_folder(self, tmp_path):
        python = Environment(tmp_path / "portable", portable="import site")
        (python.packages / "zz_cubinet.pth").unlink()
        assert (python.cubinet("run", "-c", HOOKED), python.prints(HOOKED)) == ("True", "False")

    @pytest.mark.parametrize("words", [["run", "-c", ""], ["install", "a"], ["enable"]])
    def test_one_that_cannot_be_patched_says_which_line_to_add(self, tmp_path, words):
        python = Environment(tmp_path / "portable", portable="#import site")
        assert "Add the line `import site`" in python.cubinet(*words, status=1)
