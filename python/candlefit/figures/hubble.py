"""The Hubble diagram."""

import numpy
import pandas
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from candlefit.figures import marks
from candlefit.figures.style import INK, colour, marker, new_figure, styled
from candlefit.run import Run


@styled
def hubble_diagram(run: Run) -> Figure:
    """Distance modulus against redshift, by survey, with the residuals below.

    Selection is not taken out of the points, so they fall below the model near a survey's limit.
    Likely outliers are ringed, and arrowheads point to those beyond the residuals' frame. Error
    bars are left out above 5,000 supernovae. Calibrators are not drawn, since their distances do
    not follow from their redshifts.
    """
    table = marks.required_table(run, "supernovae_fitted")
    table = table[table["SURVEY"] != marks.CALIBRATORS]
    figure = new_figure(4.8, run)
    above, below = figure.subplots(2, sharex=True, height_ratios=[2, 1.1])
    surveys = marks.groups(table, "SURVEY")
    for index, rows in enumerate(surveys.values()):
        if len(table) <= marks.MOST_VECTOR_POINTS:
            bars = rows["zHD"], rows["hubble_residual"], rows["hubble_residual_error"]
            marks.draw_error_bars(below, *bars, colour(index))
        for axes, y in [(above, "mu"), (below, "hubble_residual")]:
            marks.draw_points(
                axes, rows["zHD"], rows[y], len(table), color=colour(index), marker=marker(index)
            )
    marks.ring_outliers(above, table, "zHD", "mu")
    rings = marks.ring_outliers(below, table, "zHD", "hubble_residual")

    model = table.sort_values("zHD")
    (line,) = above.plot(model["zHD"], model["mu_model"], color=INK, linewidth=0.8)
    below.axhline(0, color=INK, linewidth=0.8)
    above.set_ylabel(r"Distance modulus $\mu$ (mag)")
    below.set(xlabel="Redshift $z$", ylabel="Residual (mag)")
    _frame_residuals(below, table)
    marks.log_x(below)
    names = [marks.group_entry(index, name) for index, name in enumerate(surveys)]
    marks.legend_below(figure, [(line, "model"), *rings, *names])
    return figure


def _frame_residuals(axes: Axes, table: pandas.DataFrame) -> None:
    """Neither outliers nor huge error bars set the scale, or they would flatten the rest."""
    residuals = table["hubble_residual"]
    reach = 1.25 * residuals[table["p_outlier"] <= 0.5].abs().max()
    if not 0 < reach < numpy.inf:
        return
    axes.set_ylim(-reach, reach)
    for side, arrowhead in [(1, "^"), (-1, "v")]:
        beyond = table["zHD"][side * residuals > reach]
        edge = numpy.full(len(beyond), 0.94 * side * reach)
        marks.draw_points(axes, beyond, edge, len(table), color=INK, marker=arrowhead, markersize=3)
