"""Cepheids and light-curve fits in one posterior."""

import tomllib

import pandas
import pytest

from program import ROOT, candlefit, fit, needs_shared, write_analysis

ANCHOR = '[cepheids]\ntable = "cepheids.csv"\n[priors]\n"mu[anchor]" = {{ normal = [{}, 0.03] }}'


def true_modulus(folder, host):
    return tomllib.loads((folder / "analysis.toml").read_text())["truth"][f"mu[{host}]"]


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """Six calibrators in two hosts, one of them also under an alias, and one in a third host."""
    folder = tmp_path_factory.mktemp("ladder")
    (folder / "both.toml").write_text("[cepheids]\n[supernovae]\n")
    candlefit("simulate", folder / "both.toml", "-o", folder, "--size", 240)
    table = pandas.read_csv(folder / "supernovae.csv")
    extra = table[:8].assign(CID=[f"c{k}" for k in range(8)], zHD=0.004, zHEL=0.004)
    hosts = ["near"] * 3 + ["far"] * 3 + ["nowhere", "near"]
    extra.loc[7, ["x1", "c"]] = extra.loc[0, ["x1", "c"]] + 0.01
    extra["mB"] = [true_modulus(folder, host.replace("nowhere", "near")) - 19.3 for host in hosts]
    extra["mB"] += 3.1 * extra["c"] - 0.14 * extra["x1"]
    pandas.concat([table, extra]).to_csv(folder / "ladder.csv", index=False)
    extra["zHD"] = extra["zHEL"] = [-0.001, 0.3, 0, 0.02, 1.9, 0.001, 0.5, 0.1]
    pandas.concat([table, extra]).to_csv(folder / "moved.csv", index=False)
    names = pandas.DataFrame(dict(CID=extra["CID"], HOST=hosts, OBJECT=[*extra["CID"][:7], "c0"]))
    names.to_csv(folder / "calibrators.csv", index=False)
    return folder


def ladder(folder, table="ladder.csv", anchor=29.4):
    lines = 'calibrators = "calibrators.csv"'
    return fit(write_analysis(folder, table, lines, ANCHOR.format(anchor)), folder / "run")


def test_a_more_distant_anchor_lowers_h0_and_a_calibrators_redshift_does_nothing(made_up):
    summary = ladder(made_up)
    assert summary["rows"]["merged"] == 1
    assert [row["id"] for row in summary["rows"]["dropped"]] == ["c6"]
    near, far = summary["parameters"]["H0"], ladder(made_up, anchor=29.5)["parameters"]["H0"]
    assert far["mean"] / near["mean"] == pytest.approx(10**-0.02, abs=0.003)  # four errors
    assert ladder(made_up, "moved.csv")["parameters"]["H0"] == near


def test_supernovae_alone_report_no_h0_unless_a_host_has_a_distance(made_up):
    summary = fit(made_up / "supernovae.csv", made_up / "alone")
    assert "H0" not in summary["parameters"] | summary["fixed"]
    lines = 'calibrators = "calibrators.csv"'
    done = candlefit(
        "fit", write_analysis(made_up, "ladder.csv", lines), "-o", made_up / "x", status=2
    )
    assert "no calibrator can be used" in done.stderr
    rest = f'[priors]\n"mu[near]" = {{ normal = [{true_modulus(made_up, "near")}, 0.05] }}'
    found = fit(write_analysis(made_up, "ladder.csv", lines, rest), made_up / "x")["parameters"][
        "H0"
    ]
    assert found["mean"] == pytest.approx(70, abs=3 * found["sd"])


@needs_shared
def test_sh0es_and_pantheon_plus_give_the_published_h0(tmp_path):
    found = fit(ROOT / "examples/ladder.toml", tmp_path)["parameters"]["H0"]
    assert found["mean"] == pytest.approx(73.04, abs=1)
    assert 0.8 < found["sd"] < 1.4
