"""The Cepheid benchmarks' data, written for Stan and for candlefit."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

# The ten simulated stars of F. Capel's Bayesian Workflow course: (period in days, magnitude).
TEN_STARS = [
    (71.5, 21.30057715),
    (45.0, 22.89477067),
    (19.9, 24.63106411),
    (30.6, 22.72569458),
    (8.8, 26.29936958),
    (75.2, 22.34729756),
    (21.5, 24.19867534),
    (22.0, 24.64700615),
    (34.5, 23.19478031),
    (87.4, 21.94968928),
]
TEN_STAR_MODULUS = 31.654966


def write_ten_stars(folder: Path) -> Path:
    """Returns the analysis file, which ends in its [priors]. stan.json is beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(TEN_STARS, columns=["PERIOD", "MAG"]).to_csv(folder / "stars.csv", index=False)
    periods, magnitudes = np.array(TEN_STARS).T
    stan = {
        "N": 10,
        "log_period": np.log10(periods)[:, None].tolist(),
        "absolute": list(magnitudes - TEN_STAR_MODULUS),
    }
    (folder / "stan.json").write_text(json.dumps(stan))
    (folder / "stars.toml").write_text(
        "[cepheids]\ntable = 'stars.csv'\npivot = 1\nmagnitude_error = 0.5\n"
        f"[priors]\nmu = {TEN_STAR_MODULUS}\npl_scatter = 0\n"
    )
    return folder / "stars.toml"


def write_sh0es_for_stan(table: Path, path: Path) -> None:
    stars = pd.read_csv(table)
    host, names = pd.factorize(stars["HOST"])
    period = np.log10(stars["PERIOD"] / 10)
    stan = {
        "N": len(stars),
        "H": len(names),
        "host": host + 1,
        "x": np.c_[period, stars["METALLICITY"], stars["PHOTOMETRY"] == "ground"],
        "magnitude": stars["MAG"],
        "error": stars["MAGERR"],
        "guess": (stars["MAG"] + 5.9 + 3.3 * period).groupby(host).mean(),
        "anchor": [list(names).index(name) + 1 for name in ("N4258", "LMC")],
    }
    path.write_text(json.dumps({key: np.asarray(value).tolist() for key, value in stan.items()}))
