"""Simulation-based calibration. The long runs are those of docs/validation.md."""

import pytest

from program import ROOT, candlefit, read_json

EXAMPLES = ROOT / "examples/calibration"
RUNS = [
    ("cepheids", 100, 80),
    ("supernovae", 150, 80),
    pytest.param("cepheids", 200, 500, marks=pytest.mark.long),
    pytest.param("supernovae", 500, 500, marks=pytest.mark.long),
]


def calibrate(model, size, rounds, folder, *options, status):
    done = candlefit(
        "calibrate",
        EXAMPLES / f"{model}.toml",
        "--prior",
        "--sizes",
        size,
        "--rounds",
        rounds,
        "-o",
        folder,
        *options,
        status=status,
    )
    print(done.stdout)
    return read_json(folder / "calibration.json")["sizes"][0]


@pytest.mark.parametrize(("model", "size", "rounds"), RUNS)
def test_ranks_are_uniform_under_the_right_model(tmp_path, model, size, rounds):
    result = calibrate(model, size, rounds, tmp_path, status=0)
    assert len(result["failed_rounds"]) <= 0.02 * rounds
    assert "log_likelihood" in result["parameters"]
    assert all(entry["ranks_uniform"] for entry in result["parameters"].values())


@pytest.mark.parametrize(("model", "size", "rounds"), RUNS)
def test_ranks_are_not_uniform_if_selection_is_ignored(tmp_path, model, size, rounds):
    blind = EXAMPLES / f"{model}_unselected.toml"
    result = calibrate(model, size, rounds, tmp_path, "--fit-with", blind, status=3)
    assert "are not uniform" in result["failures"][-1]
