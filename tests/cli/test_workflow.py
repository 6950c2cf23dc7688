"""check, calibrate and compare, on data that the program simulates."""

import shutil
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

from program import PROGRAM, candlefit, fit, read_json, write_analysis


@pytest.fixture
def galaxies(tmp_path):
    (tmp_path / "model.toml").write_text(
        "[cepheids]\nmagnitude_limit = { far = 26 }\noutliers = true"
    )
    candlefit("simulate", tmp_path / "model.toml", "-o", tmp_path / "stars", "--size", 2000)
    return tmp_path / "stars"


@pytest.fixture
def line(tmp_path):
    """An analysis whose posterior is an exact Gaussian."""
    (tmp_path / "line.csv").write_text("PERIOD,MAG\n" + "".join(f"{p},20\n" for p in range(5, 25)))
    (tmp_path / "line.toml").write_text(
        "[cepheids]\ntable = 'line.csv'\nmagnitude_error = 0.2\n[priors]\nmu = 30\npl_scatter = 0"
    )
    return tmp_path / "line.toml"


def test_simulated_cepheids_give_back_their_truth(galaxies, tmp_path):
    summary = fit(galaxies / "analysis.toml", tmp_path / "run", "--latents")
    for name, truth in read_json(galaxies / "truth.json").items():
        found = summary["parameters"][name]
        assert found["mean"] == pytest.approx(truth, abs=3.5 * found["sd"]), name
    simulated = pd.read_csv(galaxies / "cepheids.csv")
    fitted = pd.read_csv(tmp_path / "run/cepheids_fitted.csv")
    pulls = (fitted["true_apparent"] - simulated["SIM_APPARENT"]) / fitted["true_apparent_sd"]
    assert np.std(pulls) == pytest.approx(1, abs=0.1)  # the scatter itself is known to 6%
    candlefit("check", tmp_path / "run")


def test_check_passes_the_right_model_and_a_refit_removes_it(survey, tmp_path):
    fit(survey / "analysis.toml", tmp_path)
    for threads in (1, 3):
        candlefit("check", tmp_path, "--threads", threads, "-o", tmp_path / f"with{threads}")
    assert read_json(tmp_path / "with1/check.json") == read_json(tmp_path / "with3/check.json")
    assert "Passed" in candlefit("check", tmp_path).stdout
    groups = {entry["group"] for entry in read_json(tmp_path / "check.json")["statistics"]}
    assert groups == {None, "nearby", "wide", "deep"}
    fit(survey / "analysis.toml", tmp_path, "--seed", 2)
    assert not (tmp_path / "check.json").exists()


def test_check_names_a_missing_mass_step_and_the_worst_object(tmp_path):
    (tmp_path / "model.toml").write_text("[supernovae]\noutliers = false\n[priors]\ndelta_0 = 0.15")
    candlefit("simulate", tmp_path / "model.toml", "-o", tmp_path)
    table = pd.read_csv(tmp_path / "supernovae.csv")
    table.loc[table["CID"] == "sn7", "mB"] -= 1
    table.to_csv(tmp_path / "edited.csv")
    fit(
        write_analysis(tmp_path, "edited.csv", "outliers = false", "[priors]\ndelta_0 = 0"),
        tmp_path / "run",
    )
    assert (
        "Hubble residuals fall with host mass"
        in candlefit("check", tmp_path / "run", status=3).stdout
    )
    worst = read_json(tmp_path / "run/check.json")["worst_objects"][0]
    assert (worst["object"], worst["residual"]) == ("sn7", "Hubble")
    assert worst["sigmas"] < -4


def test_prior_check_sets_replicates_beside_the_data(line, tmp_path):
    narrow = "\npl_intercept = { normal = [-6, 0.1] }\npl_slope = 0"
    line.write_text(line.read_text().replace("[priors]", "[priors]" + narrow))
    done = candlefit("check", "--prior", line, "-o", tmp_path / "out", status=3)
    assert "magnitude is lower than the priors allow" in done.stdout
    mean = read_json(tmp_path / "out/prior_check.json")["statistics"][0]
    exact = [24, np.sqrt(0.1**2 + 0.2**2 / 20)]
    assert [mean["replicated"], mean["replicated_sd"]] == pytest.approx(exact, abs=0.01)
    table = pd.read_csv(tmp_path / "out/cepheids_prior_replicates.csv")
    assert (table["magnitude"] == 20).all()
    assert table["magnitude_10"].mean() == pytest.approx(24, abs=0.5)


def test_changed_or_failed_runs_are_refused(survey, tmp_path):
    shutil.copy(survey / "supernovae.csv", tmp_path)
    fit(tmp_path / "supernovae.csv", tmp_path / "short", "--draws", 30, status=3)
    assert "failed its diagnostics" in candlefit("check", tmp_path / "short", status=2).stderr
    fit(tmp_path / "supernovae.csv", tmp_path / "run")
    pd.read_csv(survey / "supernovae.csv")[1:].to_csv(tmp_path / "supernovae.csv")
    assert "supernovae.csv has changed" in candlefit("check", tmp_path / "run", status=2).stderr
    assert "finished fit" in candlefit("compare", tmp_path, status=2).stderr


