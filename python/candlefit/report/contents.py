"""Which figures a folder's report has, and their captions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from candlefit import figures
from candlefit.figures.budget import budgeted_parameters
from candlefit.figures.galaxies import host_quantities
from candlefit.figures.marks import run_has
from candlefit.figures.predictive import replicated_probes
from candlefit.figures.triangle import has_w0_wa
from candlefit.run import Run


class Plate(NamedTuple):
    name: str
    title: str
    caption: str
    draw: Callable[[], Figure]


RUN_CAPTIONS = {
    "hubble_diagram": (
        "Hubble diagram",
        "Standardised distances and their residuals. Selection is not taken out of the points, "
        "so they lie below the model near a survey's limit. Arrowheads point to outliers beyond "
        "the frame.",
    ),
    "published_diagram": (
        "Hubble diagram, as published",
        "The table's values and their residuals from the posterior mean. Error bars are the "
        "covariance's diagonal, so they may be strongly correlated.",
    ),
    "bao_distances": (
        "Baryon acoustic oscillations",
        "Each distance over its posterior mean. Grey bars are one posterior standard deviation.",
    ),
    "dark_energy": (
        "Dark energy",
        "68% and 95% of the posterior of w(a) = w0 + wa (1 - a). The cross is a cosmological "
        "constant.",
    ),
    "period_luminosity": (
        "Period-luminosity relation",
        "Stars less their distance, photometric offset and metallicity term. Bands hold 68% and "
        "95% of the relation's posterior, and leave out the scatter of the stars.",
    ),
    "period_luminosity_by_host": (
        "Each galaxy's relation",
        "With 68% and 95% bands, and the number of stars. A shared relation is dashed.",
    ),
    "ridgeline": ("The galaxies", "Each galaxy's posterior density, scaled to one height."),
    "contours": ("Contours", "The regions that hold 68% and 95% of the posterior."),
    "populations": (
        "Populations",
        "Mean stretch and colour before selection. Bands hold 68% and 95%, and error bars 68%. "
        "The view leaves out the far tails of the reported values.",
    ),
    "distributions": (
        "Stretch and colour",
        "The reported values, and what the fit predicts with selection, cuts and noise. Bands "
        "hold 68% and 95% of replicates.",
    ),
    "selection": (
        "Selection",
        "Each survey's curve, with 68% and 95% bands, over the supernovae that it found. Their "
        "number is in brackets.",
    ),
    "systematics": (
        "Largest systematics",
        "How far one posterior standard deviation of each moves cosmology, and where the fit "
        "puts it.",
    ),
    "error_budget": (
        "Error budget",
        "The share of the variance that each group of systematics adds, with its Monte Carlo "
        "error. The number of systematics is in brackets.",
    ),
    "traces": (
        "Traces and ranks",
        "The main parameters, then the two others with the largest R-hat. Chains that have mixed "
        "overlap, and their ranks are flat.",
    ),
    "posterior_predictive": (
        "Posterior predictive",
        "The data should look like one more replicate.",
    ),
    "prior_predictive": (
        "Prior predictive",
        "The priors should be able to make data like these, among much else.",
    ),
}


def run_plates(run: Run, others: Sequence[Run]) -> list[Plate]:
    supernovae, cepheids = run_has(run, "supernovae_fitted"), run_has(run, "cepheids_fitted")
    own_relations = cepheids and run.table("cepheids_relation")["HOST"].nunique() > 1
    applies = {
        "hubble_diagram": supernovae,
        "published_diagram": run_has(run, "hubble_diagram_fitted"),
        "bao_distances": run_has(run, "bao_fitted"),
        "dark_energy": has_w0_wa(run),
        "period_luminosity": cepheids or run_has(run, "milky_way_fitted"),
        "period_luminosity_by_host": own_relations,
        "ridgeline": bool(host_quantities(run)),
        "contours": True,
        "populations": run_has(run, "supernovae_mean_x1"),
        "selection": run_has(run, "supernovae_selection"),
        "systematics": run_has(run, "supernovae_systematics"),
        "distributions": run_has(run, "supernovae_distributions"),
        "error_budget": bool(budgeted_parameters(run)),
        "traces": True,
        "posterior_predictive": bool(replicated_probes(run, "replicates")),
        "prior_predictive": bool(replicated_probes(run, "prior_replicates")),
    }
    plates = []
    for name, (title, caption) in RUN_CAPTIONS.items():
        if applies[name]:
            overlays = {"contours": others, "dark_energy": list(filter(has_w0_wa, others))}
            runs = [run, *overlays.get(name, [])]
            plates.append(Plate(name, title, caption, partial(getattr(figures, name), *runs)))
    return plates


def calibration_plates(folder: Path, calibration: dict[str, Any]) -> list[Plate]:
    plates = []
    for assessment in calibration["sizes"]:
        size = assessment["size"]
        if "band" in assessment:
            plates.append(
                Plate(
                    f"calibration_ecdfs_{size}",
                    f"Ranks with {size:,} objects",
                    "If the fits are calibrated, every curve stays in its band, but for a chance "
                    "of 1%. Up to twenty parameters are drawn, and any that leave come first.",
                    partial(figures.calibration_ecdfs, folder, size),
                )
            )
        if assessment["parameters"]:
            plates.append(
                Plate(
                    f"calibration_pulls_{size}",
                    f"Pulls with {size:,} objects",
                    "Unbiased fits with honest errors give bars that fill the grey band. With "
                    "fixed truths, a parameter that its prior holds has a shorter bar.",
                    partial(figures.calibration_pulls, folder, size),
                )
            )
    return plates
