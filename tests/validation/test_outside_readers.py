"""ArviZ and GetDist open a run, and find in it what summary.json says."""

import arviz
import getdist
import numpy as np
import pandas as pd
import pytest

from program import fit, read_json


def assert_arviz_agrees(folder):
    summary = read_json(folder / "summary.json")
    data = arviz.from_netcdf(folder / "posterior.nc")
    for name, ours in summary["parameters"].items():
        base, _, element = name.partition("[")
        variable = data.posterior[base]
        draws = (variable.sel({f"{base}_dim_0": element[:-1]}) if element else variable).values
        theirs = {
            "mean": draws.mean(),
            "sd": draws.std(ddof=1),
            "rhat": arviz.rhat(draws),
            "ess_bulk": arviz.ess(draws, method="bulk"),
            "ess_tail": arviz.ess(draws, method="tail"),
            "mcse": arviz.mcse(draws).item(),
        }
        levels = {"q025": 0.025, "q16": 0.16, "median": 0.5, "q84": 0.84, "q975": 0.975}
        theirs |= {key: np.quantile(draws, level) for key, level in levels.items()}
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, rel=1e-8), name
    assert summary["sampler"]["e_bfmi"] == pytest.approx(list(arviz.bfmi(data)))
    assert data.sample_stats["diverging"].dtype == bool
    assert data.sample_stats["tree_depth"].max() == summary["sampler"]["max_tree_depth"]


def assert_getdist_agrees(folder):
    samples = getdist.loadMCSamples(str(folder / "getdist/chain"), no_cache=True)
    means = [entry["mean"] for entry in read_json(folder / "summary.json")["parameters"].values()]
    assert list(samples.getMeans()) == pytest.approx(means, rel=1e-10)
    return samples


def test_arviz_agrees(run):
    assert_arviz_agrees(run)


@pytest.mark.parametrize("draws", [25, 75])
def test_arviz_agrees_on_short_chains_of_odd_length(survey, tmp_path, draws):
    fit(survey / "analysis.toml", tmp_path, "--draws", draws, "--chains", 3, status=3)
    assert_arviz_agrees(tmp_path)


def test_getdist_agrees(run):
    samples = assert_getdist_agrees(run)
    assert (samples.ranges.getLower("Om"), samples.ranges.getUpper("sigma_c")) == (0.01, None)
    assert samples.paramNames.parWithName("delta_inf").isDerived


def test_drawn_true_values_agree_with_the_exact_moments(run):
    posterior = arviz.from_netcdf(run / "posterior.nc").posterior
    fitted = pd.read_csv(run / "supernovae_fitted.csv")
    assert list(posterior["supernovae"].values) == list(fitted["CID"])
    # The table averages 200 draws, which leaves an error of at most 0.07 standard deviations.
    for name in ["true_mB", "true_x1", "true_c"]:
        draws, sd = posterior[name].values, fitted[f"{name}_sd"]
        assert np.abs((draws.mean((0, 1)) - fitted[name]) / sd).max() < 0.2
        assert np.abs(draws.std((0, 1)) / sd - 1).max() < 0.1


def test_awkward_names_stay_text(survey, tmp_path):
    names = {"nearby": "a b/#*?$%", "wide": "a_b/_*?$%", "deep": '=Ω["x"], \\y'}
    table = pd.read_csv(survey / "supernovae.csv").replace({"SURVEY": names})
    table.to_csv(tmp_path / "table.csv", index=False)
    summary = fit(tmp_path / "table.csv", tmp_path / "run")
    assert all(f"cut[{name}]" in summary["parameters"] for name in names.values())
    assert_arviz_agrees(tmp_path / "run")
    assert_getdist_agrees(tmp_path / "run")
    again = fit(tmp_path / "run/analysis.toml", tmp_path / "again")
    assert again["parameters"] == summary["parameters"]
