"""The Cepheids' host galaxies, side by side."""

import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from candlefit.errors import InputError
from candlefit.figures.draws import Densities
from candlefit.figures.labels import plain
from candlefit.figures.style import BLUE, INK, new_figure, styled
from candlefit.report.parameters import elements
from candlefit.run import Run

QUANTITIES = {
    "mu": "Distance modulus (mag)",
    "pl_intercept": "Intercept (mag)",
    "pl_slope": "Slope (mag per dex)",
}
RIDGE_HEIGHT = 1.35  # rows
WIDEST_SPREAD = 100  # of the medians, in typical standard deviations; beyond it, needles


def host_quantities(run: Run) -> list[str]:
    """Those that differ from galaxy to galaxy."""
    return [base for base in QUANTITIES if elements(run.parameters, base)]


@styled
def ridgeline(run: Run) -> Figure:
    """Each galaxy's posterior of distance, and of intercept and slope where it has its own.

    If galaxies lie too far apart for one scale, each is centred on its median, which is written
    beside it. A tick marks the truth of simulated data.
    """
    bases = host_quantities(run)
    if not bases:
        raise InputError(f"{run.folder} has no parameter that differs between galaxies")
    known = run.parameters
    families = {base: elements(known, base) for base in bases}
    hosts = list(dict.fromkeys(host for family in families.values() for host in family))
    first = families[bases[0]]
    hosts.sort(key=lambda host: (known[first[host]]["median"] or 0) if host in first else 0)
    densities = Densities(run, [name for family in families.values() for name in family.values()])

    height = 1.0 + len(hosts) * (0.3 if len(hosts) <= 20 else 0.19)
    figure = new_figure(height, run, width=min(7.1, 2.6 + 2 * len(bases)))
    panels = figure.subplots(1, len(bases), sharey=True, squeeze=False)[0]
    for axes, (base, family) in zip(panels, families.items(), strict=True):
        rows = {hosts.index(host): name for host, name in family.items()}
        _draw_ridges(axes, run, densities, rows, QUANTITIES[base])
    panels[0].set_yticks(range(len(hosts)), [plain(host, 22) for host in hosts])
    panels[0].set_ylim(-0.4, len(hosts) - 0.8 + RIDGE_HEIGHT)
    return figure


def _draw_ridges(
    axes: Axes, run: Run, densities: Densities, rows: dict[int, str], label: str
) -> None:
    known, truth = run.parameters, run.truth
    medians = {name: known[name]["median"] or 0.0 for name in rows.values()}
    typical_sd = numpy.median([known[name]["sd"] or 0.0 for name in medians])
    centred = numpy.ptp(list(medians.values())) > WIDEST_SPREAD * typical_sd
    for row, name in sorted(rows.items(), reverse=True):  # lower ridges stand in front
        values, density = densities.curve(name)
        origin = medians[name] if centred else 0.0
        top = row + RIDGE_HEIGHT * density
        axes.fill_between(
            values - origin, row, top, facecolor="#b9d7ea", edgecolor=BLUE, linewidth=0.6, alpha=0.9
        )
        if name in truth:
            axes.plot([truth[name] - origin] * 2, [row, row + 0.7], color=INK)
        if centred:
            place = axes.get_yaxis_transform()
            axes.text(1.01, row, f"{origin:.3f}", transform=place, fontsize=7.5, va="center")
    axes.set_xlabel(f"{label}\nless the median at right" if centred else label)
    axes.locator_params(axis="x", nbins=5)
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="#e4e4e4", linewidth=0.5)
    axes.tick_params(left=False)
    axes.spines[["left", "right", "top"]].set_visible(False)
