"""Found fractions beside the curves that `candlefit efficiency` fitted to them."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from candlefit._core import OutputFolder
from candlefit.figures.labels import plain
from candlefit.figures.style import BLUE, INK, RED, new_figure, styled
from candlefit.sources import Place
from candlefit.tables import read_table

MOST_SURVEYS = 24
LABELS = {
    "y": "Selection magnitude $y$",
    "zHD": "Redshift $z$",
    "x1": "Stretch $x_1$",
    "c": "Colour $c$",
}


@styled
def found_fractions(folder: Place) -> Figure:
    """A row for each of the first 24 surveys: the found fractions, with 68% intervals, and what the
    curve predicts for the same events.
    """
    surveys = json.loads((Path(folder) / "efficiency.json").read_bytes())["surveys"]
    table = read_table(Path(folder) / "efficiency.csv")
    names = list(surveys)[:MOST_SURVEYS]
    variables = [name for name in LABELS if (table["against"] == name).any()] or ["y"]
    figure = new_figure(0.6 + 1.6 * len(names))
    rows = figure.subplots(len(names), len(variables), squeeze=False)
    for name, panels in zip(names, rows, strict=True):
        for variable, axes in zip(variables, panels, strict=True):
            bins = table[(table["SURVEY"] == name) & (table["against"] == variable)]
            axes.vlines(bins["value"], bins["q16"], bins["q84"], color=INK, linewidth=0.6)
            axes.plot(bins["value"], bins["fraction"], "o", color=INK, markersize=2, label="events")
            axes.plot(bins["value"], bins["curve"], color=BLUE, label="curve")
            axes.set_ylim(bottom=0)
            axes.locator_params(nbins=4)
        failed = bool(surveys[name]["failures"])
        title = ("any survey" if name == "*" else plain(name)) + (": BAD FIT" if failed else "")
        panels[0].set_title(title, loc="left", color=RED if failed else INK)
        panels[0].set_ylabel("Fraction found")
    for variable, axes in zip(variables, rows[-1], strict=True):
        axes.set_xlabel(LABELS[variable])
    rows[0, 0].legend()
    return figure


def write_figure(folder: Path) -> Path:
    """Draws `found_fractions` into the folder, as PNG and PDF. Returns the PNG's path."""
    from candlefit.report.export import save_figure

    names = ["efficiency.png", "efficiency.pdf"]
    with OutputFolder(folder, "efficiency-figure", names) as output:
        save_figure(found_fractions(folder), *map(output.staged, names))
        output.publish()
    return folder / names[0]
