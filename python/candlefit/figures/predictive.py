"""The data beside data that the model makes."""

import re
from collections.abc import Callable

import numpy
import pandas
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.draws import Array
from candlefit.figures.labels import plain
from candlefit.figures.style import BLUE, INK, new_figure, styled
from candlefit.run import Run

PROBES = {
    "supernovae": "Supernovae",
    "cepheids": "Cepheids",
    "milky_way": "Milky Way",
    "hubble_diagram": "Hubble diagram",
}
LABELS = {
    "mB": "$m_B$",
    "x1": "Stretch $x_1$",
    "c": "Colour $c$",
    "magnitude": "Magnitude",
    "hubble_diagram_value": "Magnitude or modulus",
}
MOST_STARS = 400


def replicated_probes(run: Run, kind: str) -> list[str]:
    """`kind` is "replicates" or "prior_replicates"."""
    return [probe for probe in PROBES if marks.run_has(run, f"{probe}_{kind}")]


@styled
def posterior_predictive(run: Run) -> Figure:
    """Histograms of the data and of replicates from the posterior. Needs `candlefit check`."""
    return _predictive(run, "replicates", "check", _draw_histograms)


@styled
def prior_predictive(run: Run) -> Figure:
    """The data and replicates from the priors. Needs `candlefit check --prior`.

    Distributions are cumulative, since replicates may be far wider or narrower than the data.
    """
    return _predictive(run, "prior_replicates", "check --prior", _draw_cumulative)


def _predictive(
    run: Run, kind: str, command: str, draw: Callable[[Axes, Array, Array], None]
) -> Figure:
    probes = replicated_probes(run, kind)
    if not probes:
        raise InputError(f"{run.folder} has no replicates; run `candlefit {command}` on it first")
    figure = new_figure(2.5 * len(probes), run)
    grid = figure.add_gridspec(len(probes))
    for row, probe in enumerate(probes):
        table = run.table(f"{probe}_{kind}")
        columns = [name for name in table.columns if f"{name}_1" in table.columns]
        has_periods = "log_period" in table.columns
        cells = grid[row].subgridspec(1, len(columns) + has_periods)
        panels = [figure.add_subplot(cells[index]) for index in range(cells.ncols)]
        for axes, column in zip(panels, columns, strict=False):
            draw(axes, table[column].to_numpy(), _replicates(table, column))
            axes.set_xlabel(LABELS.get(column, plain(column)))
            axes.locator_params(nbins=5)
        if has_periods:
            _draw_against_period(panels[-1], table, columns[0])
        if len(probes) > 1:
            panels[0].set_title(PROBES[probe], loc="left")
    source = "posterior" if kind == "replicates" else "priors"
    entries: marks.Legend = [
        (Line2D([], [], color=INK), "data"),
        (Line2D([], [], color=BLUE, alpha=0.5), f"replicates from the {source}"),
    ]
    marks.legend_below(figure, entries)
    return figure


def _replicates(table: pandas.DataFrame, column: str) -> Array:
    return table.filter(regex=rf"^{re.escape(column)}_\d+$").to_numpy(dtype=float).T


def _span(observed: Array, replicates: Array, tail: float) -> tuple[float, float]:
    """Nearly all of the data, and the replicates but for their tails."""
    ends = list(numpy.quantile(observed, [0.002, 0.998]))
    finite = replicates[numpy.isfinite(replicates)]
    if finite.size:
        ends += list(numpy.quantile(finite, [tail, 1 - tail]))
    margin = 0.04 * (max(ends) - min(ends)) or 0.5
    return min(ends) - margin, max(ends) + margin


def _draw_histograms(axes: Axes, observed: Array, replicates: Array) -> None:
    bins = int(numpy.clip(numpy.sqrt(len(observed)), 5, 35))
    edges = numpy.linspace(*_span(observed, replicates, 0.005), bins + 1)
    for values in replicates:
        axes.stairs(numpy.histogram(values, edges)[0], edges, color=BLUE, alpha=0.4, linewidth=0.6)
    axes.stairs(numpy.histogram(observed, edges)[0], edges, color=INK, linewidth=1.2)
    axes.set_ylabel("Count")


def _draw_cumulative(axes: Axes, observed: Array, replicates: Array) -> None:
    def draw(values: Array, shade: str, width: float, alpha: float) -> None:
        chosen = numpy.linspace(0, len(values) - 1, min(len(values), 300)).astype(int)
        x, share = numpy.sort(values)[chosen], (chosen + 1) / len(values)
        axes.step([x[0], *x], [0, *share], where="post", color=shade, linewidth=width, alpha=alpha)

    for values in replicates:
        draw(values, BLUE, 0.7, 0.5)
    draw(observed, INK, 1.4, 1)
    axes.set(xlim=_span(observed, replicates, 0.15), ylim=(0, 1), ylabel="Share below")


def _draw_against_period(axes: Axes, table: pandas.DataFrame, column: str) -> None:
    stars = table.iloc[:: -(-len(table) // MOST_STARS)]
    periods, replicates = 10 ** stars["log_period"], _replicates(stars, column)
    for values in replicates:
        marks.draw_points(axes, periods, values, replicates.size, color=BLUE, alpha=0.25)
    marks.draw_points(axes, periods, stars[column], len(stars), color=INK)
    axes.set_ylim(_span(stars[column].to_numpy(), replicates, 0.05)[::-1])
    axes.set(xlabel="Period (days)", ylabel=LABELS.get(column, plain(column)))
    marks.log_x(axes)
