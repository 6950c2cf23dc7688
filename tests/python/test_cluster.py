"""Against a real scheduler and worker processes on this machine."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import dask
import distributed
import pytest

import candlefit
import program

MODEL = program.ROOT / "examples/calibration/supernovae.toml"
OPTIONS = {"prior": True, "rounds": 30, "sizes": [90], "seed": 5, "progress": False}


@pytest.fixture(scope="module")
def local():
    return candlefit.calibrate(MODEL, **OPTIONS)


@pytest.fixture
def cluster():
    """A scheduler's address, and two workers that nothing restarts."""
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as started:
        address = started.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--no-nanny",
            "--no-dashboard",
            "--nthreads",
            "1",
            "--host",
            "127.0.0.1",
        ]
        workers = [subprocess.Popen(command, cwd="/") for _ in range(2)]
        try:
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def kill_midway(worker, call, is_under_way):
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(call)
        while not is_under_way() and not future.done():
            time.sleep(0.005)
        os.kill(worker.pid, signal.SIGKILL)
        assert not future.done(), future.result()
        return future.result(timeout=300)


def assert_same_files(one, other, *names):
    for name in names:
        assert (one / name).read_bytes() == (other / name).read_bytes(), name


def test_a_calibration_survives_a_killed_worker(local, cluster, tmp_path):
    address, workers = cluster
    kill_midway(
        workers[0],
        lambda: candlefit.calibrate(MODEL, tmp_path, dask=address, **OPTIONS),
        lambda: any(
            path.read_text().count("\n") > 4 for path in tmp_path.glob(".candlefit-rounds-*")
        ),
    )
    assert_same_files(tmp_path, local.folder, "calibration.json", "rounds.csv")


def test_a_folder_of_mocks_survives_a_killed_worker_and_a_bad_table(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mocks").mkdir()
    for seed in range(8):
        candlefit.simulate(output="one", seed=seed, size=200)
        shutil.copy("one/supernovae.csv", f"mocks/mock{seed}.csv")
    (tmp_path / "mocks/bad.csv").write_text("CID\n")
    (tmp_path / "like.toml").write_text("[priors]\nbeta = 3.1\n[truth]\nOm = 0.5")
    done = program.candlefit("fit", "mocks", "--like", "like.toml", "-o", "here", status=3)
    assert "FAILED: bad: " in done.stdout
    assert "8 of 9 fits converged" in done.stdout

    address, workers = cluster
    result = kill_midway(
        workers[0],
        lambda: candlefit.fit_many("mocks", "there", like="like.toml", dask=address),
        lambda: any(tmp_path.glob("there/*/summary.json")),
    )
    assert_same_files(
        tmp_path / "here", tmp_path / "there", "fits.csv", "mock3/getdist/chain_1.txt"
    )
    assert "beta" not in set(result.table("fits")["parameter"])
    assert not candlefit.Run("here/mock0").truth


def test_the_command_starts_a_local_cluster(local, tmp_path):
    options = [
        "--prior",
        "--rounds",
        30,
        "--sizes",
        90,
        "--seed",
        5,
        "--dask",
        "local",
        "--workers",
        2,
    ]
    program.candlefit("calibrate", MODEL, "-o", tmp_path, *options)
    assert_same_files(tmp_path, local.folder, "calibration.json", "rounds.csv")


def test_jobs_go_through_a_queue(local, tmp_path, monkeypatch):
    # Stand-ins for Slurm's two commands, which run each job's script here.
    scripts = {
        "sbatch": 'cp "$1" "$0.$$"; setsid bash "$0.$$" &>/dev/null & echo "job $!"',
        "scancel": 'kill -- "-$1"',
    }
    for name, text in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    queue = {
        "cores": 1,
        "memory": "2GB",
        "worker-extra-args": ["--host", "127.0.0.1", "--no-dashboard"],
        "scheduler-options": {"host": "127.0.0.1", "dashboard_address": None},
    }
    with pytest.raises(candlefit.InputError, match=r"jobqueue\.slurm"):
        candlefit.calibrate(MODEL, dask="slurm", **OPTIONS)
    with dask.config.set({f"jobqueue.slurm.{key}": value for key, value in queue.items()}):
        assert (
            candlefit.calibrate(MODEL, dask="slurm", workers=2, **OPTIONS).summary == local.summary
        )
