"""How well the chains mixed."""

import math
from collections.abc import Sequence

import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from candlefit.figures import marks
from candlefit.figures.draws import Array, read_draws
from candlefit.figures.labels import parameter_label
from candlefit.figures.style import INK, colour, new_figure, styled
from candlefit.report.parameters import main_parameters
from candlefit.run import Run

RANK_BINS = 20
MOST_DRAWS_IN_TRACE = 1000


@styled
def traces(run: Run, parameters: Sequence[str] | None = None) -> Figure:
    """Each chain's trace, beside a histogram of its ranks among all chains, which should be flat.

    `parameters` are by default the four main ones, and the two others with the largest R-hat.
    Long traces are thinned to 1,000 draws.
    """
    draws = read_draws(run, list(dict.fromkeys(parameters or _main_and_worst(run))))
    figure = new_figure(0.6 + 1.1 * len(draws), run)
    panels = figure.subplots(len(draws), 2, sharex="col", squeeze=False, width_ratios=[2.2, 1])
    for (left, right), (name, chains) in zip(panels, draws.items(), strict=True):
        steps = numpy.arange(0, chains.shape[1], math.ceil(chains.shape[1] / MOST_DRAWS_IN_TRACE))
        for index, chain in enumerate(chains):
            left.plot(steps + 1, chain[steps], color=colour(index), linewidth=0.35, alpha=0.7)
        left.set(title=parameter_label(name), xmargin=0)
        left.locator_params(axis="y", nbins=3)
        entries = _draw_ranks(right, chains)
        rhat = run.parameters[name]["rhat"]
        right.set_title(r"$\hat{R}$ " + ("undefined" if rhat is None else f"= {rhat:.3f}"))
    panels[-1, 0].set_xlabel("Draw")
    panels[-1, 1].set_xlabel("Rank among all draws")
    marks.legend_below(figure, entries)
    return figure


def _main_and_worst(run: Run) -> list[str]:
    known = run.parameters
    main = main_parameters(known)[:4]
    rest = [name for name in known if name not in main and not known[name].get("derived")]
    return main + sorted(rest, key=lambda name: -(known[name]["rhat"] or math.inf))[:2]


def _draw_ranks(axes: Axes, chains: Array) -> marks.Legend:
    ranks = chains.ravel().argsort().argsort().reshape(chains.shape)
    entries: marks.Legend = []
    for index, chain in enumerate(ranks):
        counts, edges = numpy.histogram(chain + 0.5, RANK_BINS, (0, ranks.size))
        (line,) = axes.step(edges, [counts[0], *counts], color=colour(index), linewidth=0.8)
        entries.append((line, f"chain {index + 1}"))
    even = chains.shape[1] / RANK_BINS
    axes.axhline(even, color=INK, linestyle="--", linewidth=0.6)
    axes.set(yticks=[], xlim=(0, ranks.size), ylim=(0, max(2 * even, axes.get_ylim()[1])))
    axes.locator_params(axis="x", nbins=4)
    return entries
