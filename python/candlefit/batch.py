"""Fitting a folder of mocks."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from candlefit import _core
from candlefit.cluster import ClusterLike, answers, connected
from candlefit.errors import InputError
from candlefit.request import Request, shown_progress
from candlefit.result import Result
from candlefit.run import Run
from candlefit.sources import Place, Source, analysis_source

TABLE_SUFFIXES = {".csv", ".dat", ".fitres", ".txt", ".tsv", ".ecsv", ".fits"}
COLUMNS = ["mean", "sd", "q025", "q16", "median", "q84", "q975"]


def analysis_like(like: Place | Mapping[str, Any], table: Path, output: Path) -> Source:
    """`like`, with `table` in place of its own, and without the truth behind that one."""
    if isinstance(like, Mapping):
        content, base = dict(like), Path()
    else:
        try:
            content = tomllib.loads(Path(like).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"{like}: {error}") from error
        base = Path(like).parent
    content.pop("truth", None)
    probe = "cepheids" if "cepheids" in content and "supernovae" not in content else "supernovae"
    content[probe] = {**content.get(probe, {}), "table": table.absolute()}
    return analysis_source(content, output, base)


def find_mocks(
    folder: Path, like: Place | Mapping[str, Any] | None, output: Path
) -> dict[str, Source]:
    """The folder's analyses if it has any and `like` is not given, and otherwise its tables."""
    entries = sorted(folder.glob("[!.]*"))
    found = [(path.stem, Source(str(path))) for path in entries if path.suffix == ".toml"]
    nested = (path / "analysis.toml" for path in entries)
    found += [(path.parent.name, Source(str(path))) for path in nested if path.is_file()]
    if like is not None or not found:
        found = []
        for path in entries:
            unzipped = Path(path.name.removesuffix(".gz"))
            if unzipped.suffix.lower() in TABLE_SUFFIXES:
                source = Source(str(path)) if like is None else analysis_like(like, path, output)
                found.append((unzipped.stem, source))
    if not found:
        raise InputError(f"{folder} holds no analysis files and no tables")
    name, count = Counter(name for name, _ in found).most_common(1)[0]
    if count > 1:
        raise InputError(f"{folder} holds two mocks named {name}; rename one")
    return dict(found)


def fit_one(request: Request) -> tuple[str, str]:
    """Returns the mock's name, and why its fit failed or an empty text."""
    folder = Path(str(request.output))
    try:
        request.run(progress=False)
    except InputError as error:
        return folder.name, str(error)
    return folder.name, "; ".join(Run(folder).summary["failures"])


def collect(results: Iterable[tuple[str, str]], count: int, progress: bool) -> dict[str, str]:
    failures = {}
    with shown_progress(progress) as display:
        display.begin(f"fitting {count} mocks", count)
        for name, failure in results:
            failures[name] = failure
            display.advance()
    return failures


def results_csv(output: Path, names: list[str]) -> bytes:
    rows = [(name, *entry) for name in names for entry in Run(output / name).parameters.items()]
    texts = [("mock", [row[0] for row in rows]), ("parameter", [row[1] for row in rows])]
    return _core.csv_of([*texts, *((key, [row[2][key] for row in rows]) for key in COLUMNS)])


def fit_many(
    folder: Place,
    output: Place,
    *,
    like: Place | Mapping[str, Any] | None = None,
    seed: int | None = None,
    chains: int | None = None,
    draws: int | None = None,
    threads: int | None = None,
    latents: bool = False,
    dask: "ClusterLike | None" = None,
    workers: int | None = None,
    progress: bool = True,
) -> Result:
    """Fits every mock in `folder`, each into a run folder of its own under `output`.

    A mock is an analysis file, a subfolder with an analysis.toml, or a table, which is fitted with
    the analysis `like` or with the defaults. `table("fits")` has the results of those that
    converged, and `summary["failures"]` says why any did not. `dask` is as for `calibrate`.
    """
    output = Path(output)
    if output.resolve() == Path(folder).resolve():
        raise InputError("the results need another folder than the mocks'")
    mocks = find_mocks(Path(folder), like, output)
    shared = Request("fit", seed=seed, chains=chains, draws=draws, threads=threads, latents=latents)
    requests = [
        replace(shared, input=source, output=str(output / name)) for name, source in mocks.items()
    ]
    with _core.OutputFolder(output, "fits", ["fits.csv"]) as files:
        if dask is None:
            found = collect(map(fit_one, requests), len(mocks), progress)
        else:
            alone = [replace(request, threads=threads or 1).portable() for request in requests]
            with (
                connected(dask, workers) as client,
                closing(answers(client, fit_one, alone)) as results,
            ):
                found = collect(results, len(mocks), progress)
        converged = [name for name in mocks if not found[name]]
        files.staged("fits.csv").write_bytes(results_csv(output, converged))
        files.publish()
    failures = {name: found[name] for name in mocks if found[name]}
    text = "".join(f"FAILED: {name}: {failure}.\n" for name, failure in failures.items())
    text += f"{len(converged)} of {len(mocks)} fits converged.\nThe results are in {output}\n"
    return Result(
        output.absolute(), not failures, {"converged": converged, "failures": failures}, text
    )
