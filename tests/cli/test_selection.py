"""Parents, efficiencies and simulated events, as a user meets them."""

import arviz
import getdist
import numpy as np
import pandas
import pytest

from program import candlefit, fit, read_json, write_analysis

MADE_UP = """[supernovae]
colour = "normal"
outliers = false
mass_step = "none"
[supernovae.selection]
normalisation = "population"
{parent}
[supernovae.simulation]
efficiency = {{ c = {slope} }}
events = {events}
widening = {widening}
"""


def simulate(folder, size=300, events=60_000, slope=0.5, widening=1.8, parent=""):
    text = MADE_UP.format(events=events, slope=slope, widening=widening, parent=parent)
    (folder / "made_up.toml").write_text(text)
    candlefit("simulate", folder / "made_up.toml", "-o", folder, "--size", size)
    return folder


def variant(folder, name, *changes):
    text = (folder / "analysis.toml").read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    (folder / f"{name}.toml").write_text(text)
    return folder / f"{name}.toml"


WITHOUT_EVENTS = ('events = ["events.csv"]', "")


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="module")
def corrected(survey):
    return fit(survey / "analysis.toml", survey / "run")


def test_the_three_ways_agree_and_move_every_output(survey, corrected, tmp_path):
    assert corrected["correction"]["method"] == "emulate"
    fixed = "".join(f'"{name}" = {value}\n' for name, value in corrected["fixed"].items())
    plain = variant(survey, "plain", *WITHOUT_EVENTS, "[priors]\n", f"[priors]\n{fixed}")
    before = fit(plain, tmp_path / "plain")["parameters"]["MB"]
    after = corrected["parameters"]["MB"]
    assert abs(after["mean"] - before["mean"]) > 10 * np.hypot(after["mcse"], before["mcse"])
    for method in ["reweight", "direct"]:
        analysis = variant(survey, method, 'correction = "auto"', f'correction = "{method}"')
        summary = fit(analysis, tmp_path / method)
        assert (summary["correction"]["method"], summary["divergences"]) == (method, 0)
        for name, ours in summary["parameters"].items():
            theirs = corrected["parameters"][name]
            error = np.hypot(ours["mcse"], theirs["mcse"])
            assert ours["mean"] == pytest.approx(theirs["mean"], abs=4 * error), (method, name)
            assert ours["sd"] == pytest.approx(theirs["sd"], rel=0.12), (method, name)
        mean = pytest.approx(summary["parameters"]["MB"]["mean"], abs=1e-9)
        assert (
            float(arviz.from_netcdf(tmp_path / method / "posterior.nc").posterior.MB.mean()) == mean
        )
        chains = getdist.loadMCSamples(str(tmp_path / method / "getdist/chain"), no_cache=True)
        assert chains.mean("MB") == mean


def test_a_run_with_events_repeats_and_compares_only_with_its_like(survey, corrected, tmp_path):
    assert (
        fit(survey / "run/analysis.toml", tmp_path / "again")["parameters"]
        == corrected["parameters"]
    )
    fit(variant(survey, "curve", *WITHOUT_EVENTS), tmp_path / "curve")
    assert "events" in candlefit("compare", survey / "run", tmp_path / "curve", status=2).stderr


def test_reweighting_fails_where_the_events_change_too_much(tmp_path):
    simulate(tmp_path, size=1000, slope=6)
    analysis = variant(tmp_path, "reweight", 'correction = "auto"', 'correction = "reweight"')
    summary = fit(analysis, tmp_path / "run", "--draws", 300, status=3)
    assert any("too much for reweighting" in failure for failure in summary["failures"])


def test_too_few_events_say_how_many_it_takes(tmp_path):
    summary = fit(simulate(tmp_path, 1500, 6000) / "analysis.toml", tmp_path / "run", status=3)
    (failure,) = (each for each in summary["failures"] if "too small" in each)
    wanted = round(float(failure.split("about ")[1].split()[0]))
    assert wanted > 6000
    fit(simulate(tmp_path, 1500, wanted) / "analysis.toml", tmp_path / "run")


