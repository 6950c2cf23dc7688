"""NumPyro and nutpie, each measured by jax_measure.py in its own process and environment."""

from itertools import product
from pathlib import Path

from measure import Efficiency, run

BENCH = Path(__file__).resolve().parent
PYTHON = BENCH.parent / "build/peers/bin/python"
# For each problem, the arguments of jax_measure.py.
RUNS = {
    "benchmark": ["NumPyro dense", "nutpie diag", "nutpie low_rank", "NumPyro diag --aided"],
    "union3": ["NumPyro diag", "nutpie low_rank", "NumPyro unit --aided"],
}


def jax_efficiencies(
    problem: str, seeds: tuple[int, ...], *options: str
) -> dict[str, list[Efficiency]]:
    """For each of the problem's runs, one result with each seed."""
    runs: dict[str, list[Efficiency]] = {}
    for choice, seed in product(RUNS[problem], seeds):
        arguments = [problem, *choice.split(), f"--seed={seed}", *options]
        row = run([PYTHON, BENCH / "jax_measure.py", *arguments])
        code, seconds, ess = (cell.strip() for cell in row.split("|")[2:5])
        runs.setdefault(code, []).append(Efficiency(float(seconds), float(ess.replace(",", ""))))
    return runs
