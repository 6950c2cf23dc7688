"""The commands as functions. Options mean what they do in docs/commands.md.

An analysis is the path of an analysis file or a supernova table, a dict laid out like the file, or
a supernova table in memory. In a dict, any table may be a pandas DataFrame or an astropy Table.
Without an `output`, results go to a temporary folder that lasts as long as the returned object.
"""

import getpass
import json
import os
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from candlefit import _core
from candlefit.cluster import ClusterLike, calibrate_on
from candlefit.errors import DiagnosticsWarning, InputError
from candlefit.request import Request
from candlefit.result import Result
from candlefit.run import Run
from candlefit.scratch import Scratch
from candlefit.sources import AnalysisLike, Place, PointLike, Source, analysis_source, point_source
from candlefit.tables import is_table, save_table

if TYPE_CHECKING:
    import astropy.table
    import pandas


def _folder(output: Place | None) -> tuple[Path, Scratch | None]:
    if output is not None:
        return Path(output), None
    scratch = Scratch()
    return scratch.path, scratch


def _result(outcome: _core.Outcome, file: Path, scratch: Scratch | None) -> Result:
    summary = json.loads(file.read_bytes())
    return Result(file.parent.absolute(), outcome.trustworthy, summary, outcome.text, scratch)


def _phrase(given: str | None, *, new: bool = False) -> str:
    """Asked for here, since the library cannot prompt in a notebook."""
    phrase = os.environ.get("CANDLEFIT_PHRASE") if given is None else given
    if phrase is None:
        phrase = getpass.getpass("Secret phrase: ")
        if new and getpass.getpass("Once more: ") != phrase:
            raise InputError("the two phrases differ")
    return phrase


def _finished(folder: Path, scratch: object, report: bool) -> Run:
    run = Run(folder)
    run._scratch = scratch
    if not run.converged:
        message = "do not use this fit: " + "; ".join(run.summary["failures"])
        warnings.warn(message, DiagnosticsWarning, stacklevel=3)
    if report:
        run.report()
    return run


def fit(
    analysis: "AnalysisLike",
    output: Place | None = None,
    *,
    seed: int | None = None,
    chains: int | None = None,
    draws: int | None = None,
    threads: int | None = None,
    latents: bool = False,
    blind: bool = False,
    phrase: str | None = None,
    report: bool = False,
    progress: bool = True,
) -> Run:
    """Samples the posterior. A fit that fails its diagnostics gives a `DiagnosticsWarning`.

    Calling it again with the same `output` resumes an interrupted fit, or extends one to more
    `draws`. With `blind`, the phrase is `phrase`, or $CANDLEFIT_PHRASE, or else is asked for.
    """
    blind = blind or phrase is not None
    folder, scratch = _folder(output)
    source = analysis_source(analysis, folder)
    Request(
        "fit",
        source,
        output=str(folder),
        seed=seed,
        chains=chains,
        draws=draws,
        threads=threads,
        latents=latents,
        blind=blind,
        phrase=_phrase(phrase, new=True) if blind else None,
    ).run(progress)
    return _finished(folder, scratch, report)


def unblind(
    run: Run | Place,
    output: Place | None = None,
    *,
    phrase: str | None = None,
    threads: int | None = None,
    latents: bool = False,
    report: bool = False,
    progress: bool = True,
) -> Run:
    """Writes the true results of a blinded run, in its own folder unless `output` is given."""
    folder = Path(run if output is None else output)
    Request(
        "unblind",
        Source(os.fspath(run)),
        output=str(folder),
        threads=threads,
        latents=latents,
        phrase=_phrase(phrase),
    ).run(progress)
    return _finished(folder, getattr(run, "_scratch", None), report)


def loglike(analysis: "AnalysisLike", at: PointLike, *, progress: bool = True) -> dict[str, Any]:
    """The log-likelihood at a point, with its terms and gradient. For many points, use `Model`."""
    with tempfile.TemporaryDirectory() as folder:
        request = Request("loglike", analysis_source(analysis, Path(folder)), point_source(at))
        return dict(json.loads(request.run(progress).text))


