"""Refits, covariances and the error budget."""

import json

import numpy as np
import pandas
import pytest
from astropy.cosmology import FlatLambdaCDM

from program import candlefit, fit, read_json, write_analysis

PLAIN = 'colour = "normal"\noutliers = false\n'
MANY = ("--draws", 4000)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    candlefit("simulate", "-o", folder, "--size", 300)
    return folder


def likelihood(folder, table, lines, systematics):
    truth = read_json(table.with_name("truth.json"))
    point = {name: value for name, value in truth.items() if not name.startswith("systematic")}
    (folder / "point.json").write_text(json.dumps(point | systematics))
    analysis = write_analysis(folder, table, lines, '[supernovae.selection]\ncurve = "cdf"')
    return json.loads(candlefit("loglike", analysis, "--at", folder / "point.json").stdout)


def test_a_refit_is_its_scaled_difference(survey, tmp_path):
    table = pandas.read_csv(survey / "supernovae.csv")
    refit = table.assign(c=table["c"] + 0.02 * table["zHD"], zHD=table["zHD"] + 1e-4)
    refit[1:].sample(frac=1, random_state=1).to_csv(tmp_path / "FITOPT001.FITRES", index=False)
    distance = FlatLambdaCDM(70, 0.3).comoving_distance
    shifts = table[["CID"]].assign(SYSTEMATIC="FITOPT001", dx1=0, dc=0.01 * table["zHD"])
    shifts["dmB"] = -2.5 * np.log10((distance(refit["zHD"]) / distance(table["zHD"])).value)
    shifts[1:].to_csv(tmp_path / "shifts.csv", index=False)

    results = [
        likelihood(tmp_path, survey / "supernovae.csv", lines, {"systematic[FITOPT001]": 2})
        for lines in [
            'fitopts = [{ table = "FITOPT001.FITRES", scale = 0.5 }]',
            'systematics = "shifts.csv"',
            'fitopts = "FITOPT001.FITRES"',
        ]
    ]
    assert results[0]["pointwise"] == pytest.approx(results[1]["pointwise"], abs=1e-3)
    assert results[0]["pointwise"] != pytest.approx(results[2]["pointwise"], abs=0.1)
    summary = fit(tmp_path / "mine.toml", tmp_path / "run")
    assert "no fit of sn1" in " ".join(summary["rows"]["notes"])
    assert (
        fit(tmp_path / "run/analysis.toml", tmp_path / "again")["parameters"]
        == summary["parameters"]
    )


def tilts(survey, folder, matter=0.3):
    """Two systematics that act just as Om does near this value, and 200 that do nothing."""
    table = pandas.read_csv(survey / "supernovae.csv")
    more, less = (
        FlatLambdaCDM(70, om).distmod(table["zHD"]).value for om in (matter + 0.005, matter - 0.005)
    )
    by_matter = (more - less) / 0.01
    rows = [
        table[["CID"]].assign(SYSTEMATIC=name, dmB=size * by_matter, dx1=0, dc=0)
        for name, size in [("tilt_a", 0.03), ("tilt_b", 0.02)]
    ]
    idle = [f"idle:{k}" for k in range(200)]
    rows.append(pandas.DataFrame(dict(CID="sn1", SYSTEMATIC=idle, dmB=0, dx1=0, dc=0)))
    pandas.concat(rows).to_csv(folder / "tilts.csv", index=False)
    return f'{PLAIN}systematics = "tilts.csv"\n'


