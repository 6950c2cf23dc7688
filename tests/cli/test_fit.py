import hashlib
import os
import pty
import subprocess

import pandas as pd
import pytest

from program import PROGRAM, candlefit, fit, read_json, write_analysis


def chains(folder):
    return {path.name: path.read_bytes() for path in (folder / "getdist").glob("chain_*.txt")}


def test_summary_records_the_run(survey, run):
    summary = read_json(run / "summary.json")
    assert (summary["format"], summary["converged"], summary["seed"]) == (1, True, 1)
    assert summary["rows"]["read"] == summary["rows"]["used"] == 300
    assert summary["gradients"] > 4000
    table = summary["inputs"][0]
    assert table["sha256"] == hashlib.sha256((survey / "supernovae.csv").read_bytes()).hexdigest()
    assert summary["parameters"]["delta_inf"]["derived"]


def test_same_seed_gives_the_same_draws_on_any_number_of_threads(survey, tmp_path):
    for name, seed, threads in [("one", 5, 1), ("four", 5, 4), ("other", 6, 4)]:
        fit(survey / "analysis.toml", tmp_path / name, "--seed", seed, "--threads", threads)
    assert len(chains(tmp_path / "one")) == 4
    assert chains(tmp_path / "one") == chains(tmp_path / "four") != chains(tmp_path / "other")
    one, four = (tmp_path / name / "supernovae_fitted.csv" for name in ("one", "four"))
    assert one.read_bytes() == four.read_bytes()


def test_the_saved_analysis_repeats_the_run_from_anywhere(survey, tmp_path):
    rest = """
        [supernovae.selection]
        curve = { "*" = "none", deep = "cdf" }
        [cosmology]
        model = "flat_wcdm"
        [priors]
        Om = { normal = [0.3, 0.01], max = 0.4 }
        MB = "flat"
        "mean_c[deep]" = 0
        rho_x1_c = { uniform = [-0.5, 0.5] }
    """
    table = os.path.relpath(survey / "supernovae.csv", tmp_path)
    write_analysis(tmp_path, table, "correlated = true\nvelocity_dispersion = 300", rest)
    candlefit("fit", "mine.toml", "-o", "first", "--seed", 9, "--chains", 3, cwd=tmp_path)
    summary = fit(tmp_path / "first/analysis.toml", tmp_path / "second")
    assert chains(tmp_path / "first") == chains(tmp_path / "second")
    assert summary["fixed"] == {"mean_c[deep]": 0}
    assert [name for name in summary["parameters"] if name.startswith("cut")] == ["cut[deep]"]
    assert summary["parameters"]["Om"]["sd"] == pytest.approx(0.01, rel=0.1)


def test_a_rerun_leaves_no_stale_chain(survey, tmp_path):
    fit(survey / "analysis.toml", tmp_path, "--chains", 6)
    fit(survey / "analysis.toml", tmp_path, "--chains", 3)
    assert sorted(chains(tmp_path)) == ["chain_1.txt", "chain_2.txt", "chain_3.txt"]


def test_a_killed_run_leaves_nothing_that_looks_complete(survey, tmp_path):
    command = [PROGRAM, "fit", survey / "analysis.toml", "-o", tmp_path, "--draws", "20000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("writing" in line for line in process.stderr)
        process.kill()
    assert list(tmp_path.glob("[!.]*")) == []
    assert fit(survey / "analysis.toml", tmp_path)["converged"]


def test_the_users_analysis_is_never_overwritten(survey):
    before = (survey / "analysis.toml").read_bytes()
    done = candlefit("fit", survey / "analysis.toml", "-o", survey, status=2)
    assert "analysis.toml is in the way" in done.stderr
    assert (survey / "analysis.toml").read_bytes() == before


def test_too_few_draws_exit_3_with_results(survey, tmp_path):
    done = candlefit("fit", survey / "analysis.toml", "-o", tmp_path, "--draws", 30, status=3)
    assert "FAILED" in done.stdout
    assert not read_json(tmp_path / "summary.json")["converged"]


def test_an_unidentified_parameter_is_named(survey, tmp_path):
    # No supernova is near the last node, and its prior is improper.
    analysis = write_analysis(
        tmp_path,
        survey / "supernovae.csv",
        "redshift_nodes = [0, 2, 3]",
        '[priors]\n"mean_x1[2]" = "flat"',
    )
    summary = fit(analysis, tmp_path / "run", "--draws", 300, status=3)
    assert "do not hold for mean_x1[2] " in summary["failures"][0]


def test_a_posterior_against_its_priors_edge_is_pointed_out(survey, run, tmp_path):
    rest = "[priors]\nbeta = { uniform = [0, 2.5] }"
    summary = fit(write_analysis(tmp_path, survey / "supernovae.csv", rest=rest), tmp_path / "run")
    assert any(w.startswith("beta presses") and "2.5" in w for w in summary["warnings"])
    assert not any("beta" in w for w in read_json(run / "summary.json")["warnings"])


def test_a_wrong_zero_point_fails_the_fit(survey, tmp_path):
    table = pd.read_csv(survey / "supernovae.csv")
    table.assign(mB=table["mB"] + 3).to_csv(tmp_path / "shifted.csv", index=False)
    summary = fit(tmp_path / "shifted.csv", tmp_path / "run", "--draws", 500, status=3)
    assert any("does not describe these data" in failure for failure in summary["failures"])


def test_strong_fixed_correlations_leave_the_third_its_range(survey, tmp_path):
    rest = "[priors]\nrho_MB_x1 = 0.8\nrho_MB_c = 0.8"
    analysis = write_analysis(tmp_path, survey / "supernovae.csv", "correlated = true", rest)
    assert fit(analysis, tmp_path / "run")["parameters"]["rho_x1_c"]["q025"] > 2 * 0.8**2 - 1


def test_progress_is_live_on_a_terminal_and_plain_in_a_log(survey, tmp_path):
    arguments = ["fit", survey / "analysis.toml", "-o", tmp_path]
    log = candlefit(*arguments).stderr
    assert "sampling" in log
    assert "    " not in log
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *arguments], stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    assert b"warming up\r  " in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
