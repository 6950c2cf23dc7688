"""Hubble diagrams, BAO and the CMB prior on made-up data, against astropy, SciPy and Cobaya."""

import json

import cobaya
import numpy
import pandas
import pytest
from astropy.cosmology import FlatLambdaCDM, w0waCDM
from astropy.io import fits
from cobaya.likelihoods.sn.desy5 import DESy5
from scipy.integrate import quad
from scipy.stats import multivariate_normal, norm

from candlefit import api
from cobaya_peer import cobaya_info
from dense_diagram import make_diagram, write_diagram
from program import candlefit, fit, read_json

CHOICES = {
    "Om": [0.1, 0.3, 0.9],
    "w": [-2.5, -1, -0.3],
    "wa": [-8, 0.2, 3],
    "Ok": [-0.15, 1e-4, 0.45],
}
MODELS = {
    "flat_lcdm": ["Om"],
    "flat_wcdm": ["Om", "w"],
    "flat_w0wa": ["Om", "w", "wa"],
    "lcdm": ["Om", "Ok"],
    "wcdm": ["Om", "w", "Ok"],
    "w0wa": ["Om", "w", "wa", "Ok"],
}
BAO_POINTS = [(0.3, "DV"), (0.7, "DM"), (0.7, "DH"), (2.3, "DH"), (2.3, "DM")]


def loglike(analysis, point, status=0):
    path = analysis.with_name("point.json")
    path.write_text(json.dumps(point))
    done = candlefit("loglike", analysis, "--at", path, status=status)
    return done.stderr if status else json.loads(done.stdout)


def universe(point):
    dark = 1 - point["Om"] - point.get("Ok", 0)
    return w0waCDM(
        point.get("H0", 70), point["Om"], dark, w0=point.get("w", -1), wa=point.get("wa", 0)
    )


def magnitudes(table, point):
    z = table["zHD"].to_numpy()
    aberration = 5 * numpy.log10((1 + table["zHEL"].to_numpy()) / (1 + z))
    return universe(point).distmod(z).value + aberration + point["MB"]


def bao_values(point):
    cosmology = universe(point | {"H0": 100})
    values = []
    for z, kind in BAO_POINTS:
        across, along = (
            cosmology.comoving_transverse_distance(z).value,
            2997.92458 / cosmology.efunc(z),
        )
        values.append({"DM": across, "DH": along, "DV": (z * across**2 * along) ** (1 / 3)}[kind])
    return numpy.array(values) / point["h_rd"]


def write_bao(folder, values):
    covariance = numpy.outer(values, values) * 1e-4 * (0.7 * numpy.eye(5) + 0.3)
    rows = [f"{z} {v} {kind}_over_rs" for (z, kind), v in zip(BAO_POINTS, values, strict=True)]
    (folder / "bao.txt").write_text("\n".join(rows))
    numpy.savetxt(folder / "bao.cov", covariance)
    return "[bao]\ntable = 'bao.txt'\ncovariance = 'bao.cov'\n", covariance


def modulus_errors(folder, model, point, table):
    """Data one sigma above `m_b_corr` turn each row's density into the model's distance from it."""
    shifted = table.assign(m_b_corr=table["m_b_corr"] + 0.1)
    analysis = write_diagram(
        folder, shifted, 0.01 * numpy.eye(len(table)), model, "[priors]\nH0 = 'flat'"
    )
    terms = numpy.array(loglike(analysis, point)["pointwise"])
    return 0.1 * (numpy.sqrt(-2 * terms - numpy.log(0.02 * numpy.pi)) - 1)


@pytest.mark.parametrize("model", MODELS)
def test_distances_match_astropy(tmp_path, model):
    z = numpy.geomspace(0.01, 3, 25)
    table = pandas.DataFrame({"zHD": z, "zHEL": z * 1.01})
    random = numpy.random.default_rng(1)
    for _ in range(15):
        point = {name: random.choice(CHOICES[name]) for name in MODELS[model]} | {
            "H0": 73,
            "MB": -19.3,
        }
        grid = numpy.linspace(0, 3, 100)
        with numpy.errstate(invalid="ignore"):
            if not (universe(point).efunc(grid) > 0.5).all():
                continue  # it bounces, or nearly
        table["m_b_corr"] = magnitudes(table, point)
        assert numpy.abs(modulus_errors(tmp_path, model, point, table)).max() < 1e-6, point


