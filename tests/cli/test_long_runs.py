import resource
import signal
import subprocess

import candlefit as library
from program import PROGRAM, candlefit, fit, slowed_fit


def results(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/chain_*.txt")}


def test_a_killed_run_resumes_and_a_finished_one_extends(survey, tmp_path, capsys):
    analysis, broken, whole = survey / "analysis.toml", tmp_path / "broken", tmp_path / "whole"
    slowed_fit(analysis, broken, "--draws", 2500, end_with=signal.SIGKILL)
    assert not (broken / "summary.json").exists()
    done = candlefit("fit", analysis, "-o", broken, "--draws", 2500, "--threads", 1)
    assert "resuming from" in done.stderr
    assert "warming up" not in done.stderr
    extended = library.fit(analysis, broken, draws=2700)
    assert "resuming from 2500 draws" in capsys.readouterr().err
    assert extended.summary["gradients"] == fit(analysis, whole, "--draws", 2700)["gradients"]
    assert results(broken) == results(whole)
    other_seed = candlefit("fit", analysis, "-o", broken, "--draws", 2800, "--seed", 2)
    assert "resuming" not in other_seed.stderr


def test_results_too_large_for_the_disk_are_refused_before_sampling(survey, tmp_path):
    options = ["--draws", 10_000_000, "--chains", 256, "--latents"]
    done = candlefit("fit", survey / "analysis.toml", "-o", tmp_path, *options, status=1)
    assert "MB free" in done.stderr
    assert "mode" not in done.stderr


def test_a_failed_write_leaves_the_earlier_results(survey, tmp_path):
    fit(survey / "analysis.toml", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("[!.]*.*")}
    for limit in [1000, 300_000]:  # a table fails, then the netCDF file

        def fill_the_disk(limit=limit):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        command = [PROGRAM, "fit", survey / "analysis.toml", "-o", tmp_path, "--seed", "2"]
        done = subprocess.run(command, preexec_fn=fill_the_disk, capture_output=True, text=True)
        assert done.returncode == 1
        assert "cannot write" in done.stderr
        assert {path: path.read_bytes() for path in tmp_path.rglob("[!.]*.*")} == before


def test_a_second_run_cannot_enter_the_folder(survey, tmp_path):
    command = [PROGRAM, "fit", survey / "analysis.toml", "-o", tmp_path, "--draws", "20000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        assert any("sampling" in line for line in first.stderr)
        first.send_signal(signal.SIGSTOP)
        try:
            assert "another run" in candlefit(*command[1:], status=2).stderr
        finally:
            first.kill()
