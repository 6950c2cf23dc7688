from statistics import fmean, stdev

import pytest

from program import DATA, ROOT, candlefit, fit, needs_shared, write_analysis

pytestmark = needs_shared


def test_union3_matches_an_independent_fit(tmp_path):
    summary = fit(ROOT / "examples/union3.toml", tmp_path)
    found = summary["parameters"]
    assert summary["rows"]["used"] == 2087
    assert sum(name.startswith("systematic[") for name in found) == 517
    assert sum(name.startswith("cut[") for name in found) == 25
    # The reference gives alpha's deviation to one figure, as 0.006. A second independent code, in
    # JAX, gives 0.00505 by Hamiltonian Monte Carlo and 0.00503 from the Hessian.
    expected = {"Om": (0.348, 0.033), "alpha": (0.135, 0.00505), "beta": (2.82, 0.06)}
    for name, (mean, sd) in (expected | {"delta_0": (0.054, 0.020)}).items():
        assert found[name]["mean"] == pytest.approx(mean, abs=0.2 * sd), name
        assert found[name]["sd"] == pytest.approx(sd, rel=0.12), name


def test_pantheon_plus_needs_no_analysis_file(tmp_path):
    summary = fit(DATA / "pantheonplus/Pantheon+SH0ES.dat", tmp_path)
    rows = summary["rows"]
    assert (rows["read"], rows["used"], rows["merged"], len(rows["dropped"])) == (
        1701,
        1473,
        117,
        111,
    )
    assert rows["dropped"][0] | {"id": "2011fe", "line": 2} == rows["dropped"][0]
    # Published: 0.334 +- 0.018, by another method, so agreement to half of that.
    assert summary["parameters"]["Om"]["mean"] == pytest.approx(0.334, abs=0.009)
    assert summary["parameters"]["Om"]["sd"] == pytest.approx(0.018, rel=0.15)


@pytest.mark.parametrize(
    ("table", "rows", "repaired"),
    [
        ("pantheon2018/Ancillary_G10.FITRES", 1048, 2),
        ("des_dovekie/DES-Dovekie_Metadata.csv", 1820, 11),
        ("jla/jla_lcparams.txt", 740, 0),
    ],
)
def test_other_releases_converge_as_they_are(tmp_path, table, rows, repaired):
    found = fit(f"data:{table}", tmp_path)["rows"]
    assert (found["used"], len(found["repaired"])) == (rows, repaired)


@pytest.mark.long
def test_dovekie_agrees_with_its_own_analysis_under_its_assumptions(tmp_path):
    lines = 'mass_step = "constant"\nclassifier = "PROB_SNNV19"'
    cuts = "[supernovae.selection]\ncolour_range = [-0.3, 0.3]\nstretch_range = [-3, 3]"
    analysis = write_analysis(tmp_path, DATA / "des_dovekie/DES-Dovekie_Metadata.csv", lines, cuts)
    found = fit(analysis, tmp_path / "run")["parameters"]["Om"]
    assert found["mean"] == pytest.approx(0.330, abs=found["sd"])


def test_mocks_with_one_host_mass_have_no_mass_step(tmp_path):
    summary = fit(DATA / "pantheon2018_mocks/sim_combG100.FITRES.gz", tmp_path)
    assert summary["rows"]["used"] == 1055
    assert "delta_0" not in summary["parameters"]


def test_union3_with_dust_matches_its_own_analysis(tmp_path):
    found = fit(ROOT / "examples/union3_full.toml", tmp_path)["parameters"]["Om"]
    assert found["mean"] == pytest.approx(0.356, abs=0.015)
    assert 0.024 < found["sd"] < 0.032


@pytest.mark.long
@pytest.mark.parametrize(
    ("pattern", "tolerance"),
    [
        ("pantheon2018_mocks/*G10*", 0.01),
        ("pantheon2018_mocks/*C11*", 0.015),
        ("*_mocks/SIM*", 0.01),
    ],
)
def test_the_defaults_are_right_on_the_surveys_own_mocks(tmp_path, pattern, tolerance):
    tables = sorted(DATA.glob(pattern))
    matter = [fit(table, tmp_path / "run")["parameters"]["Om"]["mean"] for table in tables]
    rest = '[cosmology]\nmodel = "flat_wcdm"\n[priors]\nOm = { normal = [0.3, 0.01] }'
    state = [
        fit(write_analysis(tmp_path, table, rest=rest), tmp_path / "run")["parameters"]["w"]["mean"]
        for table in tables
    ]
    for name, values in [("Om", matter), ("w", state)]:
        print(f"{pattern}: {name} {fmean(values):.4f} +- {stdev(values) / len(values) ** 0.5:.4f}")
    assert fmean(matter) == pytest.approx(0.3, abs=tolerance)


MOCKS = DATA / "pantheonplus_mocks"
DUMPS = [str(dump) for dump in sorted(MOCKS.glob("LOWZ_*"))]
LOW_Z = '[supernovae.groups]\nlowz = ["5", "61", "62", "63", "64", "65", "66"]\n'


@pytest.mark.long
def test_the_dumps_curve_carries_through_to_their_mocks(tmp_path):
    candlefit("efficiency", *DUMPS, "-o", tmp_path, "--noise", 0.05, "--survey", "lowz")
    for lines in ["", '[supernovae.selection]\nefficiency = "efficiency.json"']:
        matter = [
            fit(write_analysis(tmp_path, mock, LOW_Z, lines), tmp_path / "run")["parameters"]["Om"]
            for mock in sorted(MOCKS.glob("SIM_*"))
        ]
        print("simulated curve" if lines else "self-fitted", [each["mean"] for each in matter])
        error = matter[0]["sd"] / len(matter) ** 0.5
        assert fmean(each["mean"] for each in matter) == pytest.approx(0.3, abs=2 * error)


@pytest.mark.long
def test_dumps_without_dust_cannot_serve_as_events(tmp_path):
    lines = (
        f"[supernovae.selection]\nevents = {DUMPS}\n"
        "parent = { rate = 1.5, redshifts = { lowz = [0.007, 0.1] } }\n"
        "[supernovae.selection.generated]\nOm = 0.3\nMB = -19.365\nalpha = 0.145\nbeta = 2\n"
        "sigma_MB = 0.033\nx1 = [-0.94, 1.3]\nc = [-0.084, 0.042]\n"  # measured on the dumps
    )
    analysis = write_analysis(tmp_path, MOCKS / "SIM_0001.FITRES.gz", LOW_Z, lines)
    assert "too narrow" in fit(analysis, tmp_path / "run", status=3)["failures"][0]