def test_narrow_events_say_how_wide_they_must_be(tmp_path):
    summary = fit(simulate(tmp_path, widening=0.4) / "analysis.toml", tmp_path / "run", status=3)
    assert "too narrow" in summary["failures"][0]
    assert "spreads of at least" in summary["failures"][0]


def test_a_wrong_density_is_caught(survey, tmp_path):
    events = pandas.read_csv(survey / "events.csv")
    events["LOG_DENSITY"] += 0.4
    events.to_csv(survey / "wrong.csv", index=False)
    summary = fit(variant(survey, "wrong", "events.csv", "wrong.csv"), tmp_path, status=3)
    assert "not the stated one" in summary["failures"][0]


def test_a_wrong_parent_is_caught(survey, tmp_path):
    parent = pandas.read_csv(survey / "parent.csv")
    parent.loc[parent["SURVEY"] == "nearby", "DENSITY"] = [1, 0.01]
    parent.to_csv(survey / "falling.csv", index=False)
    analysis = variant(survey, "falling", "parent.csv", "falling.csv")
    assert "mend the parent" in " ".join(fit(analysis, tmp_path, status=3)["failures"])


def test_events_of_a_stated_population_need_no_density(tmp_path):
    """They are drawn here, from astropy's volume and distances."""
    from astropy.cosmology import FlatLambdaCDM

    simulate(tmp_path, events=0, parent="parent = { rate = 1.5, redshifts = [0.015, 1.3] }")
    table = pandas.read_csv(tmp_path / "supernovae.csv")
    table[table["SURVEY"] == "deep"].to_csv(tmp_path / "deep.csv", index=False)
    random, universe, n = np.random.default_rng(1), FlatLambdaCDM(70, 0.25), 100_000
    grid = np.linspace(0.015, 1.3, 4000)
    rate = np.cumsum((1 + grid) ** 0.5 * universe.differential_comoving_volume(grid).value)
    z = np.interp(random.uniform(rate[0], rate[-1], n), rate, grid)
    x1 = random.normal(0, 1.4, n)
    c = -0.02 + np.where(random.uniform(size=n) < 0.4, -0.1, 0.15) * np.abs(random.normal(size=n))
    mB = np.interp(z, grid, universe.distmod(grid).value) + random.normal(-19.3, 0.22, n)
    mB += 3 * c - 0.15 * x1
    found = random.logistic(size=n) > 1.7 * (mB + c - 24.2) / 0.4
    pandas.DataFrame(dict(zHD=z, mB=mB, x1=x1, c=c, FOUND=found)).to_csv(tmp_path / "mine.csv")
    (tmp_path / "mine.toml").write_text(
        '[supernovae]\ntable = "deep.csv"\n[supernovae.selection]\nevents = "mine.csv"\n'
        "parent = { rate = 1.5, redshifts = [0.015, 1.3] }\n[supernovae.selection.generated]\n"
        "Om = 0.25\nMB = -19.3\nalpha = 0.15\nbeta = 3\nsigma_MB = 0.22\n"
        "x1 = [0, 1.4]\nc = [-0.02, 0.1, 0.15]\n[priors]\nOm = { normal = [0.3, 0.05] }\n"
    )
    summary = fit(tmp_path / "mine.toml", tmp_path / "run")
    # Its error is about 0.015.
    assert summary["correction"]["surveys"]["deep"]["coverage"] == pytest.approx(1, abs=0.05)
    assert (
        fit(tmp_path / "run/analysis.toml", tmp_path / "again")["parameters"]
        == summary["parameters"]
    )


