import ast
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, taiyaku

from taiyaku import miner
from taiyaku.miner.workspace.signatures import code_files

ROOMS = ["models", "indexer", "miner"]
# Each imports only from itself and from those before it.
ORDER = [
    "models",
    *(f"indexer.{name}" for name in "errors progress workers languages storage".split()),
    "indexer",
    *(
        f"miner.{name}"
        for name in "errors workspace decisions context alignment stages query runner reviewing exporting checking api".split()
    ),
]


def imports_of(place):
    path = ROOT / place.replace(".", "/")
    for file in path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("taiyaku."):
                yield from (f"{node.module}.{name.name}".removeprefix("taiyaku.") for name in node.names)


@pytest.mark.parametrize("place", ORDER)
def test_imports_run_one_way(place):
    allowed = tuple(f"{earlier}." for earlier in ORDER[: ORDER.index(place) + 1])
    assert [name for name in imports_of(place) if not name.startswith(allowed)] == []


def test_every_package_of_the_miner_has_its_place_in_the_order():
    assert {f"miner.{path.parent.name}" for path in ROOT.glob("miner/*/__init__.py")} <= set(ORDER)


def test_the_command_line_knows_only_the_public_names():
    assert {name.removeprefix("miner.") for name in imports_of("cli") if ".printing." not in name} <= set(miner.__all__)


def test_the_miner_knows_engines_only_through_their_interface():
    used = {name.split(".")[2] for name in imports_of("miner") if name.startswith("indexer.engines.")}
    assert used == {"protocol", "opening", "settings"}


def test_signatures_cover_all_the_code_and_weights():
    own = {path.name for room in ROOMS for path in (ROOT / room).rglob("*.*") if path.suffix in (".py", ".json")}
    assert own <= {path.name for path in code_files()}


def test_the_wheel_is_whole_and_imports_beside_a_users_models_py(tmp_path):
    uv = shutil.which("uv")
    if uv is None:
        pytest.skip("uv is not on PATH")
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    subprocess.run([uv, "build", "--quiet", "--wheel", "-o", tmp_path, source], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        files = {
            f"taiyaku/{path.relative_to(source).as_posix()}" for room in ROOMS for path in (source / room).rglob("*.*")
        }
        assert files | {"taiyaku/cli.py", "taiyaku/py.typed", "taiyaku/docker/kibana.ndjson"} == {
            name for name in wheel.namelist() if name.startswith("taiyaku/")
        }
    (tmp_path / "site/models.py").write_text("raise SystemExit('the wrong models')")
    script = "import taiyaku.miner; taiyaku.miner.run; print(taiyaku.miner.__file__)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith(str(tmp_path / "site"))


def test_version():
    assert taiyaku("--version").stdout.startswith("taiyaku ")
