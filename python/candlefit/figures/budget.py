"""The error budget."""

import numpy
from matplotlib.figure import Figure

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.labels import parameter_label, plain
from candlefit.figures.style import BLUE, INK, new_figure, styled
from candlefit.run import Run

MOST_PARAMETERS = 4


def budgeted_parameters(run: Run) -> list[str]:
    if not marks.run_has(run, "supernovae_budget"):
        return []
    columns = run.table("supernovae_budget").columns
    return [name.removesuffix("_share") for name in columns if name.endswith("_share")]


@styled
def error_budget(run: Run) -> Figure:
    """The share of each cosmological parameter's variance that each group of systematics adds.

    Error bars are the Monte Carlo errors of the shares.
    """
    names = budgeted_parameters(run)[:MOST_PARAMETERS]
    if not names:
        raise InputError("an error budget needs systematics and a free cosmological parameter")
    table = run.table("supernovae_budget").sort_values(f"{names[0]}_share")
    rows = numpy.arange(len(table))
    figure = new_figure(0.9 + 0.25 * len(rows), run)
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        shares, errors = 100 * table[f"{name}_share"], 100 * table[f"{name}_share_error"]
        axes.barh(rows, shares, xerr=errors, color=BLUE, ecolor=INK, height=0.65)
        axes.set_xlabel(f"Share of the variance of {parameter_label(name)} (%)")
        axes.tick_params(left=False)
    groups = zip(table["GROUP"], table["systematics"], strict=True)
    panels[0].set_yticks(rows, [f"{plain(name)} ({count:,.0f})" for name, count in groups])
    return figure
