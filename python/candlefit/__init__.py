"""Bayesian cosmology from standard candles. docs/python.md is the guide."""

from candlefit._core import version as __version__
from candlefit.api import calibrate, check, compare, efficiency, fit, loglike, simulate, unblind
from candlefit.batch import fit_many
from candlefit.errors import DiagnosticsWarning, InputError
from candlefit.model import Model
from candlefit.result import Result
from candlefit.run import Run

__all__ = [
    "DiagnosticsWarning",
    "InputError",
    "Model",
    "Result",
    "Run",
    "__version__",
    "calibrate",
    "check",
    "compare",
    "efficiency",
    "fit",
    "fit_many",
    "loglike",
    "simulate",
    "unblind",
]
