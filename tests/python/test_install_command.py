"""`cubinet install` with pip and with uv, where there is no compiler, no toolkit and no index."""

import json
import random
import shutil
import subprocess
import zipfile
from importlib.metadata import version

import pytest
from environments import SOURCE, UV, Environment, project, wheel

from cubinet._install import foreign_builds
from cubinet._install.installer_arguments import Argument, index_options, parse, spell

pytestmark = pytest.mark.linux
slow = pytest.mark.slow


@pytest.fixture(params=[pytest.param("pip", marks=slow), "uv"])
def python(request, tmp_path):
    return Environment(tmp_path / "the venv", request.param)


@pytest.fixture
def links(tmp_path):
    """Packages to find, among them others of the two that must be kept."""
    for name, number in ("torch", "1.0"), ("torch", "99"), ("cubinet", "99"), ("extra", "1"):
        wheel(tmp_path / "links", name, number)
    return tmp_path / "links"


def archive(folder, into):
    return shutil.make_archive(into / f"{folder.name}-1", "gztar", folder.parent, folder.name)


def repository(folder):
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in ("init", "-q"), ("add", "."), (*author, "commit", "-qm", "first"):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


@slow
def test_every_kind_of_requirement_installs_at_once(python, links, tmp_path):
    work = tmp_path / "work"
    project(work / "bare", "bare", keywords='extras_require={"dev": ["extra"]}')
    project(work / "in/a_file", "in_a_file")
    archive(project(tmp_path / "needed", "needed"), links)
    wheel(links, "top", requires=["needed", "torch"])
    packed = archive(project(tmp_path / "packed", "packed"), work)
    lines = (
        f"--find-links {links}",
        "top",
        "./in/a_file",
        repository(project(tmp_path / "git", "cloned")),
    )
    (work / "requirements.txt").write_text("\n".join(lines))
    python.cubinet("install", "--no-index", "bare[dev]", packed, "-r", "requirements.txt", cwd=work)
    shutil.rmtree(work)
    assert python.calls("bare", "in_a_file", "needed", "packed", "cloned") == [42] * 5
    assert python.has("extra") and python.has("top")


def test_a_build_gets_its_requirements_but_for_torch_and_leaves_none(python, links, tmp_path):
    wheel(links, "helper", "2", requires=["torch"])
    before = "import helper, extra; assert helper.version == '2'"
    root = project(
        tmp_path / "p",
        before=before,
        requires=["setuptools", "torch==1.0", "helper>1", "extra", "absent"],
    )
    python.cubinet("install", root, "--no-index", "-f", "links", cwd=tmp_path)
    assert python.calls("demo") == [42]
    assert not python.has("helper") and not (root / "build").exists()


@slow
def test_a_project_with_only_a_pyproject_installs(python, tree):
    settings = """[project]
    name = "demo"
    version = "1"
    [tool.setuptools]
    ext-modules = [{name = "demo", sources = ["k.cu"]}]"""
    python.cubinet("install", tree({"pyproject.toml": settings, "k.cu": SOURCE}))
    assert python.calls("demo") == [42]


@slow
def test_another_backend_gets_what_it_asks_for(python, links, tree):
    backend = """
def get_requires_for_build_wheel(config_settings=None):
    return ["extra"]
def build_wheel(folder, config_settings=None, metadata_directory=None):
    import extra, shutil
    return shutil.copy("made/plain-1-py3-none-any.whl", folder).rpartition("/")[2]"""
    settings = '[build-system]\nrequires = []\nbuild-backend = "own"\nbackend-path = ["."]'
    root = tree({"pyproject.toml": settings, "own.py": backend})
    wheel(root / "made", "plain")
    python.cubinet("install", root, "--no-index", f"--find-links={links}")
    assert python.prints("import plain; print(plain.version)") == "1"


@slow
@pytest.mark.parametrize("flag", ["--target=site", "--force-reinstall", "--upgrade"])
def test_neither_torch_nor_cubinet_is_fetched(python, links, tmp_path, flag):
    wheel(links, "vision", "1", requires=[f"torch=={version('torch')}"])
    wheel(links, "vision", "2", requires=["torch==99"])
    root = project(tmp_path / "p", keywords='install_requires=["torch", "vision", "cubinet"]')
    place = python.folder / "site" if "target" in flag else python.packages
    before = {*place.glob("*.dist-info")}
    python.cubinet("install", flag, root, "--no-index", "-f", links)
    changed = {each.name for each in {*place.glob("*.dist-info")} ^ before}
    assert changed == {"demo-1.dist-info", "vision-1.dist-info"}
    assert python.calls("demo", PYTHONPATH=str(place)) == [42]


def test_a_requirement_of_another_torch_is_refused(python, links):
    wheel(links, "old", requires=["torch==1.0"])
    errors = python.cubinet("install", "old", "--no-index", "-f", links, status=1)
    assert "is kept. If a requirement asks for another" in errors
    assert not python.has("old") and not (python.packages / "torch.py").exists()


@slow
def test_only_a_wheel_that_is_kept_requires_cubinet(python, tmp_path):
    python.cubinet("install", "-w", "wheels", project(tmp_path / "p"))
    with zipfile.ZipFile(python.folder / "wheels/demo-1-py3-none-any.whl") as built:
        assert b"Requires-Dist: cubinet" in built.read("demo-1.dist-info/METADATA")
    python.cubinet("install", tmp_path / "p")
    assert "cubinet" not in (python.packages / "demo-1.dist-info/METADATA").read_text()


