"""What both sides of the benchmark are measured with."""

import resource
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import arviz
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Efficiency:
    cpu_seconds: float
    least_ess: float

    @property
    def rate(self) -> float:
        return self.least_ess / self.cpu_seconds


def run(command: Sequence[str | Path]) -> str:
    """Runs a command and returns its output, which is shown only if it fails."""
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def cpu_seconds(command: Sequence[str | Path]) -> float:
    """User and system time of the whole process, over all its threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def least_bulk_ess(draws: NDArray[np.float64]) -> float:
    """By ArviZ. The draws are chains x draws x parameters."""
    return min(float(arviz.ess(one, method="bulk")) for one in np.moveaxis(draws, 2, 0))
