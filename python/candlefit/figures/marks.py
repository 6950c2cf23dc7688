"""Points, bands and legends that several figures draw."""

from collections.abc import Sequence
from typing import Any

import numpy
import pandas
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from numpy.typing import ArrayLike

from candlefit.errors import InputError
from candlefit.figures.labels import plain
from candlefit.figures.style import INK, colour, marker
from candlefit.run import Run

CALIBRATORS = "calibrators"  # the survey of supernovae whose hosts have distances
MOST_VECTOR_POINTS = 5000
MOST_LEGEND_ENTRIES = 42

Legend = list[tuple[Artist, str]]


def required_table(run: Run, name: str) -> pandas.DataFrame:
    if not run_has(run, name):
        raise InputError(f"{run.folder} has nothing in {name}.csv, which this figure draws")
    return run.table(name)


def run_has(run: Run, name: str) -> bool:
    """Whether the table is there, with a row below its header."""
    path = run.folder / f"{name}.csv"
    if not path.is_file():
        return False
    with path.open("rb") as lines:
        return bool(lines.readline() and lines.readline())


def groups(table: pandas.DataFrame, column: str) -> dict[str, pandas.DataFrame]:
    """The rows of each survey or host. The largest is first, so that it is drawn underneath."""
    parts = [(str(name), rows) for name, rows in table.groupby(column, sort=False)]
    return dict(sorted(parts, key=lambda part: -len(part[1])))


def draw_points(axes: Axes, x: ArrayLike, y: ArrayLike, crowd: int, **look: Any) -> None:
    """`crowd` counts all points in the panel. Many make a PDF huge, so they become an image."""
    size, alpha = (
        (4, 0.9) if crowd < 150 else (2.4, 0.75) if crowd <= MOST_VECTOR_POINTS else (1, 0.4)
    )
    usual: dict[str, Any] = {
        "marker": "o",
        "markersize": size,
        "alpha": alpha,
        "markeredgewidth": 0,
    }
    axes.plot(x, y, linestyle="", rasterized=crowd > MOST_VECTOR_POINTS, **(usual | look))


def draw_error_bars(
    axes: Axes, x: ArrayLike, y: ArrayLike, error: ArrayLike, shade: str, alpha: float = 0.3
) -> None:
    # One broken line draws far faster than a line for each point.
    ends = numpy.asarray(y)[:, None] + numpy.outer(numpy.asarray(error), [-1, 1, numpy.nan])
    axes.plot(numpy.repeat(x, 3), ends.ravel(), color=shade, linewidth=0.4, alpha=alpha, zorder=1)


def ring_outliers(axes: Axes, table: pandas.DataFrame, x: str, y: str) -> Legend:
    outliers = table[table["p_outlier"] > 0.5]
    if outliers.empty:
        return []
    look: dict[str, Any] = {"color": INK, "fillstyle": "none", "markeredgewidth": 0.5}
    size = 5 if len(table) <= MOST_VECTOR_POINTS else 2
    draw_points(axes, outliers[x], outliers[y], len(table), markersize=size, **look)
    return [(Line2D([], [], linestyle="", marker="o", markersize=5, **look), "likely outlier")]


def draw_band(axes: Axes, curve: pandas.DataFrame, x: str, shade: str) -> Line2D:
    """The median, with its 68% and 95% credible bands."""
    for lower, upper, alpha in [("q025", "q975", 0.15), ("q16", "q84", 0.28)]:
        axes.fill_between(
            curve[x], curve[lower], curve[upper], color=shade, alpha=alpha, linewidth=0, zorder=3
        )
    return axes.plot(curve[x], curve["median"], color=shade, zorder=4)[0]


def group_entry(index: int, name: str) -> tuple[Artist, str]:
    handle = Line2D([], [], linestyle="", marker=marker(index), color=colour(index), markersize=4)
    return handle, plain(name, 22)


def legend_below(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Makes the figure taller by what the legend takes."""
    shown = list(entries[: MOST_LEGEND_ENTRIES + 3])
    if len(shown) < len(entries):
        shown.append((Line2D([], [], linestyle=""), f"and {len(entries) - len(shown)} more"))
    handles, labels = zip(*shown, strict=True)
    column_inches = 0.45 + 0.068 * max(map(len, labels))
    columns = max(1, min(len(shown), int(figure.get_figwidth() / column_inches)))
    figure.set_figheight(figure.get_figheight() + 0.16 * -(-len(shown) // columns))
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=columns,
        columnspacing=1.2,
        handlelength=1.4,
        handletextpad=0.5,
    )


def log_x(axes: Axes, steps: Sequence[float] = (1, 2, 5)) -> None:
    """A logarithmic axis that reads 0.1, 0.2, 0.5."""
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
