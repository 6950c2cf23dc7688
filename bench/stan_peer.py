"""CmdStan with the flags and metrics that make it fastest."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import Efficiency, cpu_seconds, least_bulk_ess, run

SOURCES = Path(__file__).parent / "stan"
# On make's command line, where they replace conda's own flags, which end in -O2.
TUNED_FLAGS = [
    "CXXFLAGS=-O3 -march=native -mtune=native -fno-math-errno",
    "CPPFLAGS=-DNDEBUG",
    "STAN_NO_RANGE_CHECKS=true",
]


@dataclass(frozen=True)
class StanModel:
    program: Path

    @classmethod
    def build(cls, name: str, conda: str, prefix: Path, folder: Path) -> "StanModel":
        shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
        make = [conda, "run", "-p", str(prefix), "make", "-C", str(prefix / "bin/cmdstan")]
        run([*make, *TUNED_FLAGS, f"STANCFLAGS=--O1 --include-paths={folder}", folder / name])
        return cls(folder / name)

    def command(self, options: str, data: Path, seed: int) -> list[str | Path]:
        files = ["data", f"file={data}", "output", f"file={self.program}.csv", "refresh=0"]
        return [self.program, "sample", *options.split(), *files, "random", f"seed={seed}"]

    def efficiency(self, data: Path, seed: int, metric: str, parameters: str) -> Efficiency:
        """Four chains of 1,000 draws. `parameters` matches the columns that count."""
        options = f"num_chains=4 algorithm=hmc metric={metric}"
        seconds = cpu_seconds(self.command(options, data, seed))
        chains = []
        for chain in range(1, 5):
            text = Path(f"{self.program}_{chain}.csv").read_text()
            header, *rows = (line for line in text.splitlines() if not line.startswith("#"))
            wanted = [bool(re.fullmatch(parameters, name)) for name in header.split(",")]
            chains.append(np.loadtxt(rows, delimiter=",")[:, wanted])
        return Efficiency(seconds, least_bulk_ess(np.array(chains)))

    def gradient_seconds(self, data: Path, start: Path, steps: int) -> float:
        """From tiny leapfrog steps, less a run with one step, which does all the same reading."""

        def seconds(count: int) -> float:
            options = (
                "num_warmup=0 num_samples=1 adapt engaged=0 algorithm=hmc engine=static "
                f"int_time={count * 1e-9} stepsize=1e-9"
            )
            return cpu_seconds([*self.command(options, data, 1), f"init={start}"])

        return (seconds(steps + 1) - seconds(1)) / steps
