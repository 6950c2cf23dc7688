"""The period-luminosity relation."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.labels import plain
from candlefit.figures.style import (
    BLUE,
    GREY,
    INK,
    MOST_PANELS,
    RED,
    colour,
    marker,
    new_figure,
    panel_grid,
    styled,
)
from candlefit.run import Run

MAGNITUDE_LABEL = "Absolute magnitude at [O/H] = 0"


@styled
def period_luminosity(run: Run) -> Figure:
    """The relation, with 68% and 95% credible bands, over the stars; brighter is upward.

    Distance, photometric offset and metallicity are taken out of each star. Without a shared
    relation, each host's median is drawn.
    """
    probes = [name for name in ["cepheids", "milky_way"] if marks.run_has(run, f"{name}_fitted")]
    if not probes:
        raise InputError(f"{run.folder} is not a fit to Cepheids")
    figure = new_figure(4.4, run)
    axes = figure.subplots()
    entries: marks.Legend = []
    shared = False
    if "cepheids" in probes:
        stars = run.table("cepheids_fitted")
        relations = marks.groups(marks.required_table(run, "cepheids_relation"), "HOST")
        shared = "all" in relations
        if shared:
            entries.append((marks.draw_band(axes, relations["all"], "PERIOD", INK), "relation"))
        entries += marks.ring_outliers(axes, stars, "PERIOD", "absolute")
        for index, (host, rows) in enumerate(marks.groups(stars, "HOST").items()):
            look = {"color": colour(index), "marker": marker(index)}
            marks.draw_points(axes, rows["PERIOD"], rows["absolute"], len(stars), **look)
            entries.append(marks.group_entry(index, host))
            if not shared and host in relations:
                axes.plot(relations[host]["PERIOD"], relations[host]["median"], color=colour(index))
    if "milky_way" in probes:
        stars = run.table("milky_way_fitted")
        if not shared or run.analysis["cepheids"]["pooling"] != "complete":
            marks.draw_band(axes, marks.required_table(run, "milky_way_relation"), "PERIOD", RED)
        handle = Line2D(stars["PERIOD"], stars["absolute"], linestyle="", marker="*", zorder=5)
        handle.set(color=RED, markersize=9, markeredgecolor="white", markeredgewidth=0.4)
        entries.insert(int(shared), (axes.add_line(handle), "Milky Way"))
    axes.set(xlabel="Period (days)", ylabel=MAGNITUDE_LABEL)
    marks.log_x(axes)
    axes.invert_yaxis()
    marks.legend_below(figure, entries)
    return figure


@styled
def period_luminosity_by_host(run: Run) -> Figure:
    """A panel for each of the 48 largest hosts, with its stars and the relation that it follows.

    Where a host has a relation of its own, the shared one is dashed.
    """
    stars = marks.required_table(run, "cepheids_fitted")
    relations = marks.groups(marks.required_table(run, "cepheids_relation"), "HOST")
    hosts = list(marks.groups(stars, "HOST").items())[:MOST_PANELS]
    shared = relations.get("all")
    figure, panels = panel_grid(len(hosts), run, sharex=True, sharey=True)
    marks.log_x(panels[0], (1, 3))
    for axes, (host, rows) in zip(panels, hosts, strict=True):
        crowd = max(150, len(stars))
        marks.draw_points(axes, rows["PERIOD"], rows["absolute"], crowd, color=GREY)
        marks.ring_outliers(axes, rows, "PERIOD", "absolute")
        marks.draw_band(axes, relations[host if host in relations else "all"], "PERIOD", BLUE)
        if shared is not None and host in relations:
            axes.plot(shared["PERIOD"], shared["median"], "--", color=INK, linewidth=0.7, zorder=5)
        axes.set_title(f"{plain(host, 14)} ({len(rows):,})", fontsize=7)
    panels[0].invert_yaxis()
    figure.supxlabel("Period (days)")
    figure.supylabel(MAGNITUDE_LABEL)
    return figure
