"""Data that say little must give back the prior, or a message, and never a confident number."""

import pandas
import pytest

from program import candlefit, fit, read_json, write_analysis

PRIOR_SD = 0.98 / 12**0.5  # of Om


@pytest.fixture
def table(survey):
    return pandas.read_csv(survey / "supernovae.csv")


def saved(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


def assert_nothing_learned(summary):
    assert summary["parameters"]["Om"]["sd"] == pytest.approx(PRIOR_SD, rel=0.1)
    assert any(warning.startswith("Om reaches both edges") for warning in summary["warnings"])


def test_two_supernovae_say_nothing(table, tmp_path):
    assert_nothing_learned(fit(saved(table.iloc[[5, 250]], tmp_path), tmp_path, status=(0, 3)))


def test_one_redshift_gives_the_slopes_and_no_cosmology(table, tmp_path):
    wide = table[table["SURVEY"] == "wide"]
    (tmp_path / "one").mkdir()
    template = saved(wide.assign(zHD=0.2, zHEL=0.2), tmp_path / "one")
    candlefit("simulate", template, "-o", tmp_path)
    summary = fit(tmp_path / "supernovae.csv", tmp_path / "run")
    assert_nothing_learned(summary)
    alpha = summary["parameters"]["alpha"]
    assert alpha["sd"] < 0.03
    assert alpha["mean"] == pytest.approx(0.14, abs=3.5 * alpha["sd"])


def test_a_survey_of_one_changes_next_to_nothing(survey, table, tmp_path):
    before = fit(survey / "supernovae.csv", tmp_path / "before")["parameters"]
    table.loc[7, "SURVEY"] = "lonely"
    after = fit(saved(table, tmp_path), tmp_path / "after")["parameters"]
    assert after["Om"]["mean"] == pytest.approx(before["Om"]["mean"], abs=0.2 * before["Om"]["sd"])
    assert after["mean_x1[lonely]"]["sd"] > 0.7  # one stretch, from a population of width 1


def test_a_node_without_data_keeps_its_prior(survey, tmp_path):
    analysis = write_analysis(tmp_path, survey / "supernovae.csv", "redshift_nodes = [0, 3, 4]")
    node = fit(analysis, tmp_path / "run")["parameters"]["mean_x1[2]"]
    assert node["mean"] == pytest.approx(0, abs=4 * node["mcse"])
    assert node["sd"] == pytest.approx(2, rel=0.08)


def test_errors_of_zero_are_named(table, tmp_path):
    done = candlefit("fit", saved(table.assign(cERR=0), tmp_path), "-o", tmp_path, status=2)
    assert "cERR is zero" in done.stderr
    table.loc[3, "mBERR"] = 0
    candlefit("fit", saved(table, tmp_path), "-o", tmp_path / "run")
    (dropped,) = read_json(tmp_path / "run/summary.json")["rows"]["dropped"]
    assert (dropped["line"], dropped["reason"]) == (5, "mBERR is zero")


def test_a_slope_against_one_colour_is_not_claimed(table, tmp_path):
    summary = fit(saved(table.assign(c=0.0), tmp_path), tmp_path, status=(0, 3))
    assert any(warning.startswith("beta reaches both edges") for warning in summary["warnings"])
