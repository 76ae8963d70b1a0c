import ast
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, taiyaku

ROOMS = ["models", "indexer", "miner"]


@pytest.mark.parametrize(
    ("place", "allowed"), [("models", ROOMS[:1]), ("indexer", ROOMS[:2]), ("miner", ROOMS), ("cli.py", ROOMS[2:])]
)
def test_imports_run_one_way(place, allowed):
    imported = set()
    for path in [ROOT / place] if place == "cli.py" else (ROOT / place).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {
                    (prefix + name.name).split(".")[1]
                    for name in node.names
                    if (prefix + name.name).startswith("taiyaku.")
                }
    assert imported and imported <= set(allowed)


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
