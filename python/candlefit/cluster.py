"""Sharing work out with Dask. Workers must see the same files under the same paths."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from candlefit import _core
from candlefit.errors import InputError
from candlefit.request import Request

if TYPE_CHECKING:
    from collections.abc import Generator

    import distributed

ClusterLike: TypeAlias = "str | distributed.Client"
Answer = TypeVar("Answer")

QUEUES = {
    "slurm": "SLURMCluster",
    "pbs": "PBSCluster",
    "sge": "SGECluster",
    "lsf": "LSFCluster",
    "htcondor": "HTCondorCluster",
}


def start_cluster(kind: str, workers: int | None) -> Any:
    import distributed

    if kind == "local":
        return distributed.LocalCluster(
            n_workers=workers or os.cpu_count(),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
        )
    if kind not in QUEUES:
        raise InputError(
            "dask must be local, an address such as tcp://host:8786, "
            f"or one of {', '.join(QUEUES)}; not '{kind}'"
        )
    import dask_jobqueue

    try:
        cluster = getattr(dask_jobqueue, QUEUES[kind])()
    except ValueError as error:
        raise InputError(f"set up jobqueue.{kind} in Dask's configuration: {error}") from error
    cluster.scale(workers or 1)
    return cluster


@contextmanager
def connected(cluster: ClusterLike, workers: int | None) -> Iterator[distributed.Client]:
    """Whatever this starts, it also stops."""
    import distributed

    if workers is not None and (not isinstance(cluster, str) or "://" in cluster):
        raise InputError("workers cannot apply to a scheduler that is running already")
    if not isinstance(cluster, str):
        yield cluster
    elif "://" in cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            yield client
    else:
        with (
            start_cluster(cluster, workers) as started,
            distributed.Client(started, set_as_default=False) as client,
        ):
            yield client


def answers(
    client: distributed.Client, task: Callable[..., Answer], arguments: Iterable[Any]
) -> Generator[Answer, None, None]:
    """As they come. The scheduler gives a lost worker's tasks to another."""
    import distributed

    futures = client.map(task, list(arguments), pure=False)
    try:
        for future in distributed.as_completed(futures, loop=client.loop):
            yield future.result()
    finally:
        client.cancel(futures)


@lru_cache(maxsize=2)
def calibration_for(request: Request, fingerprint: str) -> _core.Calibration:
    """A worker reads the tables once for all its rounds."""
    calibration = _core.Calibration(request.options())
    if calibration.fingerprint() != fingerprint:
        raise InputError("a Dask worker sees other tables, or has another version of candlefit")
    return calibration


def run_round(request: Request, fingerprint: str, size_and_number: tuple[int, int]) -> str:
    return calibration_for(request, fingerprint).run_round(*size_and_number)


def calibrate_on(
    cluster: ClusterLike, workers: int | None, request: Request, progress: bool
) -> _core.Outcome:
    def farm(rounds: list[tuple[int, int]], record: Callable[[str], None]) -> None:
        task = partial(
            run_round, request.portable(), _core.Calibration(request.options()).fingerprint()
        )
        with connected(cluster, workers) as client, closing(answers(client, task, rounds)) as lines:
            for line in lines:
                record(line)

    return request.run(progress, farm)
