import gc
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from astropy.table import Table

import candlefit
import program
from program import read_json


def test_a_fit_equals_the_commands(survey, run, capsys):
    ours = candlefit.fit(survey / "analysis.toml")
    assert ours.parameters == read_json(run / "summary.json")["parameters"]
    assert ours.truth["Om"] == 0.3
    assert "sampling" in capsys.readouterr().err
    means = [entry["mean"] for entry in ours.parameters.values()]
    assert list(ours.to_pandas().mean()) == pytest.approx(means)
    assert list(ours.to_getdist().getMeans()) == pytest.approx(means)
    assert ours.to_arviz().posterior["Om"].values[2, 5] == ours.to_pandas().loc[(2, 5), "Om"]
    assert "Om" in ours._repr_html_()
    folder = ours.folder
    del ours
    gc.collect()
    assert not folder.exists()


def test_tables_in_memory_give_the_files_result_and_are_saved_with_the_run(survey, tmp_path):
    frame = Table.read(survey / "supernovae.csv").to_pandas()
    shifts = Table.read(survey / "systematics.csv")

    def fit(table, systematics, output=None):
        supernovae = {
            "table": table,
            "systematics": systematics,
            "redshift_nodes": np.array([0, 1.0]),
        }
        analysis = {"supernovae": supernovae, "priors": {"beta": np.float64(3.1)}}
        return candlefit.fit(analysis, output, progress=False).parameters

    expected = fit(survey / "supernovae.csv", str(survey / "systematics.csv"))
    assert fit(frame.set_index("CID"), shifts, tmp_path / "run") == expected
    assert fit(pd.read_csv(survey / "supernovae.csv", dtype=str), shifts) == expected
    shutil.move(tmp_path / "run", tmp_path / "moved")
    assert (
        program.fit(tmp_path / "moved/analysis.toml", tmp_path / "again")["parameters"] == expected
    )
    assert candlefit.check(tmp_path / "moved", progress=False).passed


def test_names_stay_text_through_a_dataframe(survey):
    frame = pd.read_csv(survey / "supernovae.csv")
    frame.loc[:2, "CID"] = ["007", "=1+1", "NA"]
    run = candlefit.fit(frame, progress=False)
    assert list(run.table("supernovae_fitted")["CID"][:3]) == ["007", "=1+1", "NA"]


def test_errors_carry_the_commands_message(survey, tmp_path):
    path = program.write_analysis(tmp_path, survey / "supernovae.csv", "outlier = true")
    with pytest.raises(candlefit.InputError) as caught:
        candlefit.fit(path)
    assert (
        program.candlefit("fit", path, "-o", tmp_path / "run", status=2).stderr
        == f"candlefit: {caught.value}\n"
    )
    with pytest.raises(candlefit.InputError, match=r"key outlier: .* nearest is 'outliers'"):
        candlefit.fit({"supernovae": {"outlier": True}})
    with pytest.raises(candlefit.InputError, match="chains must be from 1"):
        candlefit.fit(survey / "analysis.toml", chains=0)
    with pytest.warns(candlefit.DiagnosticsWarning, match="R-hat"):
        assert not candlefit.fit(survey / "analysis.toml", draws=20, progress=False).converged


def test_the_whole_workflow_runs_from_dicts(tmp_path):
    model = {"cepheids": {}, "priors": {"pl_scatter": {"normal": [0, 0.2]}}}
    analysis = candlefit.simulate(model, output=tmp_path, size=200, truth={"pl_metallicity": -0.6})
    right = candlefit.fit(analysis)
    tables = {"table": tmp_path / "cepheids.csv", "hosts": tmp_path / "hosts.csv"}
    wrong = candlefit.fit({"cepheids": tables | {"metallicity": False}})
    assert candlefit.check(analysis, prior=True).passed
    assert candlefit.check(right).passed
    assert "fall with metallicity" in repr(candlefit.check(wrong))
    assert candlefit.compare(wrong, right).summary["runs"][0]["run"] == str(right.folder)
    assert len(candlefit.loglike(analysis, read_json(tmp_path / "truth.json"))["pointwise"]) == 200
    forecast = candlefit.calibrate(analysis, rounds=4, sizes=[50, 100], truth={"pl_slope": -3})
    assert set(forecast.table("rounds").query("parameter == 'pl_slope'")["truth"]) == {-3}


@pytest.mark.parametrize(
    ("call", "options"),
    [(candlefit.fit, {"draws": 1_000_000}), (candlefit.calibrate, {"rounds": 10_000})],
)
def test_long_calls_release_the_gil_and_obey_ctrl_c(survey, tmp_path, call, options):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    # The timer's thread runs only if the call lets go of the GIL. Unstopped, either takes minutes.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        call(survey / "analysis.toml", tmp_path, progress=False, **options)
    assert time.monotonic() - start < 30
    assert list(tmp_path.glob("[!.]*")) == []
    assert candlefit.fit(survey / "analysis.toml", tmp_path, progress=False).converged


def test_the_program_hands_over_to_python(survey, tmp_path):
    assert "union3" in program.candlefit("data", "list").stdout
    assert "finished" in program.candlefit("report", tmp_path, status=2).stderr
    program.fit(survey / "analysis.toml", tmp_path, "--report")
    assert (tmp_path / "report.html").is_file()
    program.fit(survey / "analysis.toml", tmp_path)
    assert not (tmp_path / "report.html").exists()


def test_calls_from_any_thread_print_nothing_unasked(run, tmp_path):
    """In a process of its own, so that the first call is the one that starts netCDF."""
    script = (
        "import sys, threading, candlefit\n"
        "check = lambda: candlefit.check(*sys.argv[1:], progress=False)\n"
        "check(); thread = threading.Thread(target=check); thread.start(); thread.join()"
    )
    done = subprocess.run([sys.executable, "-c", script, run, tmp_path], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
