"""A made-up Hubble diagram with a dense covariance, laid out like that of Pantheon+."""

from pathlib import Path

import numpy
import pandas
from astropy.cosmology import FlatLambdaCDM
from numpy.typing import NDArray

Array = NDArray[numpy.float64]


def make_diagram(count: int, seed: int = 1) -> tuple[pandas.DataFrame, Array]:
    """Returns the table, in flat LCDM with Om = 0.3, H0 = 70 and MB = -19.3, and its covariance."""
    random = numpy.random.default_rng(seed)
    z = numpy.geomspace(0.011, 1.0, count)
    z[-count // 50 :] = numpy.linspace(1.05, 2.26, len(z[-count // 50 :]))
    helio = z + random.normal(0, 0.001, count)
    waves = numpy.cos(numpy.outer(numpy.log1p(z), numpy.arange(1, 21)) + random.uniform(0, 6, 20))
    shifts = 0.005 * numpy.hstack([waves, random.normal(size=(count, 20))])
    errors = random.uniform(0.1, 0.2, count)
    modulus = FlatLambdaCDM(70, 0.3).distmod(z).value + 5 * numpy.log10((1 + helio) / (1 + z))
    noise = errors * random.normal(size=count) + shifts @ random.normal(size=40)
    names = [f"sn{k}" for k in range(count)]
    table = pandas.DataFrame(
        {"CID": names, "zHD": z, "zHEL": helio, "m_b_corr": modulus - 19.3 + noise}
    )
    return table, numpy.diag(errors**2) + shifts @ shifts.T


def write_diagram(
    folder: Path,
    table: pandas.DataFrame,
    covariance: Array,
    model: str = "flat_lcdm",
    rest: str = "",
) -> Path:
    """Returns the analysis file. `rest` continues its [hubble_diagram] section."""
    table.to_csv(folder / "diagram.dat", sep=" ", index=False)
    values = "\n".join(map("{:.10f}".format, covariance.ravel()))
    (folder / "diagram.cov").write_text(f"{len(table)}\n{values}\n")
    path = folder / "diagram.toml"
    path.write_text(
        f"[cosmology]\nmodel = '{model}'\n[hubble_diagram]\ntable = 'diagram.dat'\n"
        f"covariance = 'diagram.cov'\ncovariance_kind = 'total'\n{rest}\n"
    )
    return path
