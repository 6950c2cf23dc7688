"""A posterior for other samplers to drive."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

from candlefit import _core
from candlefit.scratch import Scratch
from candlefit.sources import AnalysisLike, Source, analysis_source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Model:
    """An analysis's priors and likelihood.

    `values` are those of the free parameters, in the order of `names`. A `position` is the same
    point in candlefit's own coordinates, which have no bounds and suit gradient samplers.
    """

    def __init__(self, analysis: AnalysisLike) -> None:
        self._scratch = Scratch()
        self.__setstate__(analysis_source(analysis, self._scratch.path).portable())

    def __getstate__(self) -> Source:
        return self._source

    def __setstate__(self, source: Source) -> None:
        self._source = source
        self._evaluator = _core.Evaluator(_core.Source(*source))
        self.names: list[str] = self._evaluator.names()
        self.bounds: list[tuple[float, float]] = self._evaluator.bounds()

    def log_likelihood(self, values: ArrayLike) -> float:
        """With every normalising constant."""
        return self._evaluator.log_likelihood(values)[0]

    def pointwise(self, values: ArrayLike) -> NDArray[np.float64]:
        """The log-likelihood of each object, in table order."""
        return self._evaluator.pointwise(values)

    def log_prior(self, values: ArrayLike) -> float:
        """Minus infinity outside `bounds`."""
        return self._evaluator.log_prior(values)[0]

    def log_posterior(self, values: ArrayLike) -> float:
        """Prior times likelihood, as emcee takes it."""
        return self.log_posterior_and_gradient(values)[0]

    def log_posterior_and_gradient(self, values: ArrayLike) -> tuple[float, NDArray[np.float64]]:
        """The gradient is exact."""
        prior, by_prior = self._evaluator.log_prior(values)
        if prior == -math.inf:
            return prior, by_prior
        likelihood, by_likelihood = self._evaluator.log_likelihood(values)
        return prior + likelihood, by_prior + by_likelihood

    def log_density(self, position: ArrayLike) -> tuple[float, NDArray[np.float64]]:
        """The log posterior of a position, Jacobian included, and its gradient."""
        return self._evaluator.log_density(position)

    def values_at(self, position: ArrayLike) -> NDArray[np.float64]:
        """The parameters at a position."""
        return self._evaluator.values_at(position)

    def position_of(self, values: ArrayLike) -> NDArray[np.float64]:
        """The inverse of `values_at`."""
        return self._evaluator.position_of(values)

    def approximate_draws(self, count: int, seed: int = 1) -> NDArray[np.float64]:
        """Rows of values from a Gaussian around the mode, to start walkers from."""
        return self._evaluator.approximate_draws(count, seed)

    def to_cobaya(self) -> dict[str, Any]:
        """Input for `cobaya.run`, with an MCMC sampler whose proposal is tuned already.

        Cobaya's names are identifiers, so `cut[SDSS]` becomes `cut_SDSS`. It also wants bounds:
        where a prior has none, they lie 50 posterior standard deviations out.
        """
        import numpy as np

        names = [re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_") for name in self.names]
        names = [name if names.count(name) == 1 else f"{name}_{k}" for k, name in enumerate(names)]
        draws = self.approximate_draws(100 + 20 * len(names))
        parameters = {}
        for name, (lower, upper), column in zip(names, self.bounds, draws.T, strict=True):
            centre, width = float(np.median(column)), float(np.std(column))
            box = {
                "min": lower if math.isfinite(lower) else centre - 50 * width,
                "max": upper if math.isfinite(upper) else centre + 50 * width,
            }
            start = {"dist": "norm", "loc": centre, "scale": width / 2}
            parameters[name] = {"prior": box, "ref": start, "proposal": width}

        def term(function: Any) -> dict[str, Any]:
            return {
                "external": lambda **given: function([given[name] for name in names]),
                "input_params": names,
            }

        return {
            "params": parameters,
            "likelihood": {
                "candlefit_priors": term(self.log_prior),
                "candlefit": term(self.log_likelihood),
            },
            "sampler": {"mcmc": {"covmat": np.atleast_2d(np.cov(draws.T)), "covmat_params": names}},
        }