def test_cosmographic_series_matches_astropy_nearby(tmp_path):
    table = pandas.DataFrame({"zHD": [0.01, 0.02], "zHEL": [0.01, 0.02]})
    table["m_b_corr"] = FlatLambdaCDM(73, 0.3).distmod(table["zHD"]).value - 19.3
    point = {"q0": -0.55, "j0": 1, "H0": 73, "MB": -19.3}
    # The first neglected term is about 0.2 z^3 mag; the last kept one is 0.6 z^2.
    assert numpy.abs(modulus_errors(tmp_path, "cosmographic", point, table)).max() < 3e-6


@pytest.mark.parametrize("form", ["total", "systematic", "npz", "fits"])
def test_likelihood_after_a_cut_is_the_marginal_gaussian(tmp_path, form):
    table, covariance = make_diagram(150)
    table = table.sample(frac=1, random_state=1).assign(MUERR=0.09)
    covariance = covariance[numpy.ix_(table.index, table.index)]
    matrix = covariance - (form == "systematic") * 0.09**2 * numpy.eye(150)
    analysis = write_diagram(tmp_path, table, matrix, rest="min_redshift = 0.03")
    kind = {"npz": "inverse_total", "fits": "total"}.get(form, form)
    analysis.write_text(analysis.read_text().replace("'total'", f"'{kind}'"))
    if form == "npz":
        triangle = numpy.linalg.inv(covariance)[numpy.triu_indices(150)].astype("f4")
        with (tmp_path / "diagram.cov").open("wb") as file:
            numpy.savez_compressed(file, nsn=[150], cov=triangle)
    elif form == "fits":
        fits.writeto(tmp_path / "diagram.cov", covariance, overwrite=True)
    point, kept = {"Om": 0.35, "MB": -19.28}, (table["zHD"] >= 0.03).to_numpy()
    exact = multivariate_normal(magnitudes(table, point)[kept], covariance[kept][:, kept])
    found = loglike(analysis, point)
    assert found["log_likelihood"] == pytest.approx(exact.logpdf(table["m_b_corr"][kept]), abs=1e-4)
    assert sum(found["pointwise"]) == pytest.approx(found["log_likelihood"], abs=1e-8)


@pytest.mark.parametrize("header", ["", "# z mu\n"])
def test_binned_jla_needs_no_header_and_keeps_its_first_bin(tmp_path, header):
    z = numpy.geomspace(0.01, 1.3, 31).round(3)
    table = pandas.DataFrame({"zHD": z, "zHEL": z})
    covariance = make_diagram(31)[1]
    analysis = write_diagram(tmp_path, table, covariance)
    moduli = magnitudes(table, {"Om": 0.3, "MB": 0})
    rows = "".join(f"{at} {modulus}\n" for at, modulus in zip(z, moduli, strict=True))
    (tmp_path / "diagram.dat").write_text(header + rows)
    found = loglike(analysis, {"Om": 0.3, "mu_offset": 0.01})["log_likelihood"]
    exact = multivariate_normal(moduli + 0.01, covariance).logpdf(moduli)
    assert found == pytest.approx(exact, abs=1e-5)


def test_python_passes_a_diagram_from_memory(tmp_path):
    table, covariance = make_diagram(40)
    section = {"table": table, "covariance": covariance, "covariance_kind": "total"}
    joint = {"names": ["Om", "w"], "mean": [0.3, -1], "covariance": numpy.diag([1e-3, 1e-2])}
    analysis = {
        "cosmology": {"model": "flat_wcdm"},
        "hubble_diagram": section,
        "joint_priors": [joint],
    }
    run = api.fit(analysis, tmp_path / "run")
    errors = run.table("hubble_diagram_fitted")["error"]
    assert errors.to_numpy() == pytest.approx(covariance.diagonal() ** 0.5)
    page = run.report().read_text()
    assert "in a joint prior" in page
    assert 'id="chi-square"' in page


