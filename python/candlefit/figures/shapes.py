"""The distributions of stretch and colour."""

import numpy
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from candlefit.figures import marks
from candlefit.figures.style import BLUE, ORANGE, new_figure, styled
from candlefit.run import Run


@styled
def distributions(run: Run) -> Figure:
    """Reported stretches and colours, under those that the fit predicts, with 68% and 95% bands.

    The prediction includes selection, cuts and noise. The second line is the population itself.
    """
    table = marks.required_table(run, "supernovae_distributions")
    figure = new_figure(2.9, run)
    labels = {"x1": "Stretch $x_1$", "c": "Colour $c$"}
    for axes, (name, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
        rows = table[table["VARIABLE"] == name]
        half = (rows["value"].iloc[1] - rows["value"].iloc[0]) / 2
        edges = numpy.append(rows["value"] - half, rows["value"].iloc[-1] + half)
        axes.stairs(rows["reported"], edges, fill=True, color="#d0d0d0")
        predicted = marks.draw_band(axes, rows, "value", BLUE)
        (population,) = axes.plot(rows["value"], rows["population"], color=ORANGE, linestyle="--")
        axes.set(xlabel=label, ylabel="Supernovae in a bin", ylim=(0, None))
    entries = [(Patch(color="#d0d0d0"), "reported"), (predicted, "predicted")]
    marks.legend_below(figure, [*entries, (population, "before selection and noise")])
    return figure
