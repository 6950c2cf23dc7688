"""Whether fits to simulated data recover their truths."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.labels import parameter_label
from candlefit.figures.style import BLUE, GREY, INK, RED, new_figure, panel_grid, styled
from candlefit.report.parameters import main_parameters
from candlefit.tables import read_table

MOST_ECDFS = 20
MOST_PULLS = 40


@styled
def calibration_ecdfs(folder: str | PathLike[str], size: int | None = None) -> Figure:
    """The ECDF of each truth's rank, less the uniform one, in the band that should hold it.

    `size` is by default the largest. Twenty parameters are drawn; those that leave the band come
    first, in red. The truths must have been drawn from the priors.
    """
    assessment = _assessment(folder, size)
    if "band" not in assessment:
        raise InputError(f"the truths in {folder} are fixed, so their ranks need not be uniform")
    records, band = assessment["parameters"], assessment["band"]
    names = _by_interest(records)[:MOST_ECDFS]
    rounds = assessment["rounds"] - len(assessment["failed_rounds"])
    uniform = numpy.linspace(0, 1, len(band["lower"]) + 2)

    def difference(counts: list[int]) -> Any:
        return numpy.array([0, *counts, rounds]) / rounds - uniform

    figure, panels = panel_grid(len(names), sharex=True, sharey=True)
    for axes, name in zip(panels, names, strict=True):
        shade = BLUE if records[name]["ranks_uniform"] else RED
        limits = difference(band["lower"]), difference(band["upper"])
        axes.fill_between(uniform, *limits, color="#e2e2e2", linewidth=0)
        axes.axhline(0, color=GREY, linewidth=0.5)
        axes.plot(uniform, difference(records[name]["cumulative_ranks"]), color=shade)
        axes.set_title(parameter_label(name), color=INK if shade == BLUE else RED)
    panels[0].set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    figure.supxlabel("Fractional rank of the truth")
    figure.supylabel("ECDF less uniform")
    return figure


@styled
def calibration_pulls(folder: str | PathLike[str], size: int | None = None) -> Figure:
    """Each round's (mean - truth) / sd, with the mean and deviation of those, for 40 parameters.

    `size` is by default the largest. With truths from the priors, the bars should span about -1
    to 1. With fixed truths, they are shorter for a parameter that its prior holds.
    """
    assessment = _assessment(folder, size)
    records = assessment["parameters"]
    names = _by_interest(records)[:MOST_PULLS]
    table = read_table(Path(folder) / "rounds.csv")
    table = table[(table["size"] == assessment["size"]) & table["parameter"].isin(names)]
    rows = table["parameter"].map({name: row for row, name in enumerate(names)})
    jitter = 0.5 * ((table["round"] * 0.618) % 1 - 0.5)  # even, and the same every time

    figure = new_figure(0.9 + 0.2 * len(names))
    axes = figure.subplots()
    axes.axvspan(-1, 1, color="#ececec", linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.6)
    pulls = (table["mean"] - table["truth"]) / table["sd"]
    marks.draw_points(axes, pulls, rows + jitter, len(table), color=BLUE, alpha=0.45)
    means, deviations = (
        numpy.array([records[name][key] for name in names], dtype=float)
        for key in ["pull_mean", "pull_sd"]
    )
    axes.hlines(range(len(names)), means - deviations, means + deviations, color=INK, zorder=3)
    (centres,) = axes.plot(means, range(len(names)), "o", color=INK, markersize=3.5)
    axes.set_yticks(range(len(names)), [parameter_label(name) for name in names])
    axes.set(
        ylim=(len(names) - 0.4, -0.6), xlabel="Pull: error of the mean, in posterior deviations"
    )
    one_round = Line2D([], [], linestyle="", marker=".", color=BLUE)
    marks.legend_below(figure, [(one_round, "one round"), (centres, "mean and deviation")])
    return figure


def _assessment(folder: str | PathLike[str], size: int | None) -> dict[str, Any]:
    path = Path(folder) / "calibration.json"
    if not path.is_file():
        raise InputError(f"{folder} is not a finished calibration: it has no calibration.json")
    sizes = {each["size"]: each for each in json.loads(path.read_bytes())["sizes"]}
    size = max(sizes) if size is None else size
    if size not in sizes:
        raise InputError(f"{folder} has no size {size}; it has {', '.join(map(str, sizes))}")
    if not sizes[size]["parameters"]:
        raise InputError(f"no round of size {size} in {folder} gave a result")
    return dict(sizes[size])


def _by_interest(records: dict[str, Any]) -> list[str]:
    faulty = [name for name in records if not records[name].get("ranks_uniform", True)]
    return list(dict.fromkeys([*faulty, *main_parameters(records), *records]))
