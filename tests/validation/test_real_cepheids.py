import arviz
import pytest

from program import ROOT, candlefit, fit, needs_shared, read_json

pytestmark = needs_shared

COURSE = """[cepheids]
table = "data:cepheid_course/cepheids.dat"
hosts = "data:cepheid_course/galaxies.dat"
pivot = 1
"""
MILKY_WAY = """[cepheids.milky_way]
table = "data:cepheid_course/milkyway_cepheids.dat"
distance_error = 0.15
magnitude_error = 0.1
"""
NGC_4258 = "only = [4258]\nvelocity_dispersion = 0\n"


def fit_text(text, folder, *options):
    folder.with_suffix(".toml").write_text(text)
    return fit(folder.with_suffix(".toml"), folder, *options)


def assert_matches(summary, expected):
    for name, (mean, sd) in expected.items():
        assert summary["parameters"][name]["mean"] == pytest.approx(mean, abs=0.15 * sd), name
        assert summary["parameters"][name]["sd"] == pytest.approx(sd, rel=0.07), name


def test_sh0es_matches_an_independent_fit(tmp_path):
    summary = fit(ROOT / "examples/sh0es_cepheids.toml", tmp_path)
    assert summary["rows"]["used"] == 3130
    relation = {"pl_intercept": (-5.882, 0.023), "pl_slope": (-3.299, 0.015)}
    assert_matches(
        summary, relation | {"pl_metallicity": (-0.217, 0.030), "mu[M101]": (29.182, 0.032)}
    )


def test_the_sh0es_table_of_magnitudes_gives_the_same_relation(tmp_path):
    text = (ROOT / "examples/sh0es_cepheids.toml").read_text()
    summary = fit_text(text.replace("cepheids.csv", "R22_orig19_NIR.out"), tmp_path / "run")
    assert summary["rows"]["used"] == 1803
    # It holds part of the same stars, so it differs by less than its own error.
    for name, mean in {"pl_intercept": -5.882, "pl_slope": -3.299, "mu[M101]": 29.182}.items():
        found = summary["parameters"][name]
        assert found["mean"] == pytest.approx(mean, abs=found["sd"])


def test_ngc_4258_of_the_course_matches_an_independent_fit(tmp_path):
    summary = fit_text(COURSE + NGC_4258 + "[priors]\npl_scatter = 0", tmp_path / "run")
    relation = {"pl_intercept": (-1.860, 0.114), "pl_slope": (-4.321, 0.074)}
    assert_matches(summary, relation | {"pl_metallicity": (1.460, 0.029)})
    assert summary["fixed"]["H0"] == 70


@pytest.mark.parametrize("only", ["[]", "[1309, 3021]"])
@pytest.mark.parametrize("velocity", [0, 250])
def test_partial_pooling_never_diverges(tmp_path, only, velocity):
    keys = f"pooling = 'partial'\nonly = {only}\nvelocity_dispersion = {velocity}"
    summary = fit_text(COURSE + keys, tmp_path / "run")
    assert [attempt["divergences"] for attempt in summary["sampler"]["attempts"]] == [0]
    slopes = arviz.from_netcdf(tmp_path / "run/posterior.nc").posterior["pl_slope_each"]
    ours = summary["parameters"]["pl_slope[3021]"]["mean"]
    assert slopes.sel(pl_slope_each_dim_0="3021").mean() == pytest.approx(ours)


def test_milky_way_stars_and_redshifts_measure_h0(tmp_path):
    text = COURSE + "only = [1309, 3021]\n" + MILKY_WAY + "[priors]\nH0 = { uniform = [10, 200] }"
    summary = fit_text(text, tmp_path / "run")
    assert summary["rows"]["used"] == 104 + 58 + 10
    assert summary["parameters"]["H0"]["sd"] < 10
    again = fit(tmp_path / "run/analysis.toml", tmp_path / "again")
    assert again["parameters"] == summary["parameters"]


@pytest.mark.parametrize("keys", [NGC_4258, "pooling = 'partial'\n"])
def test_check_and_compare_both_ask_for_metallicity(tmp_path, keys):
    fit_text(COURSE + keys + "metallicity = false", tmp_path / "without")
    fit_text(COURSE + keys, tmp_path / "with")
    assert (
        "residuals rise with metallicity"
        in candlefit("check", tmp_path / "without", status=3).stdout
    )
    candlefit("check", tmp_path / "with")
    done = candlefit("compare", "without", "with", "-o", "out", cwd=tmp_path, status=(0, 3))
    assert "with predicts best" in done.stdout
    comparison = read_json(tmp_path / "out/comparison.json")
    # Under partial pooling this star's Pareto k is 0.7 +- 0.13, so half of all seeds flag it.
    assert all("too high for 4639:627: " in failure for failure in comparison["failures"])
    assert comparison["runs"][1]["log_bayes_factor"] < -100
