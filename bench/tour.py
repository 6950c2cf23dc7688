"""Times every command and model option, and prints those tables of docs/performance.md.

Each model is fitted to its own simulation. Run it with build/venv/bin/python after ./dev demo.
"""

import argparse
import csv
import os
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

import candlefit

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/bin/candlefit"
SEED = 77
SELECTION = "[supernovae]\n[supernovae.selection]\n"
EVENTS = f'{SELECTION}normalisation = "population"\n[supernovae.simulation]\nevents = {{events}}'
MODELS = {
    "supernovae": "[supernovae]",
    "correlated": "[supernovae]\ncorrelated = true",
    "redshift nodes": "[supernovae]\nredshift_nodes = [0, 0.4, 1]",
    "skew colours": '[supernovae]\ncolour = "skew_normal"',
    "dust": '[supernovae]\ncolour = "dust"',
    "two stretches": '[supernovae]\nstretch = "two_populations"',
    "scatter by survey": '[supernovae]\n[supernovae.vary]\nsigma_MB = ["survey"]',
    "growing smearing": "[supernovae]\nsmearing_grows = true",
    "skew curves": f'{SELECTION}curve = "skew_normal"',
    "selection slopes": f'{SELECTION}slopes = ["c", "x1"]',
    "cuts": f"{SELECTION}colour_range = [-0.3, 0.3]\nstretch_range = [-3, 3]",
    "parent population": f'{SELECTION}normalisation = "population"',
    "events, 200 for each": EVENTS,
    "flat wCDM": '[supernovae]\n[cosmology]\nmodel = "flat_wcdm"',
    "curvature": '[supernovae]\n[cosmology]\nmodel = "lcdm"',
    "w0 and wa": '[supernovae]\n[cosmology]\nmodel = "flat_w0wa"',
    "cosmography": '[supernovae]\n[cosmology]\nmodel = "cosmographic"',
    "spline": '[supernovae]\n[cosmology]\nmodel = "spline"\nnodes = [0.01, 0.1, 0.3, 0.6, 1.2]',
    "Cepheids": "[cepheids]",
    "partial pooling": '[cepheids]\npooling = "partial"',
    "Cepheid outliers": "[cepheids]\noutliers = true",
    "Cepheid limits": '[cepheids]\nmagnitude_limit = "fitted"',
}
# Options that need columns of their own.
PHOTOMETRIC = {
    "classifier": 'classifier = "PROB"',
    "uncertain redshifts": "uncertain_redshifts = true",
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int


@dataclass(frozen=True)
class Task:
    name: str
    arguments: list[object]
    function: Callable[[], object]

    def timed_cells(self) -> str:
        """Through the command and through Python. A dagger marks failed diagnostics."""
        cost, start = command_cost(*self.arguments), time.perf_counter()
        self.function()
        return f"{cost.seconds:.2f}{'†' if cost.status else ''} | {time.perf_counter() - start:.2f}"


def command_cost(*arguments: object) -> Cost:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    status = os.waitstatus_to_exitcode(status)
    if status not in (0, 3):
        raise RuntimeError(f"candlefit {arguments} gave status {status}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss / 1000, status)


def simulated(model: str, size: int | None, folder: Path) -> Path:
    """`size` is None for a model that names a table."""
    folder.mkdir(exist_ok=True)
    (folder / "model.toml").write_text(model.format(events=200 * (size or 0)))
    sizing = ["--size", size] if size else []
    command_cost("simulate", folder / "model.toml", "-o", folder, *sizing, "--seed", SEED)
    return folder / "analysis.toml"


def fit_task(name: str, analysis: Path, folder: Path | None = None) -> Task:
    folder = folder or analysis.parent
    function = partial(candlefit.fit, analysis, folder / "again", progress=False)
    return Task(f"`fit`, {name}", ["fit", analysis, "-o", folder / "run"], function)


def photometric_design(analysis: Path) -> Path:
    """The simulated table, with a classifier and photometric redshifts in its deep survey."""
    table = analysis.with_name("supernovae.csv")
    with table.open() as source, table.with_name("design.csv").open("w") as design:
        rows = list(csv.DictReader(source))
        for row in rows:
            deep = row["SURVEY"] == "deep"
            row |= {"PROB": 0.9 if deep else 1, "zHDERR": 0.03 if deep else 0}
        writer = csv.DictWriter(design, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return table.with_name("design.csv")


def tasks(size: int, work: Path) -> Iterator[Task]:
    from dense_diagram import make_diagram, write_diagram  # astropy is large

    for name, model in MODELS.items():
        yield fit_task(name, simulated(model, size, work / name))
    design = photometric_design(work / "supernovae/analysis.toml")
    for name, option in PHOTOMETRIC.items():
        model = f'[supernovae]\ntable = "{design}"\n{option}'
        yield fit_task(name, simulated(model, None, work / name))
    yield fit_task("dense Hubble diagram", write_diagram(work, *make_diagram(size, SEED)))

    plain, out = work / "supernovae", work / "out"
    analysis, run, truth = plain / "analysis.toml", plain / "run", plain / "truth.json"
    command_cost("fit", analysis, "-o", plain / "other", "--seed", 2)
    events = work / "events, 200 for each/events.csv"
    commands: list[tuple[list[object], Callable[[], object]]] = [
        (
            ["simulate", analysis, "-o", out],
            partial(candlefit.simulate, analysis, output=out, progress=False),
        ),
        (
            ["loglike", analysis, "--at", truth],
            partial(candlefit.loglike, analysis, truth, progress=False),
        ),
        (["check", run], partial(candlefit.check, run, progress=False)),
        (
            ["compare", run, plain / "other"],
            partial(candlefit.compare, run, plain / "other", progress=False),
        ),
        (
            ["calibrate", analysis, "-o", out, "--rounds", 4],
            partial(candlefit.calibrate, analysis, rounds=4, progress=False),
        ),
        (["efficiency", events, "-o", out], partial(candlefit.efficiency, events, progress=False)),
        (["report", run], lambda: candlefit.Run(run).report()),
    ]
    for arguments, function in commands:
        rmtree(out, ignore_errors=True)
        yield Task(f"`{arguments[0]}`", arguments, function)


def print_tour(sizes: list[int]) -> None:
    cells: dict[str, list[str]] = {}
    for size in sizes:
        with TemporaryDirectory() as work:
            for task in tasks(size, Path(work)):
                cells.setdefault(task.name, []).append(task.timed_cells())
    print("\n| task |" + "".join(f" {size:,}, command | {size:,}, Python |" for size in sizes))
    print("| --- |" + " ---: | ---: |" * len(sizes))
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |", flush=True)


def print_examples() -> None:
    print("\n| on public data | command | Python |\n| --- | ---: | ---: |")
    for analysis in sorted((ROOT / "examples").glob("*.toml")):
        with TemporaryDirectory() as work:
            task = fit_task(f"`{analysis.name}`", analysis, Path(work))
            print(f"| {task.name} | {task.timed_cells()} |", flush=True)


def print_scaling(sizes: list[int]) -> None:
    print("| objects | seconds | CPU-seconds | peak memory, MB |\n| --- | ---: | ---: | ---: |")
    for name in ("supernovae", "Cepheids"):
        for size in sizes:
            with TemporaryDirectory() as work:
                analysis = simulated(MODELS[name], size, Path(work))
                cost = command_cost(*fit_task(name, analysis).arguments)
            figures = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.megabytes:.0f}"
            print(f"| {size:,} {name}{'†' if cost.status else ''} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[500, 3000])
    parser.add_argument("--large", type=int, nargs="*", default=[30_000, 100_000])
    parser.add_argument("--examples", action="store_true", help="these need their data")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", candlefit.DiagnosticsWarning)
    print_scaling(arguments.large)  # first, since a child's peak memory is at least ours
    print_tour(arguments.sizes)
    if arguments.examples:
        print_examples()


if __name__ == "__main__":
    main()
