"""Released Hubble diagrams, BAO and SH0ES matrices, against values from independent scripts."""

import numpy
import pandas
import pytest
from astropy.io import fits

from program import DATA, ROOT, fit, needs_shared

pytestmark = needs_shared

BAO = """[bao]
table = "data:desi_dr2/desi_gaussian_bao_ALL_GCcomb_mean.txt"
covariance = "data:desi_dr2/desi_gaussian_bao_ALL_GCcomb_cov.txt"
"""


def diagram(table, covariance=None, kind=None):
    text = f"[hubble_diagram]\ntable = 'data:{table}'\n"
    return text + (
        f"covariance = 'data:{covariance}'\ncovariance_kind = '{kind}'\n" if kind else ""
    )


PANTHEON_PLUS = diagram("pantheonplus/Pantheon+SH0ES.dat") + "error_column = 'm_b_corr_err_DIAG'\n"


def fitted(folder, text, *options):
    (folder / "mine.toml").write_text(text)
    return fit(folder / "mine.toml", folder / "run", *options)


@pytest.mark.parametrize(
    ("text", "expected", "chi_square"),
    [
        (
            diagram("union3/lcparam_full.txt", "union3/mag_covmat.txt", "total"),
            {"Om": (0.3577, 0.0271)},
            23.96,
        ),
        (diagram("union3/mu_mat_union3_cosmo=2_mu.fits"), {"Om": (0.3577, 0.0271)}, 23.96),
        (
            diagram("pantheon2018/lcparam_DS17f.txt", "pantheon2018/sys_DS17f.txt", "systematic"),
            {"Om": (0.2974, 0.0218)},
            39.30,
        ),
        (diagram("pantheon2018/lcparam_full_long_zhel.txt"), {"Om": (0.2854, 0.0125)}, 1034.0),
        (
            diagram("des_dovekie/DES-Dovekie_HD.csv", "des_dovekie/STATONLY.npz", "inverse_total"),
            {"Om": (0.3490, 0.0111)},
            None,
        ),
        (
            diagram("des_sn5yr/DES-SN5YR_HD.csv", "des_sn5yr/STATONLY.txt.gz", "systematic"),
            {"Om": (0.3631, 0.0115)},
            None,
        ),
        (BAO, {"Om": (0.2978, 0.0086), "h_rd": (101.52, 0.74)}, None),
    ],
    ids=["union3", "union3_fits", "pantheon_binned", "pantheon", "dovekie", "des_sn5yr", "desi"],
)
def test_reproduces_the_reference(tmp_path, text, expected, chi_square):
    # With 16,000 draws the limits are twelve and eight times the Monte Carlo error.
    found = fitted(tmp_path, text, "--draws", 4000)["parameters"]
    assert "H0" not in found
    for name, (mean, sd) in expected.items():
        assert found[name]["mean"] == pytest.approx(mean, abs=0.1 * sd)
        assert found[name]["sd"] == pytest.approx(sd, rel=0.07)
    if chi_square:
        least = pandas.read_csv(tmp_path / "run/hubble_diagram_chi_square.csv")["least"][0]
        assert least == pytest.approx(chi_square, abs=0.1)


def test_pantheon_plus_keeps_the_rows_of_its_release(tmp_path):
    assert fitted(tmp_path, PANTHEON_PLUS)["rows"]["used"] == 1590
    summary = fitted(tmp_path, PANTHEON_PLUS + "calibrators = 'table'")
    assert summary["rows"]["used"] == 1657
    assert summary["parameters"]["H0"]["mean"] == pytest.approx(73.6, abs=1.1)  # Brout et al. 2022


def test_anchors_scale_the_hubble_constant(tmp_path):
    def hubble_constant(shift):
        text = f"""{PANTHEON_PLUS}calibrators = "data:sh0es/calibrators.csv"
            [cepheids]
            table = "data:sh0es/cepheids.csv"
            [priors]
            "mu[N4258]" = {{ normal = [{29.398 + shift}, 0.032] }}
            "mu[LMC]" = {{ normal = [{18.477 + shift}, 0.0263] }}
            pl_scatter = 0"""
        return fitted(tmp_path, text)["parameters"]["H0"]["mean"]

    usual = hubble_constant(0)
    assert usual == pytest.approx(73.04, abs=1.04)
    assert hubble_constant(0.1) / usual == pytest.approx(0.955, abs=0.0015)


def test_dark_energy_example_has_no_divergence(tmp_path):
    summary = fit(ROOT / "examples/dark_energy.toml", tmp_path, "--report")
    assert [attempt["divergences"] for attempt in summary["sampler"]["attempts"]] == [0]
    # DESI DR2 with Union3 and the full CMB likelihood (arXiv:2503.14738).
    assert summary["parameters"]["w"]["mean"] == pytest.approx(-0.667, abs=0.088)
    assert summary["parameters"]["wa"]["mean"] == pytest.approx(-1.09, abs=0.29)
    for name in ["dark_energy", "bao_distances", "published_diagram"]:
        assert (tmp_path / f"figures/{name}.pdf").is_file()


def test_sh0es_matrices_give_the_least_squares_solution(tmp_path):
    files = [DATA / f"sh0es/all{key}_shoes_ceph_topantheonwt6.0_112221.fits" for key in "yl"]
    y, design = fits.getdata(files[0]).astype(float), fits.getdata(files[1]).T.astype(float)
    # A stand-in for C: the Cepheids' errors, the supernovae's scatter and the constraints' widths.
    stars = pandas.read_csv(DATA / "sh0es/cepheids.csv")
    errors = numpy.full(len(y), 0.14)
    errors[:3130] = stars["MAGERR"]
    errors[3207:3215] = [0.082, 0.025, 10, 1e-9, 0.1, 10, 0.032, 0.0263]
    fits.writeto(tmp_path / "C.fits", numpy.diag(errors**2).astype("f4"))
    text = f"[sh0es]\ny = '{files[0]}'\nL = '{files[1]}'\nC = 'C.fits'"
    found = fitted(tmp_path, text)["parameters"]

    inverse = numpy.linalg.pinv(design / errors[:, None], rcond=1e-15)
    best, sd = inverse @ (y / errors), numpy.linalg.norm(inverse, axis=1)
    rate = 10 ** (best[46] / 5)
    expected = {"H0": (rate, rate * sd[46] * numpy.log(10) / 5), "MB": (best[42], sd[42])}
    expected["pl_slope"] = best[41] - 3.285, sd[41]
    origins = {"N4258": 29.398, "LMC": 18.477}
    for host, rows in stars.groupby("HOST").indices.items():
        column = next(k for k in [*range(38), 39, 40] if design[rows[0], k])
        expected[f"mu[{host}]"] = best[column] + origins.get(host, 0), sd[column]
    for name, (mean, width) in expected.items():
        assert found[name]["mean"] == pytest.approx(mean, abs=0.1 * width), name
        assert found[name]["sd"] == pytest.approx(width, rel=0.1), name
    assert rate == pytest.approx(73.04, abs=1.04)
