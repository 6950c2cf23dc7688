"""Linear Gaussian models, whose answers can be written down."""

import arviz
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cepheid_samples import TEN_STAR_MODULUS, TEN_STARS
from program import candlefit, fit, read_json

PERIODS, MAGNITUDES = np.array(TEN_STARS).T
DESIGN = np.c_[np.ones(10), np.log10(PERIODS)]
ABSOLUTE = MAGNITUDES - TEN_STAR_MODULUS
FLAT = "pl_intercept = 'flat'\npl_slope = 'flat'"
GAUSSIAN = "pl_intercept = { normal = [0, 1] }\npl_slope = { normal = [-5, 5] }"


def gaussian_posterior(prior_precision):
    covariance = np.linalg.inv(DESIGN.T @ DESIGN / 0.25 + np.diag(prior_precision))
    return covariance @ (DESIGN.T @ ABSOLUTE / 0.25 + prior_precision * [0, -5]), covariance


@pytest.mark.parametrize(
    ("priors", "intercept", "slope"),
    [
        (FLAT, (-1.226384, 0.828068), (-4.591404, 0.532412)),
        ("", (-1.211175, 0.820804), (-4.601168, 0.527698)),
    ],
)
def test_ten_stars_give_the_exact_values(ten_stars, priors, intercept, slope):
    found = read_json(ten_stars("run", priors, "--draws", 100_000) / "summary.json")["parameters"]
    for name, (mean, sd) in {"pl_intercept": intercept, "pl_slope": slope}.items():
        # Four Monte Carlo errors, which is 0.7% of the deviation: the two priors differ by 1.8%.
        assert found[name]["mcse"] < 0.002 * sd
        assert found[name]["mean"] == pytest.approx(mean, abs=4 * found[name]["mcse"])
        assert found[name]["sd"] == pytest.approx(sd, rel=0.007)


def test_the_relations_bands_are_exact(ten_stars):
    bands = pd.read_csv(ten_stars("run", FLAT) / "cepheids_relation.csv")
    mean, covariance = gaussian_posterior(np.zeros(2))
    grid = np.c_[np.ones(len(bands)), np.log10(bands["PERIOD"])]
    sd = np.sqrt(np.einsum("ij,jk,ik->i", grid, covariance, grid))
    for column, level in {"q025": 0.025, "median": 0.5, "q84": 0.84}.items():
        # From 1,000 draws, the 2.5% point has an error of 0.085 deviations.
        assert np.abs((bands[column] - grid @ mean) / sd - stats.norm.ppf(level)).max() < 0.3


def test_evidence_is_exact_and_loo_agrees_with_arviz(ten_stars, tmp_path):
    runs = {"gaussian": ten_stars("gaussian", GAUSSIAN), "flat": ten_stars("flat", FLAT)}
    candlefit("compare", *runs, "-o", "out", cwd=tmp_path, status=(0, 3))
    comparison = read_json(tmp_path / "out/comparison.json")
    found = {run["run"]: run for run in comparison["runs"]}
    pointwise = pd.read_csv(tmp_path / "out/pointwise.csv")

    predicted = stats.multivariate_normal(
        DESIGN @ [0, -5], DESIGN @ np.diag([1, 25]) @ DESIGN.T + 0.25 * np.eye(10)
    )
    error = found["gaussian"]["log_evidence_error"]
    assert error < 0.01
    assert found["gaussian"]["log_evidence"] == pytest.approx(
        predicted.logpdf(ABSOLUTE), abs=4 * error
    )
    assert comparison["runs"][1]["log_bayes_factor"] is None  # one prior is improper

    theirs = {}
    for name, folder in runs.items():
        posterior = arviz.from_netcdf(folder / "posterior.nc").posterior
        draws = {key: posterior[key].values for key in ("pl_intercept", "pl_slope")}
        terms = stats.norm.logpdf(ABSOLUTE, np.stack(list(draws.values()), -1) @ DESIGN.T, 0.5)
        loo = theirs[name] = arviz.loo(
            arviz.from_dict(draws, log_likelihood={"m": terms}), reff=1, pointwise=True
        )
        ours = [found[name][key] for key in ("elpd", "elpd_error", "effective_parameters")]
        assert ours == pytest.approx([loo.elpd_loo, loo.se, loo.p_loo], rel=1e-8)
        assert list(pointwise[f"pareto_k[{name}]"]) == pytest.approx(loo.pareto_k.values, abs=1e-8)
    second, ours = arviz.compare(theirs).iloc[1], comparison["runs"][1]
    assert [-ours["elpd_difference"], ours["elpd_difference_error"]] == pytest.approx(
        [second["elpd_diff"], second["dse"]], rel=1e-6
    )


