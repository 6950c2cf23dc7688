import pickle

import arviz
import cobaya
import emcee
import numpy as np
import pytest

import candlefit

KNOWN = {
    "mean_x1": 0,
    "mean_c": 0,
    "sigma_x1": 1,
    "sigma_c": 0.08,
    "width": 0.5,
    "delta_ratio": 0.5,
    "outlier_fraction": 0.02,
    "cut[nearby]": 17.5,
    "cut[wide]": 21.5,
}


@pytest.fixture(scope="module")
def analysis(survey):
    return {
        "supernovae": {"table": survey / "supernovae.csv"},
        "priors": KNOWN | {"Om": {"normal": [0.3, 0.05]}},
    }


@pytest.fixture(scope="module")
def ours(analysis):
    return candlefit.fit(analysis, draws=4000, progress=False).parameters


def assert_same_posterior(ours, names, draws):
    """`draws` are chains x draws x parameters."""
    for name, theirs in zip(names, np.moveaxis(draws, 2, 0), strict=True):
        error = np.hypot(arviz.mcse(theirs).item(), ours[name]["mcse"])
        assert error < 0.1 * ours[name]["sd"]
        assert theirs.mean() == pytest.approx(ours[name]["mean"], abs=4 * error), name
        assert np.subtract(*np.quantile(theirs, [0.84, 0.16])) == pytest.approx(
            ours[name]["q84"] - ours[name]["q16"], rel=0.2
        ), name


def test_densities_and_gradients_agree_with_each_other(analysis):
    model = pickle.loads(pickle.dumps(candlefit.Model(analysis)))
    values = model.approximate_draws(1)[0]
    point = candlefit.loglike(analysis, dict(zip(model.names, values, strict=True)))
    assert model.log_likelihood(values) == point["log_likelihood"]
    assert list(model.pointwise(values)) == point["pointwise"]
    position = model.position_of(values)
    assert model.values_at(position) == pytest.approx(values)
    for function, at in [(model.log_posterior_and_gradient, values), (model.log_density, position)]:
        slopes = [
            (function(at + step)[0] - function(at - step)[0]) / 2e-6
            for step in 1e-6 * np.eye(len(at))
        ]
        assert function(at)[1] == pytest.approx(slopes, abs=1e-4)
    assert model.log_posterior(-values) == -np.inf
    with pytest.raises(candlefit.InputError, match="free parameters"):
        model.log_posterior([0.3])


def test_emcee_finds_the_same_posterior(analysis, ours):
    model = candlefit.Model(analysis)
    sampler = emcee.EnsembleSampler(32, len(model.names), model.log_posterior)
    sampler.random_state = np.random.RandomState(1).get_state()
    sampler.run_mcmc(model.approximate_draws(32), 2500)
    assert_same_posterior(ours, model.names, sampler.get_chain(discard=500).swapaxes(0, 1))


def test_cobaya_finds_the_same_posterior(analysis, ours):
    model = candlefit.Model(analysis)
    info = model.to_cobaya()
    info["sampler"]["mcmc"] |= {"seed": 1, "max_samples": 6000, "Rminus1_stop": 0}
    chain = cobaya.run(info)[1].products()["sample"].data
    assert "cut_deep" in chain
    draws = np.repeat(chain[list(info["params"])].to_numpy(), chain["weight"].astype(int), axis=0)
    assert_same_posterior(ours, model.names, draws[None, 500:])
