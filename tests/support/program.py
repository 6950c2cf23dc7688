"""Runs the built command as a user would."""

import json
import os
import signal
import subprocess
import time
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
        timeout=3600 if "calibrate" in arguments else 120,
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


def slowed_fit(source, folder, *options, end_with=None):
    """A fit that is held up while it samples, so that it counts as long and writes a checkpoint.

    `end_with` is a signal to send it once it has.
    """
    command = list(map(str, [PROGRAM, "fit", source, "-o", folder, *options]))
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert any("sampling to" in line for line in process.stderr)
        process.send_signal(signal.SIGSTOP)
        time.sleep(3.1)
        process.send_signal(signal.SIGCONT)
        while end_with and process.poll() is None:
            if list(folder.glob(".candlefit-checkpoint-*")):
                process.send_signal(end_with)
            time.sleep(0.002)
        process.communicate()
    assert process.returncode == (-end_with if end_with else 0)