def test_an_efficiency_becomes_a_correlated_prior(survey, tmp_path):
    table = survey / "supernovae.csv"
    candlefit("efficiency", survey / "events.csv", "-o", tmp_path, "--colour", "--table", table)
    curve = read_json(tmp_path / "efficiency.json")["surveys"]["deep"]
    # Three supernovae add next to nothing to what 20,000 events say.
    pandas.read_csv(table).head(3).to_csv(tmp_path / "few.csv", index=False)
    priors = "".join(f"{name} = {value}\n" for name, value in FIXED.items())
    (tmp_path / "mine.toml").write_text(
        '[supernovae]\ntable = "few.csv"\ncolour = "normal"\n[supernovae.selection]\n'
        f'efficiency = "efficiency.json"\n[priors]\n{priors}'
    )
    fit(tmp_path / "mine.toml", tmp_path / "run")
    draws = getdist.loadMCSamples(str(tmp_path / "run/getdist/chain"), no_cache=True)
    found = np.cov([draws[f"{name}[deep]"] for name in curve["names"]])
    scale = np.sqrt(np.outer(*[np.diag(curve["covariance"])] * 2))
    assert np.abs(curve["covariance"] / scale - np.eye(3)).max() > 0.25
    assert found / scale == pytest.approx(curve["covariance"] / scale, abs=0.12)


FIXED = dict(Om=0.3, alpha=0.14, beta=3.1, sigma_MB=0.1, sigma_x1=1, sigma_c=0.08)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('parent = "parent.csv"', "", "needs the key 'parent'"),
        ('"population"', '"per_object"', "events need"),
        (
            'parent = "parent.csv"',
            "parent = { rate = 1, redshifts = [0.01, 0.3] }",
            "no supernovae like",
        ),
        ('parent = "parent.csv"', "parent = { rate = 1, redshifts = { deap = [0, 2] } }", "deep"),
        ("[priors]\n", "[priors]\ncut = { normal = [20, 1] }\n", "cannot have a prior"),
        ("slopes = []", "colour_range = [-0.1, 0.05]", "FOUND must include"),
        ("uncertain_redshifts = false", "uncertain_redshifts = true", "cannot apply"),
    ],
)
def test_what_cannot_work_is_refused(survey, tmp_path, old, new, message):
    done = candlefit("fit", variant(survey, "bad", old, new), "-o", tmp_path, status=2)
    assert message in done.stderr


def test_events_beyond_the_parent_are_refused(survey, tmp_path):
    events = pandas.read_csv(survey / "events.csv")
    events.loc[events["SURVEY"] == "nearby", "zHD"] += 1
    events.to_csv(survey / "beyond.csv", index=False)
    analysis = variant(survey, "beyond", "events.csv", "beyond.csv")
    assert "redshifts of its parent" in candlefit("fit", analysis, "-o", tmp_path, status=2).stderr


def test_events_without_a_survey_serve_those_with_a_parent(survey, tmp_path):
    for name in ["events", "parent"]:
        deep = pandas.read_csv(survey / f"{name}.csv").query("SURVEY == 'deep'")
        deep = deep.drop(columns="SURVEY") if name == "events" else deep
        deep.to_csv(survey / f"deep_{name}.csv", index=False)
    changes = ['"events.csv', '"deep_events.csv', '"parent.csv', '"deep_parent.csv']
    summary = fit(variant(survey, "deep", *changes), tmp_path)
    assert list(summary["correction"]["surveys"]) == ["deep"]


def test_calibrate_does_not_simulate_from_events(survey, tmp_path):
    done = candlefit("calibrate", survey / "analysis.toml", "-o", tmp_path, status=2)
    assert "--fit-with" in done.stderr


@pytest.mark.parametrize("curve", ['"none"', '{ deep = "none" }'])
def test_an_efficiency_does_not_override_no_curve(survey, tmp_path, curve):
    candlefit("efficiency", survey / "events.csv", "-o", tmp_path)
    lines = f'[supernovae.selection]\ncurve = {curve}\nefficiency = "efficiency.json"'
    analysis = write_analysis(tmp_path, survey / "supernovae.csv", rest=lines)
    assert '"none"' in candlefit("fit", analysis, "-o", tmp_path / "run", status=2).stderr