def test_compare_refuses_different_data(survey, run, galaxies, tmp_path):
    fit(
        write_analysis(tmp_path, survey / "supernovae.csv", "min_redshift = 0.05"), tmp_path / "far"
    )
    assert "300 objects in one" in candlefit("compare", run, tmp_path / "far", status=2).stderr
    fit(galaxies / "analysis.toml", tmp_path / "limited")
    (galaxies / "plain.toml").write_text("[cepheids]\ntable = 'cepheids.csv'\nhosts = 'hosts.csv'")
    fit(galaxies / "plain.toml", tmp_path / "plain")
    message = candlefit("compare", tmp_path / "limited", tmp_path / "plain", status=2).stderr
    assert "only one of them models log_period" in message


def test_a_fixed_truth_gives_honest_coverage_and_a_forecast(line, tmp_path):
    (tmp_path / "truth.json").write_text('{"pl_slope": -2.5}')
    options = ["--rounds", 200, "--sizes", "20,320", "--truth", tmp_path / "truth.json"]
    candlefit("calibrate", line, "-o", tmp_path / "out", *options)
    sizes = read_json(tmp_path / "out/calibration.json")["sizes"]
    exact = 0.2 / np.sqrt(20) / np.std(np.log10(np.arange(5, 25)))
    for size, shrinkage in zip(sizes, (1, 4), strict=True):
        slope = size["parameters"]["pl_slope"]
        assert slope["mean_sd"] == pytest.approx(exact / shrinkage, rel=0.01)
        # 3.5 standard errors of 200 rounds.
        assert abs(slope["bias"]) < 3.5 * slope["bias_error"]
        assert slope["pull_sd"] == pytest.approx(1, abs=0.18)
        assert slope["coverage_68"] == pytest.approx(0.68, abs=0.115)
        assert slope["coverage_95"] == pytest.approx(0.95, abs=0.054)
    rounds = pd.read_csv(tmp_path / "out/rounds.csv")
    assert set(rounds[rounds["parameter"] == "pl_slope"]["truth"]) == {-2.5}


def test_a_killed_calibration_resumes_to_the_same_result(line, tmp_path):
    arguments = ["calibrate", line, "--prior", "--rounds", "100", "-o"]
    candlefit(*arguments, tmp_path / "whole", "--threads", 3)
    with subprocess.Popen([PROGRAM, *arguments, tmp_path / "broken", "--threads", "1"]) as process:
        while sum(p.stat().st_size for p in tmp_path.glob("broken/.candlefit-rounds-*")) < 1000:
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    assert not (tmp_path / "broken/calibration.json").exists()
    (journal,) = tmp_path.glob("broken/.candlefit-rounds-*")
    journal.write_text(journal.read_text()[:-20])
    assert "resuming" in candlefit(*arguments, tmp_path / "broken").stderr
    for name in ("calibration.json", "rounds.csv"):
        assert (tmp_path / "broken" / name).read_text() == (tmp_path / "whole" / name).read_text()
    assert "resuming" not in candlefit(*arguments, tmp_path / "broken", "--seed", 2).stderr


def test_failed_rounds_are_reported_without_sinking_the_rest(line, tmp_path):
    # So few draws converge only most of the time.
    done = candlefit(
        "calibrate", line, "-o", tmp_path / "out", "--rounds", 40, "--draws", 250, status=(0, 3)
    )
    result = read_json(tmp_path / "out/calibration.json")["sizes"][0]
    failed = result["failed_rounds"]
    assert 0 < len(failed) < 38
    assert "R-hat" in failed[0]["reason"]
    assert f"Left out: {len(failed)} rounds" in done.stdout
    assert pd.read_csv(tmp_path / "out/rounds.csv")["round"].nunique() == 40 - len(failed)


def test_a_bare_prior_on_mu_leaves_anchors_and_redshifts_alone(galaxies, tmp_path):
    with (galaxies / "hosts.csv").open() as file:
        (galaxies / "three.csv").write_text("".join(row for row in file if "far" not in row))
    (galaxies / "bare.toml").write_text(
        "[cepheids]\ntable = 'cepheids.csv'\nhosts = 'three.csv'\n"
        "[priors]\nmu = { uniform = [25, 35] }"
    )
    found = fit(galaxies / "bare.toml", tmp_path / "run")["parameters"]
    assert found["mu[anchor]"]["sd"] == pytest.approx(0.03, rel=0.1)
    assert "H0" in found
    assert '"mu[far]" = { uniform = [25, 35] }' in (tmp_path / "run/analysis.toml").read_text()


def test_check_copes_with_fitted_limits(tmp_path):
    (tmp_path / "model.toml").write_text(
        "[cepheids]\nmagnitude_limit = 'fitted'\nmagnitude_error = 0.3"
    )
    candlefit("simulate", tmp_path / "model.toml", "-o", tmp_path / "stars", "--size", 200)
    fit(tmp_path / "stars/analysis.toml", tmp_path / "run")
    assert "Passed" in candlefit("check", tmp_path / "run").stdout


def test_calibrate_tells_experiments_apart(tmp_path):
    def calibrate(keys):
        (tmp_path / "simulated.toml").write_text(f"[cepheids]\n{keys}")
        (tmp_path / "fitted.toml").write_text("[cepheids]\npivot = 1")
        options = ["--fit-with", tmp_path / "fitted.toml", "--rounds", 3, "--sizes", 100]
        return candlefit(
            "calibrate", tmp_path / "simulated.toml", "-o", tmp_path / "out", *options
        ).stderr

    calibrate("magnitude_limit = 27")
    assert "resuming" not in calibrate("magnitude_limit = 25.5")
    found = read_json(tmp_path / "out/calibration.json")["sizes"][0]["parameters"]
    assert "pl_slope" in found
    assert "pl_intercept" not in found  # the two pivots differ
