"""A fit's results, read from its folder."""

from __future__ import annotations

import json
import tomllib
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from candlefit.errors import InputError
from candlefit.tables import read_table

if TYPE_CHECKING:
    import arviz
    import getdist
    import pandas


class Run:
    """A finished fit. docs/run-folder.md describes the files behind it."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._scratch: object = None  # keeps a temporary folder alive
        self.folder = Path(folder).absolute()
        if not (self.folder / "summary.json").is_file():
            raise InputError(
                f"{folder} is not the folder of a finished fit: it has no summary.json"
            )
        self.summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_bytes())

    @property
    def converged(self) -> bool:
        """Whether the diagnostics passed. If not, `summary["failures"]` says why."""
        return bool(self.summary["converged"])

    @property
    def blinded(self) -> bool:
        """Whether secret offsets hide the cosmology."""
        return bool(self.summary.get("blinded"))

    @property
    def parameters(self) -> dict[str, dict[str, float]]:
        """Each parameter's mean, deviation, quantiles and diagnostics."""
        return dict(self.summary["parameters"])

    @cached_property
    def analysis(self) -> dict[str, Any]:
        """The analysis, with every default and prior written out."""
        return tomllib.loads((self.folder / "analysis.toml").read_text(encoding="utf-8"))

    @property
    def truth(self) -> dict[str, float]:
        """The true values of simulated data, from the analysis's `[truth]`; otherwise nothing."""
        return dict(self.analysis.get("truth", {}))

    def table(self, name: str) -> pandas.DataFrame:
        """One of the folder's CSV files, such as `supernovae_fitted`."""
        return read_table(self.folder / f"{name}.csv")

    def to_arviz(self) -> arviz.InferenceData:
        """The draws and the sampler's statistics."""
        import arviz

        with arviz.rc_context({"data.load": "eager"}):  # a later fit may replace the file
            return arviz.from_netcdf(self.folder / "posterior.nc")

    def to_getdist(self) -> getdist.MCSamples:
        """The draws, with LaTeX labels and the priors' ranges, in the order of `parameters`."""
        import getdist

        getdist.chains.print_load_details = False
        return getdist.loadMCSamples(str(self.folder / "getdist/chain"), no_cache=True)

    def to_pandas(self) -> pandas.DataFrame:
        """The draws, with a column for each parameter, indexed by chain and draw."""
        import numpy
        import pandas

        sampler = self.summary["sampler"]
        chains = range(sampler["chains"])
        draws = [numpy.loadtxt(self.folder / f"getdist/chain_{k + 1}.txt")[:, 2:] for k in chains]
        index = pandas.MultiIndex.from_product(
            [chains, range(sampler["draws"])], names=["chain", "draw"]
        )
        return pandas.DataFrame(numpy.concatenate(draws), index, list(self.parameters))

    def report(self, *others: Run) -> Path:
        """Writes report.html and the figures, with `others` in the contours. Returns the page."""
        from candlefit.report import write_report

        return write_report(self.folder, [other.folder for other in others])

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        state = ("converged" if self.converged else "FAILED") + (", BLINDED" * self.blinded)
        return f"<Run in {self.folder}: {state}>"

    def _repr_html_(self) -> str:
        from candlefit.report import notebook_summary

        return notebook_summary(self)
