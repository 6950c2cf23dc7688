import json

import numpy as np
import pandas as pd
import pytest

from program import candlefit, fit, read_json


def pulls(summary, truth):
    found = summary["parameters"]
    return {k: (found[k]["mean"] - v) / found[k]["sd"] for k, v in truth.items() if k in found}


def test_a_fit_recovers_a_chosen_truth_only_with_selection(tmp_path):
    (tmp_path / "model.toml").write_text("[priors]\nsystematic = 0")
    (tmp_path / "truth.json").write_text('{"Om": 0.4, "beta": 2.6, "cut[deep]": 23.9}')
    survey = tmp_path / "survey"
    options = ["--size", 6000, "--truth", tmp_path / "truth.json"]
    candlefit("simulate", tmp_path / "model.toml", "-o", survey, *options)
    truth = read_json(survey / "truth.json")
    assert (truth["Om"], truth["beta"]) == (0.4, 2.6)

    # The largest of 23 unit normals exceeds 3.7 once in 200 times.
    right = pulls(fit(survey / "analysis.toml", tmp_path / "right"), truth)
    assert len(right) == 23
    assert max(map(abs, right.values())) < 3.7

    (survey / "blind.toml").write_text(
        "[supernovae]\ntable = 'supernovae.csv'\n[supernovae.selection]\ncurve = 'none'"
    )
    wrong = pulls(fit(survey / "blind.toml", tmp_path / "wrong"), truth)
    assert max(map(abs, wrong.values())) > 5


def test_a_template_keeps_its_redshifts_and_errors(survey, tmp_path):
    candlefit("simulate", survey / "analysis.toml", "-o", tmp_path, "--seed", 4)
    old, new = (pd.read_csv(folder / "supernovae.csv") for folder in (survey, tmp_path))
    kept = ["CID", "SURVEY", "zHD", "mBERR", "COV_mB_c", "P_HIGH_MASS"]
    pd.testing.assert_frame_equal(old[kept], new[kept])
    assert (old["mB"] != new["mB"]).all()


def test_loglike_gives_the_gradient_of_its_own_value(survey, tmp_path):
    def loglike(point):
        (tmp_path / "point.json").write_text(json.dumps(point))
        done = candlefit("loglike", survey / "analysis.toml", "--at", tmp_path / "point.json")
        return json.loads(done.stdout)

    truth = read_json(survey / "truth.json")
    centre = loglike(truth)
    assert centre["objects"][:2] == ["sn1", "sn2"]
    assert sum(centre["pointwise"]) == pytest.approx(centre["log_likelihood"], abs=1e-9)
    for name in ["Om", "cut[wide]", "outlier_fraction"]:
        up, down = (loglike(truth | {name: truth[name] + step}) for step in (1e-6, -1e-6))
        slope = (up["log_likelihood"] - down["log_likelihood"]) / 2e-6
        assert centre["gradient"][name] == pytest.approx(slope, abs=1e-4)


def test_fitted_values_cover_the_simulated_ones(survey, run):
    simulated = pd.read_csv(survey / "supernovae.csv")
    fitted = pd.read_csv(run / "supernovae_fitted.csv")
    assert list(fitted["CID"]) == list(simulated["CID"])
    for name in ["mB", "x1", "c"]:
        pull = (fitted[f"true_{name}"] - simulated[f"SIM_{name}"]) / fitted[f"true_{name}_sd"]
        assert np.std(pull) == pytest.approx(1, abs=4 / np.sqrt(2 * len(pull)))


def test_a_large_sample_mixes_along_the_share_of_smearing(tmp_path):
    """In the parameters' own coordinates, a tenth as many draws would be effective."""
    blue = {f"mean_c[{survey}]": -0.04 for survey in ["nearby", "wide", "deep"]}
    (tmp_path / "blue.json").write_text(json.dumps(blue))
    candlefit("simulate", "-o", tmp_path, "--size", 20_000, "--truth", tmp_path / "blue.json")
    summary = fit(tmp_path / "analysis.toml", tmp_path / "run", "--draws", 250, status=(0, 3))
    assert summary["parameters"]["scatter_share_c"]["ess_bulk"] > 500


def test_every_command_that_reads_a_table_tells_of_its_dropped_rows(survey, tmp_path):
    analysis = tmp_path / "analysis.toml"
    tables = f'table = "{survey}/supernovae.csv"\nsystematics = "{survey}/systematics.csv"'
    analysis.write_text(f"[supernovae]\n{tables}\nmin_redshift = 0.03")
    for arguments in [
        ["loglike", "--at", survey / "truth.json"],
        ["simulate", "-o", tmp_path / "again"],
        ["calibrate", "-o", tmp_path / "rounds", "--rounds", 2],
    ]:
        assert " dropped: " in candlefit(arguments[0], analysis, *arguments[1:]).stderr