def simulate(
    analysis: "AnalysisLike | None" = None,
    *,
    output: Place,
    seed: int | None = None,
    size: int | None = None,
    truth: PointLike | None = None,
    progress: bool = True,
) -> Path:
    """Writes simulated tables and their truth. Returns the analysis file that fits them."""
    with tempfile.TemporaryDirectory() as folder:
        source = analysis_source(analysis, Path(folder))
        Request(
            "simulate", source, point_source(truth), output=os.fspath(output), seed=seed, size=size
        ).run(progress)
    return Path(output) / "analysis.toml"


def check(
    run: "Run | AnalysisLike",
    output: Place | None = None,
    *,
    prior: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    phrase: str | None = None,
    progress: bool = True,
) -> Result:
    """Tests the data against replicates from a run's posterior, or from an analysis's priors.

    A run's check goes into the run's folder unless `output` is given. That of a blinded run needs
    its phrase, and writes no files.
    """
    if not prior and isinstance(run, str | os.PathLike) and Path(run).is_dir() and Run(run).blinded:
        blinded = Request(
            "check", Source(os.fspath(run)), seed=seed, threads=threads, phrase=_phrase(phrase)
        ).run(progress)
        return Result(Path(run), blinded.trustworthy, {"passed": blinded.trustworthy}, blinded.text)
    if output is None and isinstance(run, str | os.PathLike) and Path(run).is_dir():
        folder, scratch = Path(run), getattr(run, "_scratch", None)
    else:
        folder, scratch = _folder(output)
    request = Request(
        "check",
        analysis_source(run, folder),
        output=str(folder),
        seed=seed,
        threads=threads,
        prior=prior,
    )
    return _result(
        request.run(progress), folder / ("prior_check.json" if prior else "check.json"), scratch
    )


def calibrate(
    analysis: "AnalysisLike | None" = None,
    output: Place | None = None,
    *,
    rounds: int | None = None,
    prior: bool = False,
    truth: PointLike | None = None,
    fit_with: "AnalysisLike | None" = None,
    sizes: Sequence[int] = (),
    seed: int | None = None,
    chains: int | None = None,
    draws: int | None = None,
    threads: int | None = None,
    dask: "ClusterLike | None" = None,
    workers: int | None = None,
    progress: bool = True,
) -> Result:
    """Simulates and fits many times. Calling it again with the same `output` resumes.

    `dask` is a Client, a scheduler's address, "local", or a queue such as "slurm".
    """
    folder, scratch = _folder(output)
    request = Request(
        "calibrate",
        analysis_source(analysis, folder),
        point_source(truth),
        None if fit_with is None else analysis_source(fit_with, folder),
        output=str(folder),
        seed=seed,
        chains=chains,
        draws=draws,
        threads=threads,
        rounds=rounds,
        sizes=tuple(map(int, sizes)),
        prior=prior,
    )
    outcome = (
        request.run(progress) if dask is None else calibrate_on(dask, workers, request, progress)
    )
    return _result(outcome, folder / "calibration.json", scratch)


def compare(
    *runs: Run | Place,
    output: Place | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Ranks fits of the same data by leave-one-out prediction, and gives their evidence."""
    folder, scratch = _folder(output)
    request = Request(
        "compare",
        runs=tuple(os.fspath(run) for run in runs),
        output=str(folder),
        seed=seed,
        threads=threads,
    )
    return _result(request.run(progress), folder / "comparison.json", scratch)


def efficiency(
    events: "Place | Sequence[Place] | pandas.DataFrame | astropy.table.Table",
    output: Place | None = None,
    *,
    curve: str = "cdf",
    colour: bool = False,
    stretch: bool = False,
    table: "AnalysisLike | None" = None,
    noise: float | Sequence[float] = (),
    survey: str | None = None,
    report: bool = False,
    progress: bool = True,
) -> Result:
    """Fits each survey's selection curve to simulated events, or to tabulated efficiencies."""
    folder, scratch = _folder(output)
    if is_table(events):
        events = save_table(events, "events", folder / "tables")
    files: Any = [events] if isinstance(events, str | os.PathLike) else events
    request = Request(
        "efficiency",
        runs=tuple(map(os.fspath, files)),
        output=str(folder),
        table=None if table is None else analysis_source(table, folder),
        curve=curve,
        survey=survey,
        noise=(noise,) if isinstance(noise, int | float) else tuple(noise),
        colour=colour,
        stretch=stretch,
    )
    result = _result(request.run(progress), folder / "efficiency.json", scratch)
    if report:
        from candlefit.figures.efficiency import write_figure

        write_figure(folder)
    return result
