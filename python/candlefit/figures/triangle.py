"""Contours of pairs of parameters."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from candlefit.errors import InputError
from candlefit.figures import marks
from candlefit.figures.draws import Densities
from candlefit.figures.labels import parameter_label, plain
from candlefit.figures.style import INK, WIDTH, colour, new_figure, styled
from candlefit.report.parameters import main_parameters
from candlefit.run import Run

USUAL_PARAMETERS = 5


@styled
def contours(
    run: Run,
    *others: Run,
    parameters: Sequence[str] | None = None,
    labels: Sequence[str] | None = None,
) -> Figure:
    """GetDist's 68% and 95% contours and marginal densities, with `others` overlaid.

    `parameters` are by default the five main ones, and `labels` the names of the folders. Dashed
    lines mark the first run's truth, if its data were simulated.
    """
    runs = [run, *others]
    known = {name: None for each in runs for name in each.parameters}
    names = list(dict.fromkeys(parameters or main_parameters(known)[:USUAL_PARAMETERS]))
    for name in names:
        if name not in known:
            raise InputError(f"no run has a free or derived parameter named {name}")
    labels = _labels(runs, labels)

    side = min(WIDTH, 1.8 + 1.3 * len(names))
    figure = new_figure(side, *runs, width=side)
    panels = _triangle(figure, names)
    entries: marks.Legend = []
    for index, (each, label) in enumerate(zip(runs, labels, strict=True)):
        shared = [name for name in names if name in each.parameters]
        if not shared:
            raise InputError(f"{each.folder} has none of the parameters {', '.join(names)}")
        _draw_run(panels, Densities(each, shared), colour(index))
        if others:
            entries.append(_run_entry(index, each, label))
    entries += _mark_truth(panels, run.truth)
    for (x, y), axes in panels.items():
        if x != y:
            axes.set(xlim=panels[x, x].get_xlim(), ylim=panels[y, y].get_xlim())
    if entries and len(names) > 2:
        handles, texts = zip(*entries, strict=True)
        figure.legend(handles, texts, loc="upper right", fontsize=9, borderaxespad=2)
    elif entries:  # the empty corner is too small
        marks.legend_below(figure, entries)
    return figure


def has_w0_wa(run: Run) -> bool:
    return {"w", "wa"} <= run.parameters.keys()


@styled
def dark_energy(run: Run, *others: Run, labels: Sequence[str] | None = None) -> Figure:
    """The 68% and 95% contours of w0 and wa, with a cross at a cosmological constant."""
    runs = [run, *others]
    figure = new_figure(3.3, *runs, width=WIDTH / 2)
    axes = figure.subplots()
    panels = {("w", "wa"): axes}
    entries: marks.Legend = []
    for index, (each, label) in enumerate(zip(runs, _labels(runs, labels), strict=True)):
        _draw_run(panels, Densities(each, ["w", "wa"]), colour(index))
        if others:
            entries.append(_run_entry(index, each, label))
    (cross,) = axes.plot(-1, 0, "+", color=INK, markersize=8)
    axes.use_sticky_edges = False
    axes.set(xlabel="$w_0$", ylabel="$w_a$")
    entries += [(cross, r"$\Lambda$"), *_mark_truth(panels, run.truth)]
    marks.legend_below(figure, entries)
    return figure


def _run_entry(index: int, run: Run, label: str) -> tuple[Line2D, str]:
    text = plain(label, 30) + ("" if run.converged else " (failed)")
    return Line2D([], [], color=colour(index), linewidth=4), text


def _labels(runs: Sequence[Run], labels: Sequence[str] | None) -> Sequence[str]:
    if labels and len(labels) != len(runs):
        raise InputError(f"there are {len(labels)} labels for {len(runs)} runs")
    return labels or _folder_names(runs)


def _folder_names(runs: Sequence[Run]) -> list[str]:
    names = [run.folder.resolve().name for run in runs]
    if len(set(names)) == len(names):
        return names
    return ["/".join(run.folder.resolve().parts[-2:]) for run in runs]


def _triangle(figure: Figure, names: Sequence[str]) -> dict[tuple[str, str], Axes]:
    grid = figure.add_gridspec(len(names), len(names), wspace=0, hspace=0)
    panels = {}
    for row, y in enumerate(names):
        for column, x in enumerate(names[: row + 1]):
            axes = panels[x, y] = figure.add_subplot(grid[row, column])
            bottom, left = row == len(names) - 1, column == 0 and row > 0
            axes.locator_params(nbins=4, steps=[1, 2, 4, 5, 10])
            axes.tick_params(labelbottom=bottom, labelleft=left)
            axes.tick_params(axis="x", labelrotation=45 if len(names) > 3 else 0)
            axes.set_xlabel(parameter_label(x) if bottom else "")
            axes.set_ylabel(parameter_label(y) if left else "")
            if x == y:
                axes.set(yticks=[], ylim=(0, 1.08), xmargin=0.01)
    figure.align_labels()
    return panels


def _draw_run(panels: dict[tuple[str, str], Axes], densities: Densities, shade: str) -> None:
    for (x, y), axes in panels.items():
        if x not in densities.draws or y not in densities.draws:
            continue
        if x == y:
            axes.plot(*densities.curve(x), color=shade)
        elif densities.is_smooth(x, y):
            surface = densities.surface(x, y)
            grid = surface.x, surface.y, surface.P
            levels = surface.getContourLevels([0.95, 0.68])
            fills = [to_rgba(shade, 0.22), to_rgba(shade, 0.55)]
            axes.contourf(*grid, [*levels, 2 * surface.P.max()], colors=fills)
            axes.contour(*grid, levels, colors=shade, linewidths=0.6)
        else:
            draws = densities.draws
            marks.draw_points(axes, draws[x], draws[y], len(draws[x]), color=shade)


def _mark_truth(panels: dict[tuple[str, str], Axes], truth: dict[str, float]) -> marks.Legend:
    lines = []
    for (x, y), axes in panels.items():
        if x in truth:
            lines.append(axes.axvline(truth[x]))
        if y in truth and x != y:
            lines.append(axes.axhline(truth[y]))
    for line in lines:
        line.set(color=INK, linestyle="--", linewidth=0.7)
    return [(line, "truth") for line in lines[:1]]
