"""A run's draws, and GetDist's densities of them."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy
from numpy.typing import NDArray

from candlefit.errors import InputError
from candlefit.run import Run

Array = NDArray[numpy.float64]

FEWEST_VALUES_FOR_DENSITY = 30


def read_draws(run: Run, names: Sequence[str]) -> dict[str, Array]:
    """Each name's draws, by chain and draw. Parsing only these columns saves seconds."""
    order = list(run.parameters)
    for name in names:
        if name not in order:
            raise InputError(f"{run.folder} has no free or derived parameter named {name}")
    columns = [2 + order.index(name) for name in names]
    chains = [
        numpy.loadtxt(run.folder / f"getdist/chain_{k + 1}.txt", usecols=columns, ndmin=2)
        for k in range(run.summary["sampler"]["chains"])
    ]
    return dict(zip(names, numpy.moveaxis(numpy.array(chains), 2, 0), strict=True))


class Densities:
    """Smooth densities of some parameters, corrected for the edges of their priors."""

    def __init__(self, run: Run, names: Sequence[str]) -> None:
        from getdist import MCSamples

        self.draws = {name: draws.ravel() for name, draws in read_draws(run, names).items()}
        # A failed fit's chains may be stuck or infinite, and then have no density.
        self._keys = {
            name: f"p{index}"
            for index, (name, draws) in enumerate(self.draws.items())
            if numpy.isfinite(draws).all() and len(numpy.unique(draws)) >= FEWEST_VALUES_FOR_DENSITY
        }
        if not self._keys:
            return
        ranges = _prior_ranges(run)
        with _quiet_getdist():
            self._samples = MCSamples(
                samples=numpy.column_stack([self.draws[name] for name in self._keys]),
                names=list(self._keys.values()),
                ranges={key: ranges[name] for name, key in self._keys.items() if name in ranges},
                sampler="uncorrelated",  # nearly so, and it spares GetDist's autocorrelations
                settings={"fine_bins_2D": 128},
            )

    def is_smooth(self, *names: str) -> bool:
        return all(name in self._keys for name in names)

    def curve(self, name: str) -> tuple[Array, Array]:
        """Values and their density, which peaks at one."""
        if not self.is_smooth(name):
            draws = self.draws[name]
            values = numpy.unique(draws[numpy.isfinite(draws)])
            return values.repeat(3), numpy.tile([0.0, 1.0, 0.0], len(values))
        with _quiet_getdist():
            density = self._samples.get1DDensity(self._keys[name])
        visible = numpy.flatnonzero(0.002 * density.P.max() < density.P)
        part = slice(visible[0], visible[-1] + 1)
        return density.x[part], density.P[part] / density.P.max()

    def surface(self, x: str, y: str) -> Any:
        """GetDist's Density2D."""
        with _quiet_getdist():
            return self._samples.get2DDensity(self._keys[x], self._keys[y])


def _prior_ranges(run: Run) -> dict[str, list[float | None]]:
    def rows(suffix: str) -> list[list[str]]:
        text = (run.folder / f"getdist/chain.{suffix}").read_text(encoding="utf-8")
        return [line.split() for line in text.splitlines()]

    spellings = [row[0].removesuffix("*") for row in rows("paramnames")]
    names = dict(zip(spellings, run.parameters, strict=True))
    return {
        names[name]: [None if end == "N" else float(end) for end in ends]
        for name, *ends in rows("ranges")
    }


@contextmanager
def _quiet_getdist() -> Iterator[None]:
    """GetDist prints its progress, and logs each choice of bandwidth to the root logger."""
    from getdist import chains

    printing, level = chains.print_load_details, logging.root.manager.disable
    chains.print_load_details = False
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        chains.print_load_details = printing
        logging.disable(level)
