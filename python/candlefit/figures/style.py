"""The look that all figures share."""

import io
import math
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from candlefit.run import Run

WIDTH = 7.1  # inches: the text of a two-column journal
MOST_PANELS = 48
BLUE, ORANGE, RED, GREY, INK = "#0072b2", "#e69f00", "#c1121f", "#9a9a9a", "#1a1a1a"

# Okabe and Ito's, which colour-blind readers can tell apart. Seven colours and six markers give
# 42 different pairs.
COLOURS = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#5d3a9b"]
MARKERS = "os^Dv*"

SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Serif",
    "mathtext.fontset": "dejavuserif",
    "font.size": 9,
    "text.hinting": "no_hinting",  # so that text is as wide in the PDF as in the PNG
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.h_pad": 0.05,
    "axes.titlesize": 8,
    "axes.titlepad": 3,
    "axes.titley": 1.0,  # placing titles automatically is slow in a large grid
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "figure.labelsize": 9,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "xtick.direction": "in",
    "ytick.direction": "in",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}

Arguments = ParamSpec("Arguments")


class NotebookFigure(Figure):
    """Shows itself in a notebook even if pyplot has never been started."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=120)
        return image.getvalue()


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Applies our settings for the length of the call."""

    @wraps(draw)
    def draw_styled(*arguments: Arguments.args, **options: Arguments.kwargs) -> Figure:
        with matplotlib.style.context(SETTINGS, after_reset=True):
            return draw(*arguments, **options)

    return draw_styled


def new_figure(height: float, *runs: Run, width: float = WIDTH) -> Figure:
    """An empty figure. That of a failed or blinded fit says so, since it may travel alone."""
    figure = NotebookFigure(figsize=(width, height), layout="constrained")
    if not all(run.converged for run in runs):
        figure.suptitle("FAILED FIT: do not use", color=RED, weight="bold")
    elif any(run.blinded for run in runs):
        figure.suptitle("BLINDED", color=RED, weight="bold")
    return figure


def panel_grid(count: int, *runs: Run, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """A figure of `count` small panels."""
    columns = count if count <= 3 else min(5, math.ceil(math.sqrt(count)))
    rows = math.ceil(count / columns)
    figure = new_figure(0.7 + rows * min(2.3, 0.72 * WIDTH / columns), *runs)
    panels = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for index in range(count, len(panels)):
        panels[index].remove()
        panels[index - columns].tick_params(labelbottom=True)
    for axes in panels[:count]:
        axes.locator_params(nbins=4)
    return figure, panels[:count]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]
