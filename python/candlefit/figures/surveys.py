"""What a fit says of the supernova surveys: populations, selection and systematics."""

import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.labels import parameter_label, plain
from candlefit.figures.style import (
    BLUE,
    GREY,
    INK,
    MOST_PANELS,
    colour,
    marker,
    new_figure,
    panel_grid,
    styled,
)
from candlefit.run import Run

MOST_SURVEYS_WITH_BANDS = 6


@styled
def populations(run: Run) -> Figure:
    """Mean stretch and colour before selection, against redshift, over the reported values.

    Bands hold 68% and 95%. With more than six surveys, each is a bar over its redshifts instead,
    with a 68% error bar.
    """
    table = marks.required_table(run, "supernovae_fitted")
    table = table[table["SURVEY"] != marks.CALIBRATORS]
    surveys = list(marks.groups(table, "SURVEY"))
    figure = new_figure(4.8, run)
    panels = figure.subplots(2, sharex=True)
    for axes, column, label in zip(
        panels, ["x1", "c"], ["Stretch $x_1$", "Colour $c$"], strict=True
    ):
        marks.draw_points(axes, table["zHD"], table[column], len(table), color=GREY, alpha=0.3)
        curves = marks.groups(marks.required_table(run, f"supernovae_mean_{column}"), "SURVEY")
        entries: marks.Legend = [(Line2D([], [], linestyle="", marker=".", color=GREY), "reported")]
        curves.pop(marks.CALIBRATORS, None)
        for index, name in enumerate(
            name for name in dict.fromkeys([*surveys, *curves]) if name in curves
        ):
            curve, shade = curves[name], colour(index)
            if len(curves) <= MOST_SURVEYS_WITH_BANDS:
                line = marks.draw_band(axes, curve, "zHD", shade)
                entries.append((line, "population mean" if name == "all" else plain(name, 22)))
                continue
            middle, first = numpy.sqrt(curve["zHD"].min() * curve["zHD"].max()), curve.iloc[0]
            axes.plot(curve["zHD"], curve["median"], color=shade, linewidth=0.7)
            axes.plot([middle, middle], [first["q16"], first["q84"]], color=shade)
            axes.plot(middle, first["median"], color=shade, marker=marker(index), markersize=4)
            entries.append(marks.group_entry(index, name))
        # The far tails of the data would flatten the curves.
        ends = [*table[column].quantile([0.02, 0.98])]
        ends += [end for curve in curves.values() for end in [*curve["q16"], *curve["q84"]]]
        lower, upper = min(ends), max(ends)
        if 0 < upper - lower < numpy.inf:
            axes.set_ylim(lower - 0.05 * (upper - lower), upper + 0.05 * (upper - lower))
        axes.set_ylabel(label)
    panels[1].set_xlabel("Redshift $z$")
    marks.log_x(panels[1])
    marks.legend_below(figure, entries)
    return figure


@styled
def selection(run: Run) -> Figure:
    """Each survey's selection curve, with 68% and 95% bands, over a histogram of its supernovae.

    Histograms are scaled to the height of the curve. The 48 largest surveys are drawn.
    """
    curves = marks.groups(marks.required_table(run, "supernovae_selection"), "SURVEY")
    surveys = marks.groups(marks.required_table(run, "supernovae_fitted"), "SURVEY")
    names = [name for name in surveys if name in curves][:MOST_PANELS]
    figure, panels = panel_grid(len(names), run, sharey=True)
    for axes, name in zip(panels, names, strict=True):
        magnitudes = surveys[name]["selection_magnitude"]
        bins = int(numpy.clip(numpy.sqrt(len(magnitudes)), 5, 40))
        counts, edges = numpy.histogram(magnitudes, bins)
        height = max(1.0, curves[name]["median"].max())
        axes.stairs(height * counts / counts.max(), edges, fill=True, color="#d0d0d0")
        line = marks.draw_band(axes, curves[name], "selection_magnitude", BLUE)
        axes.set_title(f"{plain(name, 14)} ({len(magnitudes):,})", fontsize=7)
    panels[0].set_ylim(bottom=0)
    figure.supxlabel("Selection magnitude $y$")
    figure.supylabel("Selection $S(y)$")
    handles = [line, Patch(color="#d0d0d0")]
    figure.legend(handles, ["fitted", "found, scaled"], loc="outside upper right", ncols=2)
    return figure


@styled
def systematics(run: Run, count: int = 15) -> Figure:
    """The `count` systematics that move cosmology most, beside their posteriors.

    A shift is that of one posterior standard deviation of the systematic. If cosmology is fixed,
    the systematics that the data pull furthest from zero are drawn.
    """
    if count < 1:
        raise InputError(f"count must be at least 1, not {count}")
    table = marks.required_table(run, "supernovae_systematics").set_index("SYSTEMATIC")
    known, shifts = run.parameters, list(table.columns)
    for key in ["q16", "median", "q84"]:
        values = [known.get(f"systematic[{name}]", {}).get(key) for name in table.index]
        table[key] = numpy.array(values, dtype=float)
    size = table[shifts[-1] if shifts else "median"].abs()
    largest = table.loc[size.sort_values(ascending=False).index[:count]]
    rows = numpy.arange(len(largest))

    figure = new_figure(0.9 + 0.2 * len(rows), run)
    panels = figure.subplots(1, len(shifts) + 1, sharey=True, squeeze=False)[0]
    for axes, shift in zip(panels, shifts, strict=False):
        axes.barh(rows, largest[shift], color=BLUE, height=0.65)
        axes.set_xlabel(f"Shift in {parameter_label(shift.removesuffix('_shift'))}")
    panels[-1].hlines(rows, largest["q16"], largest["q84"], color=INK)
    panels[-1].plot(largest["median"], rows, "o", color=INK, markersize=3)
    panels[-1].set_xlabel(r"Posterior of $\xi$ (68%)")
    for axes in panels:
        axes.axvline(0, color=GREY, linewidth=0.6, zorder=0)
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(left=False)
    panels[0].set_yticks(rows, [plain(name) for name in largest.index])
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    return figure
