"""Figures of a fit or a calibration. Each function returns a matplotlib Figure.

None goes through pyplot, so your backend, settings and open figures stay as they were.
"""

from candlefit.figures.budget import error_budget
from candlefit.figures.calibration import calibration_ecdfs, calibration_pulls
from candlefit.figures.cepheids import period_luminosity, period_luminosity_by_host
from candlefit.figures.chains import traces
from candlefit.figures.efficiency import found_fractions
from candlefit.figures.galaxies import ridgeline
from candlefit.figures.hubble import hubble_diagram
from candlefit.figures.predictive import posterior_predictive, prior_predictive
from candlefit.figures.published import bao_distances, published_diagram
from candlefit.figures.shapes import distributions
from candlefit.figures.surveys import populations, selection, systematics
from candlefit.figures.triangle import contours, dark_energy

__all__ = [
    "bao_distances",
    "calibration_ecdfs",
    "calibration_pulls",
    "contours",
    "dark_energy",
    "distributions",
    "error_budget",
    "found_fractions",
    "hubble_diagram",
    "period_luminosity",
    "period_luminosity_by_host",
    "populations",
    "posterior_predictive",
    "prior_predictive",
    "published_diagram",
    "ridgeline",
    "selection",
    "systematics",
    "traces",
]
