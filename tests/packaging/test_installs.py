import os
import subprocess
import sys
from pathlib import Path

import pytest

from program import ROOT, read_json


def shell(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_outside_project_links_to_the_installed_library(survey, run, tmp_path):
    shell("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    prefixes = f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'};{os.environ.get('CONDA_PREFIX', '')}"
    shell(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        Path(__file__).parent / "outside_project",
        "-B",
        tmp_path / "out",
        prefixes,
    )
    shell("cmake", "--build", tmp_path / "out")
    name, mean = shell(tmp_path / "out/outside", survey / "analysis.toml").split()
    assert float(mean) == pytest.approx(
        read_json(run / "summary.json")["parameters"][name]["mean"], rel=1e-5
    )
    assert shell(tmp_path / "prefix/bin/candlefit", "--version").startswith("candlefit 0.")


def test_a_missing_library_is_named_with_its_packages(tmp_path):
    command = [
        "cmake",
        "-G",
        "Ninja",
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON",
    ]
    message = subprocess.run(command, capture_output=True, text=True).stderr
    assert "apt-get install libtbb-dev" in message
    assert "conda-forge tbb-devel" in message


@pytest.mark.long
@pytest.mark.parametrize("way", ["checkout", "wheel", "git"])
def test_pip_gives_a_command_and_a_module_that_run_the_demo(tmp_path, way):
    if way == "wheel":
        shell(ROOT / "dev", "wheel")
        source = max((ROOT / "dist").glob("*.whl"), key=lambda path: path.stat().st_mtime)
    else:
        source = ROOT if way == "checkout" else f"git+{ROOT.as_uri()}"
    shell(sys.executable, "-m", "venv", tmp_path / "venv")
    tools = tmp_path / "venv/bin"
    shell(tools / "pip", "install", source)
    shell(tools / "candlefit", "simulate", "-o", "survey", cwd=tmp_path)
    shell(tools / "candlefit", "fit", "survey/analysis.toml", "-o", "run", "--report", cwd=tmp_path)
    assert "union3" in shell(tools / "candlefit", "data", "list")
    script = (
        "import candlefit; run = candlefit.fit('survey/analysis.toml');"
        "print(candlefit.__file__, run.parameters['Om']['mean'])"
    )
    module, mean = shell(tools / "python", "-c", script, cwd=tmp_path).split()
    assert Path(module).is_relative_to(tmp_path)
    assert float(mean) == read_json(tmp_path / "run/summary.json")["parameters"]["Om"]["mean"]
    assert (tmp_path / "run/report.html").stat().st_size > 100_000
