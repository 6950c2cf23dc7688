"""Converts Union3's pickle to tables that candlefit reads."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from candlefit.data import array_pickle


def convert(path: Path) -> dict[str, bytes]:
    """Returns the uncompressed text of each table, by file name."""
    # Only the first dictionary has names. The second has the numbers that the authors fitted.
    labels, fitted, *_ = array_pickle.load(path)
    surveys = [PurePosixPath(name).name.removesuffix("_v1.txt") for name in labels["sample_names"]]
    identities = {
        "CID": np.array([PurePosixPath(name).name for name in labels["snpaths"]]),
        "SURVEY": np.array(surveys)[fitted["sample_list"] - 1],  # Stan counts from 1
    }
    depths = {
        "SURVEY": surveys,
        "CUT": fitted["est_mobs_cuts"],
        "WIDTH": fitted["est_mobs_sigmas"],
    }
    return {
        "supernovae.csv": _csv(identities | _light_curves(fitted)),
        "systematics.csv.gz": _csv(_systematics(identities, labels["calib_names"], fitted)),
        "survey_depths.csv": _csv(depths),
    }


def _light_curves(fitted: Mapping[str, Any]) -> dict[str, list[str]]:
    values, covariance = fitted["obs_mBx1c"], fitted["obs_mBx1c_cov"]
    columns = {"zHD": fitted["redshifts"], "zHEL": fitted["zhelio"]}
    for i, name in enumerate(["mB", "x1", "c"]):
        columns[name] = values[:, i]
        columns[f"{name}ERR"] = np.sqrt(covariance[:, i, i])
    columns |= {
        "COV_mB_x1": covariance[:, 0, 1],
        "COV_mB_c": covariance[:, 0, 2],
        "COV_x1_c": covariance[:, 1, 2],
        "HOST_LOGMASS": fitted["mass"],
        "HOST_LOGMASS_ERR": fitted["mass_err"],
        "P_HIGH_MASS": np.round(fitted["p_high_mass"], 8),
        "SEL_OFFSET": fitted["mobs_cut0"],
        "SEL_COLOR": fitted["mobs_cut1"],
    }
    return {name: _rounded(column, 8) for name, column in columns.items()}


def _systematics(
    identities: Mapping[str, Any], labels: list[str | tuple[object, ...]], fitted: Mapping[str, Any]
) -> dict[str, Any]:
    names = [label if isinstance(label, str) else ":".join(map(str, label)) for label in labels]
    shifts = fitted["d_mBx1c_d_calib"]  # supernova, quantity, systematic
    supernova, systematic = np.nonzero(shifts.any(axis=1))
    columns = {name: column[supernova] for name, column in identities.items()}
    columns["SYSTEMATIC"] = [names[k] for k in systematic]
    for i, name in enumerate(["dmB", "dx1", "dc"]):
        columns[name] = _rounded(shifts[supernova, i, systematic], 5)
    return columns


def _rounded(column: Iterable[float], digits: int) -> list[str]:
    return [f"{float(value):.{digits}g}" for value in column]


def _csv(columns: Mapping[str, Iterable[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode()