@slow
def test_with_no_gpu_each_of_torchs_targets_is_compiled(python, tmp_path):
    before = "import torch; assert torch.cuda.get_device_capability() == (9, 0)"
    root = project(tmp_path / "p", before=before)
    python.cubinet("install", root, TORCH_CUDA_ARCH_LIST="3.5;8.0 9.0+PTX")
    entries = json.loads(python.cubinet("cache", "list", "--json"))
    assert {each["target"] for each in entries} == {"sm_80", "sm_90"}
    assert python.calls("demo", CUBINET_COMPILE="never") == [42]


@slow
def test_options_reach_a_builders_constructor(python, tmp_path):
    before = """
class Own(BuildExtension):
    def __init__(self, *args, **kwargs):
        assert kwargs.pop("extra_files") == {"a": 1}
        super().__init__(*args, **kwargs)
BuildExtension = Own.with_options(no_python_abi_suffix=True, extra_files={"a": 1})"""
    python.cubinet("install", project(tmp_path / "p", before=before))
    assert python.calls("demo") == [42]


@pytest.mark.parametrize(
    ("command", "tool"),
    [
        ("subprocess.check_call(['cmake', '.'])", "cmake"),
        pytest.param("import torch; subprocess.check_call(['nvcc', 'k.cu'])", "nvcc", marks=slow),
        pytest.param("subprocess.check_call('g++ a.cpp', shell=True)", "g++", marks=slow),
    ],
)
def test_a_project_that_runs_its_own_tools_gets_a_few_lines(python, tree, command, tool):
    errors = python.cubinet(
        "install", tree({"setup.py": f"import subprocess; {command}"}), status=1
    )
    assert errors.startswith(f"cubinet: this project runs {tool} by itself")
    assert len(errors.splitlines()) <= 4


def test_a_folder_that_is_no_project_says_what_it_is(tmp_path, tree):
    python = Environment(tmp_path / "venv", None)
    root = tree({"made/CMakeLists.txt": "", "outer/models/ops/setup.py": ""})
    assert "runs CMake or make by itself" in python.cubinet("install", root / "made", status=1)
    assert python.cubinet("install", root / "outer", status=1).endswith("outer/models/ops")
    assert "-m ensurepip" in python.cubinet("install", "anything", status=1)


@pytest.mark.parametrize(
    ("line", "tool"),
    [
        ("error: command 'x86_64-linux-gnu-gcc' failed: No such file or directory", "gcc"),
        ("RuntimeError: CMake must be installed to build the following extensions: a", "CMake"),
        ("CMakeNotFoundError: Could not find CMake with version >=3.15", "CMake"),
        (
            "CalledProcessError: Command '['/usr/bin/cmake', '..']' returned non-zero exit status 1.",
            "cmake",
        ),
        ("copying CMakeLists.txt -> build", None),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'kernel.cc'", None),
    ],
)
def test_a_tool_is_blamed_only_if_it_failed(line, tool):
    said = foreign_builds.explain(line)
    assert (said and said.split()[3]) == tool


@slow
def test_uv_installs_and_syncs_by_the_recipes_in_the_docs(tmp_path):
    python = Environment(tmp_path / "venv", "uv")
    project(tmp_path / "app/ops", "synced", requires=["setuptools", "torch"])
    (tmp_path / "app/pyproject.toml").write_text("""[project]
    name = "app"
    version = "1"
    requires-python = ">=3.10"
    dependencies = ["synced"]
    [tool.uv.sources]
    synced = {path = "ops"}""")
    python.cubinet("run", "uv", "pip", "install", project(tmp_path / "a", "under_run"))
    variables = {"UV_PROJECT_ENVIRONMENT": str(python.folder), "cwd": tmp_path / "app"}
    python.cubinet("run", "uv", "sync", "--inexact", **variables)
    python.cubinet("enable")
    python.run(UV, "pip", "install", "--no-build-isolation", project(tmp_path / "b", "enabled"))
    assert python.calls("under_run", "synced", "enabled") == [42] * 3


@slow
def test_a_build_under_uv_takes_uvs_options_though_there_is_a_pip(links, tmp_path):
    python = Environment(tmp_path / "venv", "pip")
    (python.folder / "tools/uv").symlink_to(UV)
    root = project(tmp_path / "p", before="import extra", requires=["setuptools", "extra"])
    python.cubinet("run", "uv", "pip", "install", "--offline", "--no-index", "-f", links, root)
    assert python.calls("demo") == [42]


def test_any_spelling_of_the_arguments_means_the_same():
    spellings = {
        Argument("--requirement", "a b"): [["-r", "a b"], ["-ra b"], ["--requirement=a b"]],
        Argument("--config-settings", "--x=y"): [["-C", "--x=y"], ["--config-settings", "--x=y"]],
        Argument("--editable", "."): [["-e."], ["-e", "."]],
        Argument("--ignore-installed"): [["-I"], ["--ignore-installed"]],
        Argument("--unknown", "1"): [["--unknown=1"]],
        Argument("-U"): [["-U"]],
        Argument("", "name[dev]>=1"): [["name[dev]>=1"]],
    }
    draw = random.Random(0)
    for _ in range(500):
        meant = draw.choices(list(spellings), k=draw.randrange(8))
        assert parse([word for each in meant for word in draw.choice(spellings[each])]) == meant
        assert parse(spell(meant)) == meant
    assert parse(["-Ur", "a"]) == [Argument("-U"), Argument("--requirement", "a")]


def test_indexes_are_found_in_nested_files_of_requirements(tree):
    root = tree(
        {"a.txt": "-r in/b.txt\nname\n", "in/b.txt": "-f . # it's here\n-r ../a.txt\n--no-index"}
    )
    assert spell(index_options(parse(["-r", "a.txt", "-i", "https://example.invalid"]), root)) == [
        f"--find-links={root / 'in'}",
        "--no-index",
        "--index-url=https://example.invalid",
    ]
