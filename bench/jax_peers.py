"""NumPyro and nutpie, each measured by jax_measure.py in its own process and environment."""

from itertools import product
from pathlib import Path

from measure import Efficiency, run

BENCH = Path(__file__).resolve().parent
PYTHON = BENCH.parent / "build/peers/bin/python"
# For each problem and sampler. Union3 comes whitened, and nutpie always learns some metric.
METRICS: dict[str, dict[str, tuple[str, ...]]] = {
    "benchmark": {"NumPyro": ("diag", "dense"), "nutpie": ("diag", "low_rank")},
    "union3": {"NumPyro": ("unit",), "nutpie": ("diag",)},
}


def jax_efficiencies(
    problem: str, seeds: tuple[int, ...], *options: str
) -> dict[str, list[Efficiency]]:
    """For each sampler and metric, one run with each seed."""
    runs: dict[str, list[Efficiency]] = {}
    for sampler, metrics in METRICS[problem].items():
        for metric, seed in product(metrics, seeds):
            choice = [problem, sampler, f"--metric={metric}", f"--seed={seed}"]
            row = run([PYTHON, BENCH / "jax_measure.py", *choice, *options])
            code, seconds, ess = (cell.strip() for cell in row.split("|")[2:5])
            efficiency = Efficiency(float(seconds), float(ess.replace(",", "")))
            runs.setdefault(code, []).append(efficiency)
    return runs