def test_prior_sensitivity_is_the_derivative_of_the_exact_posterior(ten_stars):
    folder = ten_stars("run", GAUSSIAN, "--draws", 10_000)
    assert "Sensitive to their priors: pl_intercept, pl_slope." in candlefit("check", folder).stdout
    found = read_json(folder / "check.json")["prior_sensitivity"]["pl_intercept"]
    (mean, covariance), (moved, narrowed) = (
        gaussian_posterior(np.array([2.0**power, 1 / 25])) for power in (0, 1e-5)
    )
    # 40,000 draws measure either covariance to about 0.005.
    assert found["mean_shift"] == pytest.approx(
        (moved - mean)[0] / np.sqrt(covariance[0, 0]) / 1e-5, abs=0.02
    )
    assert found["sd_change"] == pytest.approx(
        (np.sqrt(narrowed[0, 0] / covariance[0, 0]) - 1) / 1e-5, abs=0.02
    )


def test_partial_pooling_matches_integrating_the_galaxies_out(tmp_path):
    random = np.random.default_rng(1)
    host, x = np.repeat([0, 1, 2], 12), random.uniform(0, 1, 36)
    y = -6 + np.array([0, 0.15, -0.1])[host] - 3.3 * x + random.normal(0, 0.1, 36)
    table = {"HOST": host, "PERIOD": 10 ** (1 + x), "MAG": 30 + y, "MAGERR": 0.1}
    pd.DataFrame(table).to_csv(tmp_path / "stars.csv")
    (tmp_path / "a.toml").write_text(
        "[cepheids]\ntable = 'stars.csv'\npooling = 'partial'\n"
        "[priors]\nmu = { normal = [30, 0.1] }\npl_scatter = 0\npl_slope = { normal = [-5, 5] }"
    )
    assert fit(tmp_path / "a.toml", tmp_path / "run", "--draws", 5000)["divergences"] == 0
    candlefit("compare", tmp_path / "run", "-o", tmp_path / "out", status=(0, 3))

    same, edges = host[:, None] == host, np.linspace(-9, 5, 71)
    widths = np.exp((edges[1:] + edges[:-1]) / 2)
    shared = 100 + 25 * np.outer(x, x) + 0.01 * (same + np.eye(36))
    log_likelihood = [
        [
            stats.multivariate_normal.logpdf(
                y, -5 * x, shared + same * (a**2 + b**2 * np.outer(x, x))
            )
            for b in widths
        ]
        for a in widths
    ]
    prior = stats.halfcauchy.pdf(widths, scale=2.5) * widths * np.diff(edges)
    mass = np.exp(log_likelihood) * np.outer(prior, prior)
    evidence = read_json(tmp_path / "out/comparison.json")["runs"][0]
    assert evidence["log_evidence"] == pytest.approx(
        np.log(mass.sum()), abs=4 * evidence["log_evidence_error"] + 0.002
    )
    posterior = arviz.from_netcdf(tmp_path / "run/posterior.nc").posterior
    for axis, name in enumerate(["pl_slope_sd", "pl_intercept_sd"]):
        below = [(np.log(posterior[name].values) < edge).mean() for edge in edges[1:]]
        # Kolmogorov's bound at one in a thousand, for 8,000 effective draws.
        assert np.abs(below - mass.sum(axis).cumsum() / mass.sum()).max() < 0.022
