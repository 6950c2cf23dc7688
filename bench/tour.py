"""Times every command and model option, and prints those tables of docs/performance.md.

Each model is fitted to its own simulation. Run it with build/venv/bin/python after ./dev demo.
"""

import argparse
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

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/candlefit"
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
    "Cepheids": "[cepheids]",
    "partial pooling": '[cepheids]\npooling = "partial"',
    "Cepheid outliers": "[cepheids]\noutliers = true",
    "Cepheid limits": '[cepheids]\nmagnitude_limit = "fitted"',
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


def simulated(model: str, size: int, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    (folder / "model.toml").write_text(model.format(events=200 * size))
    command_cost("simulate", folder / "model.toml", "-o", folder, "--size", size, "--seed", SEED)
    return folder / "analysis.toml"


def fit_task(name: str, analysis: Path) -> Task:
    run = analysis.with_name("run")
    function = partial(candlefit.fit, analysis, analysis.with_name("again"), progress=False)
    return Task(f"`fit`, {name}", ["fit", analysis, "-o", run], function)


def tasks(size: int, work: Path) -> Iterator[Task]:
    from dense_diagram import make_diagram, write_diagram  # astropy is large

    for name, model in MODELS.items():
        yield fit_task(name, simulated(model, size, work / name))
    yield fit_task("dense Hubble diagram", write_diagram(work, *make_diagram(size, SEED)))

    plain, out = work / "supernovae", work / "out"
    analysis, run, truth = plain / "analysis.toml", plain / "run", plain / "truth.json"
    command_cost("fit", analysis, "-o", plain / "other", "--seed", 2)
    events = work / "events, 200 for each/events.csv"
    commands: list[tuple[list[object], Callable[[], object]]] = [
        (["simulate", analysis, "-o", out], partial(candlefit.simulate, analysis, output=out)),
        (["loglike", analysis, "--at", truth], partial(candlefit.loglike, analysis, truth)),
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
                cost, start = command_cost(*task.arguments), time.perf_counter()
                task.function()
                python = time.perf_counter() - start
                mark = "†" if cost.status else ""
                cells.setdefault(task.name, []).append(f"{cost.seconds:.2f}{mark} | {python:.2f}")
    print("\n| task |" + "".join(f" {size:,}, command | {size:,}, Python |" for size in sizes))
    print("| --- |" + " ---: | ---: |" * len(sizes))
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |", flush=True)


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
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", candlefit.DiagnosticsWarning)
    print_scaling(arguments.large)  # first, since a child's peak memory is at least ours
    print_tour(arguments.sizes)


if __name__ == "__main__":
    main()
