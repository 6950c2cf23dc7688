"""Runs the built command as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/candlefit"
SHARED = Path(os.environ.get("CANDLEFIT_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"

needs_shared = pytest.mark.skipif(
    not DATA.is_dir(), reason=f"no survey data or reference values in {SHARED}"
)


def candlefit(*arguments, status=0, cwd=None):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | {"CANDLEFIT_DATA": str(DATA)},
    )
    assert done.returncode in (status if isinstance(status, tuple) else [status]), (
        done.stdout + done.stderr
    )
    return done


def read_json(path):
    return json.loads(Path(path).read_text())


def fit(source, folder, *options, status=0):
    """Returns the run's summary."""
    candlefit("fit", source, "-o", folder, *options, status=status)
    return read_json(folder / "summary.json")


def write_analysis(folder, table, supernovae="", rest=""):
    path = folder / "mine.toml"
    path.write_text(f"[supernovae]\ntable = '{table}'\n{supernovae}\n{rest}\n")
    return path