def test_every_probe_has_its_gradient_and_bao_matches_astropy(tmp_path):
    point = {"Om": 0.31, "w": -0.9, "wa": -0.4, "Ok": -0.004, "H0": 67, "MB": -19.4}
    point |= {"h_rd": 99, "ombh2": 0.022, "mu[A]": 32.3}
    section, covariance = write_bao(tmp_path, bao_values({"Om": 0.3, "h_rd": 101}))
    (tmp_path / "hosts.csv").write_text("CID,HOST\nsn0,A\n")
    rest = f"calibrators = 'hosts.csv'\n{section}[cmb]\n[priors]\n'mu[A]' = {{ normal = [33, 1] }}"
    analysis = write_diagram(tmp_path, *make_diagram(50), "w0wa", rest)
    found = loglike(analysis, point)
    exact = multivariate_normal(bao_values(point), covariance).logpdf(
        bao_values({"Om": 0.3, "h_rd": 101})
    )
    assert sum(found["pointwise"][50:55]) == pytest.approx(exact, abs=1e-5)
    for name, value in point.items():
        ends = [loglike(analysis, point | {name: value + step}) for step in (1e-6, -1e-6)]
        slope = (ends[0]["log_likelihood"] - ends[1]["log_likelihood"]) / 2e-6
        assert found["gradient"][name] == pytest.approx(slope, rel=1e-4, abs=1e-3), name
    assert "never reached" in loglike(analysis, point | {"Om": 0.01, "Ok": -0.5}, status=2)


def test_cmb_observables_match_quadrature(tmp_path):
    point = {"Om": 0.28, "w": -0.8, "wa": 0.3, "Ok": 0.02, "H0": 71, "ombh2": 0.023}
    density, baryons, cooling = 0.28 * 0.71**2, 0.023, (2.7255 / 2.7) ** -4
    radiation = 0.28 / (1 + 2.5e4 * density * cooling)
    g1 = 0.0783 * baryons**-0.238 / (1 + 39.5 * baryons**0.763)
    g2 = 0.560 / (1 + 21.1 * baryons**1.81)
    last = 1 / (1 + 1048 * (1 + 0.00124 * baryons**-0.738) * (1 + g1 * density**g2))

    def step(a):
        dark = (0.7 - radiation) * a**2.5 * numpy.exp(-0.9 * (1 - a))
        return (radiation + 0.28 * a + 0.02 * a**2 + dark) ** -0.5

    distance = numpy.sinh(0.02**0.5 * quad(step, last, 1)[0]) / 0.02**0.5
    horizon = quad(lambda a: step(a) / (3 + 94500 * baryons * cooling * a) ** 0.5, 0, last)[0]
    mean = [0.28**0.5 * distance, numpy.pi * distance / horizon, baryons]
    analysis = tmp_path / "cmb.toml"
    analysis.write_text(f"[cosmology]\nmodel = 'w0wa'\n[cmb]\nmean = {list(map(float, mean))}")
    # At the peak, to a thousandth of the width that l_A leaves to H0.
    assert abs(loglike(analysis, point)["gradient"]["H0"]) * 0.05 < 1e-3


def test_cmb_alone_gives_plancks_values(tmp_path):
    (tmp_path / "cmb.toml").write_text("[cmb]")
    found = fit(tmp_path / "cmb.toml", tmp_path / "run")["parameters"]
    assert [found["Om"]["mean"], found["H0"]["mean"]] == pytest.approx([0.316, 67.4], rel=3e-3)
    assert [found["Om"]["sd"], found["H0"]["sd"]] == pytest.approx([0.0085, 0.6], rel=0.07)