@pytest.mark.parametrize("correlation", [0, 0.8])
def test_the_budget_finds_what_each_group_adds(survey, tmp_path, correlation):
    plain = fit(write_analysis(tmp_path, survey / "supernovae.csv", PLAIN), tmp_path / "run")
    lines = tilts(survey, tmp_path, plain["parameters"]["Om"]["mean"])
    if correlation:
        (tmp_path / "cov.csv").write_text(f"tilt_b,tilt_a\n1,{correlation}\n{correlation},1\n")
        lines += 'systematics_covariance = "cov.csv"\n'
    lines += '[supernovae.budget]\na = "tilt_a"\nb = ["*_b"]\n'
    fit(write_analysis(tmp_path, survey / "supernovae.csv", lines), tmp_path / "run", *MANY)
    budget = pandas.read_csv(tmp_path / "run/supernovae_budget.csv", index_col="GROUP")
    together = correlation * 0.03 * 0.02
    # The distances are not quite linear in Om, and 16,000 draws leave 4%.
    assert budget.loc["a", "Om_sd"] == pytest.approx(np.sqrt(0.03**2 + together), rel=0.12)
    assert budget.loc["b", "Om_sd"] == pytest.approx(np.sqrt(0.02**2 + together), rel=0.12)
    idle = budget.loc["other systematics"]  # squaring one estimate would give about 0.04
    assert (idle["systematics"], idle["Om_share"]) == (200, pytest.approx(0, abs=0.02))


def test_a_fixed_systematic_leaves_its_partner_its_own_variance(survey, tmp_path):
    plain = fit(write_analysis(tmp_path, survey / "supernovae.csv", PLAIN), tmp_path / "run")
    (tmp_path / "cov.csv").write_text("tilt_b,tilt_a\n1,0.8\n0.8,1\n")
    lines = tilts(survey, tmp_path, plain["parameters"]["Om"]["mean"])
    lines += 'systematics_covariance = "cov.csv"\n[supernovae.budget]\na = "tilt_a"\n'
    priors = '[priors]\n"systematic[tilt_b]" = 0'
    fit(write_analysis(tmp_path, survey / "supernovae.csv", lines, priors), tmp_path / "run", *MANY)
    budget = pandas.read_csv(tmp_path / "run/supernovae_budget.csv", index_col="GROUP")
    assert budget.loc["a", "Om_sd"] == pytest.approx(0.03, rel=0.12)


def test_namesakes_with_refits_can_be_simulated_and_fitted(survey, tmp_path):
    table = pandas.read_csv(survey / "supernovae.csv")
    deep = table[table["SURVEY"] == "deep"].sort_values("zHD").index
    table.loc[deep[[0, -1]], "CID"] = "twin"
    table.to_csv(tmp_path / "twins.csv", index=False)
    table.assign(mB=table["mB"] + 0.01).to_csv(tmp_path / "refit.csv", index=False)
    analysis = write_analysis(tmp_path, tmp_path / "twins.csv", 'fitopts = "refit.csv"')
    candlefit("simulate", analysis, "-o", tmp_path / "mock")
    assert fit(tmp_path / "mock/analysis.toml", tmp_path / "run")["rows"]["used"] == 300


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('[supernovae.budget]\na = "tlt*"', "no systematic matches 'tlt*'"),
        ('[supernovae.budget]\na = "tilt*"\nb = "*_b"', "in the group 'a' too"),
        ('systematics_covariance = "unknown.csv"', "tilt_a"),
        ('systematics_covariance = "impossible.csv"', "not positive definite"),
        ('[supernovae.vary]\ndust_tau = "host"', "dust_tau"),
        ('[supernovae.vary]\nmean_c = "redshift"', "without redshift_nodes"),
        ('[supernovae.groups]\nfar = ["wide", "deap"]', "deep"),
        ('[supernovae.groups]\nwide = ["deep"]', "also the name of a survey"),
        ('classifier = "PROB_IA"', "PROB_IA"),
        ("smearing_grows = true", "cannot apply"),
    ],
)
def test_what_cannot_work_is_refused(survey, tmp_path, lines, message):
    (tmp_path / "unknown.csv").write_text("tilt_aa,tilt_b\n1,0\n0,1\n")
    (tmp_path / "impossible.csv").write_text("tilt_a,tilt_b\n1,2\n2,1\n")
    analysis = write_analysis(tmp_path, survey / "supernovae.csv", tilts(survey, tmp_path) + lines)
    assert message in candlefit("fit", analysis, "-o", tmp_path / "run", status=2).stderr
