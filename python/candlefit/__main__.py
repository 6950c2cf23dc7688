"""The `candlefit` command: the library's own, and the parts that need Python."""

import signal
import sys
from pathlib import Path

from candlefit import _core
from candlefit.batch import fit_many
from candlefit.cluster import calibrate_on
from candlefit.errors import InputError
from candlefit.request import Request

UNTRUSTWORTHY, BAD_INPUT, FAILURE, INTERRUPTED = 3, 2, 1, 130


def finish(text: str, trustworthy: bool) -> int:
    print(text, end="")
    return 0 if trustworthy else UNTRUSTWORTHY


def report(folder: str | Path, *others: str) -> None:
    from candlefit.report import write_report

    print(f"The report is {write_report(Path(folder), [Path(other) for other in others])}")


def plot_efficiency(folder: str) -> None:
    from candlefit.figures.efficiency import write_figure

    print(f"The figure is {write_figure(Path(folder))}")


def fit_folder(options: _core.Options) -> int:
    result = fit_many(
        options.input.name,
        str(options.output),
        like=options.like,
        seed=options.seed,
        chains=options.chains,
        draws=options.draws,
        threads=options.threads,
        latents=options.latents,
        dask=options.dask,
        workers=options.workers,
    )
    if options.report:
        for name in result.summary["converged"]:
            report(result.folder / name)
    return finish(result.text, result.passed)


def run(options: _core.Options, arguments: list[str]) -> int:
    if options.command == "data":
        from candlefit.data.command import main as data_main

        return data_main(arguments[1:])
    if options.command == "report":
        report(*options.runs)
        return 0
    if options.fits_a_folder():
        return fit_folder(options)
    if options.dask is not None:
        outcome = calibrate_on(options.dask, options.workers, Request.of(options), progress=True)
        return finish(outcome.text, outcome.trustworthy)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as in the program, Ctrl-C ends it at once
    status = _core.run_and_print(options)
    if options.report and status in (0, UNTRUSTWORTHY):
        draw = plot_efficiency if options.command == "efficiency" else report
        draw(options.output or options.input.name)
    return status


def main() -> int:
    """Runs the command line, and returns the exit status."""
    arguments = sys.argv[1:]
    options = _core.parse_command_line(arguments)
    if isinstance(options, int):
        return options
    try:
        return run(options, arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (InputError, OSError) as error:
        print(f"candlefit: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILURE
    except ModuleNotFoundError as error:
        extra = "[cluster]" if error.name in ("distributed", "dask_jobqueue") else ""
        print(f"candlefit: {error}; in the checkout, run: pip install '.{extra}'", file=sys.stderr)
        return FAILURE


if __name__ == "__main__":
    sys.exit(main())
