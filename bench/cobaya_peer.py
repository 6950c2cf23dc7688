"""Times a dense Hubble diagram in flat wCDM, beside Cobaya's MCMC.

python bench/cobaya_peer.py [--samples 10000]
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
from cobaya.likelihoods.sn.pantheonplus import PantheonPlus  # type: ignore[import-untyped]
from cobaya.theory import Theory  # type: ignore[import-untyped]

if TYPE_CHECKING:  # astropy and pandas must not count in Cobaya's time
    from dense_diagram import Array

ROWS = 1701
PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/candlefit"


class Background(Theory):  # type: ignore[misc]
    """Flat wCDM by the trapezium rule, which costs next to nothing beside the likelihood."""

    params = {"Om": None, "w": None}  # noqa: RUF012
    grid = numpy.linspace(0, 1.25, 512)  # of ln(1 + z)

    def calculate(self, state: dict[str, Any], want_derived: bool = True, **values: float) -> None:
        matter, stretch = values["Om"], numpy.exp(self.grid)
        slope = (matter * stretch + (1 - matter) * stretch ** (1 + 3 * values["w"])) ** -0.5
        steps = 0.5 * (slope[1:] + slope[:-1]) * self.grid[1]
        state["comoving"] = 299792.458 / 70 * numpy.append(0, steps.cumsum())

    def get_angular_diameter_distance(self, z: Array) -> Any:
        return numpy.interp(numpy.log1p(z), self.grid, self.current_state["comoving"]) / (1 + z)


def cobaya_info(likelihood: Any, dataset: Path) -> dict[str, Any]:
    class Local(likelihood):  # type: ignore[misc]
        install_options: dict[str, str] = {}  # noqa: RUF012 (or it would insist on the released data)

    return {
        "likelihood": {"supernovae": {"external": Local, "dataset_file": str(dataset)}},
        "theory": {"background": Background},
        "params": {"Om": {"prior": [0.01, 0.99]}, "w": {"prior": [-3, 0]}},
    }


def run_cobaya(folder: Path, samples: int) -> None:
    """Cobaya starts in the posterior, and is given its covariance to propose from."""
    import cobaya  # type: ignore[import-untyped]
    from cobaya.sampler import get_sampler  # type: ignore[import-untyped]

    ours = read_chains(folder / "run").reshape(-1, 2)
    info = cobaya_info(PantheonPlus, folder / "diagram.dataset")
    for name, start in zip(["Om", "w"], ours[0], strict=True):
        info["params"][name]["ref"] = float(start)
    model = cobaya.get_model(info | {"debug": 40})
    options: dict[str, Any] = {"max_samples": samples, "Rminus1_stop": 0, "seed": 1}
    options |= {"covmat": numpy.cov(ours.T), "covmat_params": ["Om", "w"]}
    sampler = get_sampler({"mcmc": options}, model)
    start = time.process_time()
    sampler.run()
    seconds = time.process_time() - start
    chain = sampler.products()["sample"].data
    draws = chain[["Om", "w"]].to_numpy().repeat(chain["weight"].astype(int), axis=0)
    numpy.savez(folder / "cobaya.npz", draws=draws, seconds=seconds)


def read_chains(run: Path) -> Array:
    paths = sorted(run.glob("getdist/chain_*.txt"))
    return numpy.array([numpy.loadtxt(path, usecols=(2, 3)) for path in paths])


def cpu_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    single = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | single)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def describe(name: str, chains: Array, sampling: float, whole: float) -> Array:
    import arviz

    effective = min(float(arviz.ess(chains[..., k])) for k in range(2))
    mean, sd = chains.mean(axis=(0, 1)), chains.std(axis=(0, 1))
    print(
        f"| {name} | {mean[0]:.3f} ± {sd[0]:.3f} | {mean[1]:.3f} ± {sd[1]:.3f} | {effective:,.0f} "
        f"| {sampling:.3f} | {whole:.2f} | {effective / sampling:,.0f} | {effective / whole:,.0f} |"
    )
    return numpy.array([effective / sampling, effective / whole])


def compare(folder: Path, samples: int) -> None:
    from dense_diagram import make_diagram, write_diagram

    table, covariance = make_diagram(ROWS)
    analysis = write_diagram(folder, table, covariance, "flat_wcdm")
    (folder / "diagram.dataset").write_text(
        "data_file = diagram.dat\nmag_covmat_file = diagram.cov\n"
    )
    whole = cpu_seconds([PROGRAM, "fit", analysis, "-o", folder / "run", "--threads", "1"])
    timings = json.loads((folder / "run/summary.json").read_text())["timings"]
    sampling = timings["total"] - timings["reading"] - timings["writing"]
    print("| code | Om | w | ESS | sampling, s | process, s | ESS/s sampling | ESS/s process |")
    print("| --- " * 8 + "|")
    ours = describe("candlefit", read_chains(folder / "run"), sampling, whole)
    whole = cpu_seconds([sys.executable, __file__, "--samples", str(samples), "--child", folder])
    peer = numpy.load(folder / "cobaya.npz")
    theirs = describe("Cobaya", peer["draws"][None], float(peer["seconds"]), whole)
    print("\nRatio: {:,.0f} in sampling, {:,.0f} for the whole process".format(*ours / theirs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10_000, help="accepted steps for Cobaya")
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        run_cobaya(arguments.child, arguments.samples)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(scratch), arguments.samples)