def test_calibrators_take_correlated_distances_and_ignore_their_redshifts(tmp_path):
    table, covariance = make_diagram(100)
    (tmp_path / "hosts.csv").write_text("CID,HOST\nsn0,A\nsn1,A\nsn2,B\nsn3,nowhere\n")
    (tmp_path / "trgb.csv").write_text(",mu[B],mu[A]\nmu[B],0.04,0.018\nmu[A],0.018,0.01\n")
    rest = """calibrators = "hosts.csv"
        [priors]
        Om = 0.3
        [[joint_priors]]
        names = ["mu[A]", "mu[B]"]
        mean = [33.4, 33.5]
        covariance = "trgb.csv"
        """
    summary = fit(write_diagram(tmp_path, table, covariance, rest=rest), tmp_path / "run")
    assert [row["id"] for row in summary["rows"]["dropped"]] == ["sn3"]

    # Generalised least squares for MB and -5 log10(H0 / 70), with the hosts integrated out.
    hosts = numpy.zeros((100, 2))
    hosts[[0, 1, 2], [0, 0, 1]] = 1
    flow = 1 - hosts.sum(axis=1)
    data = table["m_b_corr"] - hosts @ [33.4, 33.5] - flow * magnitudes(table, {"Om": 0.3, "MB": 0})
    total = covariance + hosts @ [[0.01, 0.018], [0.018, 0.04]] @ hosts.T
    kept = numpy.arange(100) != 3
    design = numpy.column_stack([numpy.ones(100), flow])[kept]
    weighted = numpy.linalg.solve(total[kept][:, kept], design).T
    spread = numpy.linalg.inv(weighted @ design)
    mean, sd = (spread @ weighted @ data[kept])[1], spread[1, 1] ** 0.5
    mean -= sd**2 * numpy.log(10) / 5  # the prior is uniform in H0
    found = summary["parameters"]["H0"]
    assert -5 * numpy.log10(found["median"] / 70) == pytest.approx(mean, abs=0.1 * sd)
    assert 2.5 * numpy.log10(found["q84"] / found["q16"]) == pytest.approx(sd, rel=0.07)

    assert fit(tmp_path / "run/analysis.toml", tmp_path / "again")["parameters"]["H0"] == found
    table.loc[:2, ["zHD", "zHEL"]] = [[0.001, 0.002], [-0.001, 0], [0.5, 0.5]]
    moved = fit(write_diagram(tmp_path, table, covariance, rest=rest), tmp_path / "moved")
    assert moved["parameters"]["H0"] == found


def test_spline_exports_a_diagram_that_we_and_cobaya_read(tmp_path):
    table, covariance = make_diagram(300)
    whole = fit(write_diagram(tmp_path, table, covariance), tmp_path / "whole")["parameters"]["Om"]
    fit(write_diagram(tmp_path, table, covariance, "spline"), tmp_path / "run", "--draws", 4000)
    analysis = tmp_path / "run/binned.toml"
    analysis.write_text(
        "[hubble_diagram]\ntable = 'binned_diagram.csv'\ncovariance = 'binned_covariance.txt'\n"
        "covariance_kind = 'total'"
    )
    binned = fit(analysis, tmp_path / "binned")["parameters"]["Om"]
    assert binned["mean"] == pytest.approx(whole["mean"], abs=0.1 * whole["sd"])
    assert binned["sd"] == pytest.approx(whole["sd"], rel=0.08)

    model = cobaya.get_model(cobaya_info(DESy5, tmp_path / "run/binned_diagram.dataset"))
    grid = numpy.linspace(0.1, 0.6, 100)
    weights = numpy.exp([model.loglike({"Om": matter, "w": -1})[0] for matter in grid])
    assert numpy.average(grid, weights=weights) == pytest.approx(
        whole["mean"], abs=0.1 * whole["sd"]
    )


def test_compare_leaves_out_one_correlated_row_exactly(tmp_path):
    table, covariance = make_diagram(40)
    covariance += 0.01 * 0.8 ** numpy.abs(numpy.subtract.outer(range(40), range(40)))
    fit(write_diagram(tmp_path, table, covariance, rest="[priors]\nOm = 0.3"), tmp_path / "run")
    candlefit("compare", tmp_path / "run", tmp_path / "run", "-o", tmp_path / "out")
    precision = numpy.linalg.inv(covariance + 100)  # the offset, integrated out
    pulls = precision @ (table["m_b_corr"] - magnitudes(table, {"Om": 0.3, "MB": -19.3}))
    exact = norm.logpdf(pulls / precision.diagonal(), scale=precision.diagonal() ** -0.5)
    found = pandas.read_csv(tmp_path / "out/pointwise.csv").iloc[:, 1]
    assert numpy.abs(found - exact).max() < 0.02


