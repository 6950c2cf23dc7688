"""Simulation-based calibration. The long runs are those of docs/validation.md."""

import re

import numpy as np
import pandas
import pytest

from program import ROOT, candlefit, read_json

EXAMPLES = ROOT / "examples/calibration"
SUPERNOVA_PRIORS = re.sub(
    r"\nw = .*", "", "[priors]" + (EXAMPLES / "supernovae.toml").read_text().split("[priors]")[1]
)
TABLE = '[supernovae]\ntable = "supernovae.csv"\nsystematics = "systematics.csv"\n'
DEPTHS = '[supernovae.selection]\ndepths = "depths.csv"\n'


def made_up_table(folder, size):
    candlefit("simulate", "-o", folder, "--size", size)
    (folder / "depths.csv").write_text(
        "SURVEY,CUT,WIDTH\nnearby,17.5,0.6\nwide,21.5,0.5\ndeep,24.2,0.4\n"
    )
    return pandas.read_csv(folder / "supernovae.csv")


def photometric(folder, size):
    """Returns the right analysis, and one that takes every object for a Type Ia."""
    table, random = made_up_table(folder, size), np.random.default_rng(1)
    deep = table["SURVEY"] == "deep"
    table["zHDERR"] = np.where(deep, 0.04 * (1 + table["zHD"]), 0)
    table["PROB"] = np.where(table["SURVEY"] == "nearby", -9, random.beta(2, 0.5, size))
    table.to_csv(folder / "supernovae.csv", index=False)
    (folder / "cov.csv").write_text("wide_red,deep_red\n4,4.8\n4.8,9\n")
    rest = f'uncertain_redshifts = true\nsystematics_covariance = "cov.csv"\n{DEPTHS}'
    right = f'{TABLE}classifier = "PROB"\n{rest}{SUPERNOVA_PRIORS}'
    return right, TABLE + rest + SUPERNOVA_PRIORS


def ladder(folder, size):
    """Returns the right analysis, and one whose anchor is too far by 0.1 mag."""
    made_up_table(folder, size)
    hosts = ["near", "middle", "far"]
    rows = "".join(f"sn{3 * k + 1},{hosts[k % 3]}\n" for k in range(12))
    (folder / "calibrators.csv").write_text("CID,HOST\n" + rows)
    priors = re.sub(r"\nH0 = .*", "", SUPERNOVA_PRIORS)
    right = (
        f'[cepheids]\n{TABLE}calibrators = "calibrators.csv"\n{DEPTHS}{priors}'
        "pl_intercept = { normal = [-5.9, 0.2] }\npl_slope = { normal = [-3.3, 0.2] }\n"
        "pl_metallicity = { normal = [-0.2, 0.2] }\npl_scatter = { normal = [0, 0.2] }\n"
        'H0 = { uniform = [60, 80] }\n"mu[anchor]" = { normal = [29.4, 0.03] }\n'
    ) + "".join(f'"mu[{host}]" = {{ normal = [32, 0.7] }}\n' for host in hosts)
    return right, right.replace("29.4", "29.5")


def example(name, mistake=None):
    def analyses(folder, size):
        right = (EXAMPLES / f"{name}.toml").read_text()
        if mistake is None:
            return right, (EXAMPLES / f"{name}_unselected.toml").read_text()
        return right, re.sub(mistake, "", right)

    return analyses


MODELS = {
    "cepheids": example("cepheids"),
    "supernovae": example("supernovae"),
    "dust": example("dust", r"\w+_range = .*"),
    "two_stretches": example("two_stretches", r"(stretch =|\w*fast\w* =).*"),
    "photometric": photometric,
    "ladder": ladder,
}
LONG = {"cepheids": 200, "supernovae": 500, "dust": 300, "two_stretches": 300}
LONG |= {"photometric": 300, "ladder": 400}


def calibrate(model, size, rounds, folder, wrong):
    right, mistaken = MODELS[model](folder, size if model != "ladder" else size // 2)
    (folder / "right.toml").write_text(right)
    (folder / "wrong.toml").write_text(mistaken)
    options = ["--fit-with", folder / "wrong.toml"] if wrong else []
    options += ["--prior", "--sizes", size, "--rounds", rounds, "-o", folder / "out"]
    print(candlefit("calibrate", folder / "right.toml", *options, status=3 if wrong else 0).stdout)
    return read_json(folder / "out/calibration.json")["sizes"][0]


def runs(rounds, **by_model):
    quick = [("cepheids", 100, 80), ("supernovae", 150, 80)]
    return quick + [
        pytest.param(model, size, by_model.get(model, rounds), marks=pytest.mark.long)
        for model, size in LONG.items()
    ]


@pytest.mark.parametrize(("model", "size", "rounds"), runs(200, cepheids=500, supernovae=500))
def test_ranks_are_uniform_under_the_right_model(tmp_path, model, size, rounds):
    result = calibrate(model, size, rounds, tmp_path, wrong=False)
    assert len(result["failed_rounds"]) <= 0.02 * rounds
    assert "log_likelihood" in result["parameters"]
    assert model != "ladder" or "H0" in result["parameters"]
    assert all(entry["ranks_uniform"] for entry in result["parameters"].values())


@pytest.mark.parametrize(("model", "size", "rounds"), runs(60))
def test_ranks_are_not_uniform_under_a_wrong_model(tmp_path, model, size, rounds):
    result = calibrate(model, size, rounds, tmp_path, wrong=True)
    assert "are not uniform" in result["failures"][-1]
