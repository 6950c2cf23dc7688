"""Every later version must open this folder, a fit to 40 simulated supernovae. Never remake it."""

import shutil

import pytest

import candlefit as library
from program import ROOT


def test_a_run_folder_of_format_1_still_opens(tmp_path):
    run = library.Run(shutil.copytree(ROOT / "tests/fixtures/run_format_1", tmp_path / "run"))
    assert run.summary["format"] == 1
    matter = run.parameters["Om"]
    assert run.to_pandas()["Om"].mean() == pytest.approx(matter["mean"])
    assert run.to_arviz().posterior["Om"].mean() == pytest.approx(matter["mean"])
    assert run.to_getdist().mean("Om") == pytest.approx(matter["mean"])
    assert library.check(run).summary["replicates"] == 800
    assert run.report().is_file()
    again = library.fit(run.folder / "analysis.toml", draws=2000).parameters["Om"]
    assert again["mean"] == pytest.approx(matter["mean"], abs=4 * (matter["mcse"] + again["mcse"]))