def test_simulated_probes_pass_their_check_and_calibration(tmp_path):
    section, _ = write_bao(tmp_path, bao_values({"Om": 0.3, "h_rd": 101}))
    rest = f"""{section}[cmb]
        [priors]
        MB = {{ normal = [-19.3, 0.1] }}
        h_rd = {{ normal = [100, 3] }}
        ombh2 = {{ normal = [0.0223, 0.0003] }}
        [[joint_priors]]
        names = ["Om", "H0"]
        mean = [0.31, 68]
        covariance = [[1e-4, -0.008], [-0.008, 1]]"""
    analysis = write_diagram(tmp_path, *make_diagram(60), rest=rest)
    candlefit("simulate", analysis, "-o", tmp_path / "mock")
    fit(tmp_path / "mock/analysis.toml", tmp_path / "run", "--latents")
    candlefit("check", tmp_path / "run")
    candlefit("check", tmp_path / "run", "--prior")
    candlefit("calibrate", analysis, "--prior", "--rounds", 50, "-o", tmp_path / "ranks")
    assert read_json(tmp_path / "ranks/calibration.json")["passed"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table, c: (table, c - 0.015 * numpy.eye(20), ""), "not positive definite"),
        (lambda table, c: (table, numpy.linalg.inv(c), ""), "seems to be an inverse"),
        (lambda table, c: (table.assign(MUERR=0.5), c, ""), 'seems to be "systematic"'),
        (lambda table, c: (table.assign(m_b_corr=3), c, ""), "neither moduli nor magnitudes"),
        (
            lambda table, c: (table.rename(columns={"m_b_corr": "mB"}).assign(x1=1), c, ""),
            "not standardised",
        ),
        (lambda table, c: (table, c, "calibrators = 'table'"), "IS_CALIBRATOR"),
    ],
)
def test_wrong_diagrams_are_refused(tmp_path, change, words):
    table, covariance, rest = change(*make_diagram(20))
    analysis = write_diagram(tmp_path, table, covariance, rest=rest)
    assert words in candlefit("fit", analysis, "-o", tmp_path / "run", status=2).stderr


def test_a_diagram_that_was_joined_to_itself_counts_once(tmp_path):
    table = "CID,zHD,MU,MUERR\na,0.1,38.3,0.1\nb,0.5,42.2,0.1\nc,0.5,42.2,0.1\n"
    analysis = tmp_path / "analysis.toml"
    analysis.write_text('[hubble_diagram]\ntable = "table.csv"')
    (tmp_path / "table.csv").write_text(2 * table)
    assert loglike(analysis, {"Om": 0.3, "mu_offset": 0})["objects"] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("typo", "error", "priors", "status"),
    [(0, 0.1, "", 0), (1.5, 0.1, "", 3), (0, 0.05, "", 3), (0, 0.05, "Om = 1", 0)],
)
def test_a_wild_row_or_wrong_errors_fail_the_fit(tmp_path, typo, error, priors, status):
    z = numpy.geomspace(0.02, 1, 300)
    moduli = FlatLambdaCDM(70, 0.3).distmod(z).value + numpy.random.default_rng(1).normal(
        0, 0.1, 300
    )
    moduli[200] += typo
    pandas.DataFrame({"zHD": z, "MU": moduli, "MUERR": error}).to_csv(
        tmp_path / "table.csv", index=False
    )
    analysis = tmp_path / "analysis.toml"
    analysis.write_text(f'[hubble_diagram]\ntable = "table.csv"\n[priors]\n{priors}')
    failures = fit(analysis, tmp_path / "run", status=status)["failures"]
    assert not typo or "'line 202' is off by 1" in failures[0]
