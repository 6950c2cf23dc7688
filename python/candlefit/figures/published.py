"""Published distances, beside the fit to them."""

from matplotlib.figure import Figure

from candlefit.figures import marks
from candlefit.figures.style import GREY, INK, colour, marker, new_figure, styled
from candlefit.run import Run

BAO_LABELS = {
    "DM_over_rs": r"$D_\mathrm{M}/r_\mathrm{d}$",
    "DH_over_rs": r"$D_\mathrm{H}/r_\mathrm{d}$",
    "DV_over_rs": r"$D_\mathrm{V}/r_\mathrm{d}$",
}


@styled
def published_diagram(run: Run) -> Figure:
    """The rows of `[hubble_diagram]` against redshift, by survey, with the residuals below."""
    table = marks.required_table(run, "hubble_diagram_fitted")
    flow = table[table["IS_CALIBRATOR"] == 0].sort_values("zHD")
    table["SURVEY"] = table["SURVEY"].where(table["IS_CALIBRATOR"] == 0, "calibrators")
    figure = new_figure(4.8, run)
    above, below = figure.subplots(2, sharex=True, height_ratios=[2, 1.1])
    surveys = marks.groups(table, "SURVEY")
    for index, rows in enumerate(surveys.values()):
        if len(table) <= marks.MOST_VECTOR_POINTS:
            bars = rows["zHD"], rows["residual"], rows["error"]
            marks.draw_error_bars(below, *bars, colour(index), 1 if len(table) < 150 else 0.3)
        for axes, y in [(above, "value"), (below, "residual")]:
            marks.draw_points(
                axes, rows["zHD"], rows[y], len(table), color=colour(index), marker=marker(index)
            )
    (line,) = above.plot(flow["zHD"], flow["model"], color=INK, linewidth=0.8)
    below.axhline(0, color=INK, linewidth=0.8)
    # Surveys give likely contaminants errors of many magnitudes, which must not set the scale.
    typical = table["error"].median()
    precise = table[table["error"] <= 4 * typical]
    reach = 1.1 * (precise["residual"].abs().max() + typical)
    above.set_ylabel("Standardised magnitude or modulus")
    below.set(xlabel="Redshift $z$", ylabel="Residual (mag)", ylim=(-reach, reach))
    marks.log_x(below)
    names = [marks.group_entry(index, name) for index, name in enumerate(surveys)]
    marks.legend_below(figure, [(line, "model"), *(names if len(names) > 1 else [])])
    return figure


@styled
def bao_distances(run: Run) -> Figure:
    """Each point of `[bao]` over its posterior mean, in a panel for each kind of distance."""
    table = marks.required_table(run, "bao_fitted")
    kinds = marks.groups(table, "quantity")
    figure = new_figure(2.4, run)
    panels = figure.subplots(1, len(kinds), sharex=True, sharey=True, squeeze=False)[0]
    for index, (axes, (kind, rows)) in enumerate(zip(panels, kinds.items(), strict=True)):
        z, model = rows["z"], rows["model"]
        spread = rows["model_sd"] / model
        axes.axhline(1, color=INK, linewidth=0.8)
        axes.vlines(z, 1 - spread, 1 + spread, color=GREY, linewidth=6, alpha=0.5)
        ratio, error = rows["value"] / model, rows["error"] / model
        axes.errorbar(z, ratio, error, fmt=marker(index), color=colour(index), markersize=4)
        axes.set(title=BAO_LABELS[kind], xlabel="Redshift $z$")
    panels[0].set_ylabel("Data / model")
    return figure
