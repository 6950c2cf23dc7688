"""Against quadrature, and against a long Stan run."""

import json

import getdist
import pytest

import benchmark_sample
from program import SHARED, candlefit, fit, needs_shared, read_json

pytestmark = needs_shared


CASES = ["normal_none", "normal_cdf", "normal_skew_curve"]
CASES += ["skew_cdf", "skew_skew_curve", "dust_cdf"]


@pytest.mark.parametrize("case", CASES)
def test_log_likelihood_matches_quadrature(case):
    folder = SHARED / "reference" / case
    done = candlefit("loglike", folder / "analysis.toml", "--at", folder / "point.json")
    ours, expected = json.loads(done.stdout), read_json(folder / "expected.json")
    assert ours["pointwise"] == pytest.approx(expected["pointwise"], abs=1e-6)
    assert ours["log_likelihood"] == pytest.approx(expected["log_likelihood"], abs=1e-6)


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5])
def test_benchmark_posterior_matches_stan_into_the_tail_of_w(tmp_path, seed):
    benchmark_sample.write(benchmark_sample.simulate(1000, 1), tmp_path)
    for draws in (4000, 8000, 16000):
        summary = fit(
            tmp_path / "analysis.toml", tmp_path / "run", "--seed", seed, "--draws", draws
        )
        if summary["parameters"]["w"]["ess_tail"] >= 10_000:
            break
    assert summary["parameters"]["w"]["ess_tail"] >= 10_000
    samples = getdist.loadMCSamples(str(tmp_path / "run/getdist/chain"), no_cache=True)
    for name, stan in read_json(SHARED / "baseline/posterior.json")["parameters"].items():
        ours = samples[name]
        assert ours.mean() == pytest.approx(stan["mean"], abs=0.05 * stan["sd"]), name
        # Either share has an error of about 0.002, from both runs together.
        tails = [(ours < stan["q025"]).mean(), (ours > stan["q975"]).mean()]
        assert tails == pytest.approx([0.025, 0.025], abs=0.009), name
    assert (samples["w"] < -1.3).mean() == pytest.approx(0.025, abs=0.006)
