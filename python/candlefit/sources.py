"""From what a user passes, as an analysis or a point, to what the library reads."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from candlefit.errors import InputError
from candlefit.tables import is_table, save_table

if TYPE_CHECKING:
    import astropy.table
    import pandas

Place: TypeAlias = str | os.PathLike[str]
AnalysisLike: TypeAlias = "Place | Mapping[str, Any] | pandas.DataFrame | astropy.table.Table"
PointLike: TypeAlias = Place | Mapping[str, float]

FILE_KEYS = {"table", "systematics", "depths", "hosts", "calibrators", "covariance", "y", "L", "C"}
FILE_KEYS |= {"systematics_covariance", "fitopts", "efficiency", "parent", "events"}


class Source(NamedTuple):
    """A file's path, or text with a name for messages."""

    name: str
    text: str | None = None

    def portable(self) -> Source:
        """The same from any working folder."""
        return (
            self if self.text is not None or not self.name else Source(anchored(self.name, Path()))
        )


def anchored(path: Place, folder: Path) -> str:
    text = os.fspath(path)
    return text if text.startswith("data:") else str((folder / text).absolute())


def save_matrix(matrix: Any, folder: Path) -> Path:
    import numpy

    values = numpy.ascontiguousarray(matrix, dtype=float)
    path = folder / f"covariance-{hashlib.sha256(values.tobytes()).hexdigest()[:12]}.npy"
    folder.mkdir(parents=True, exist_ok=True)
    numpy.save(path, values)
    return path


def plain(value: Any, key: str, base: Path, tables: Path) -> Any:
    """As TOML can hold it: paths anchored at `base`, and tables in memory saved under `tables`."""
    if isinstance(value, Mapping):
        return {str(k): plain(v, k, base, tables) for k, v in value.items() if v is not None}
    if is_table(value):
        return str(save_table(value, key, tables).absolute())
    if key == "covariance" and getattr(value, "ndim", 0) == 2:
        return str(save_matrix(value, tables).absolute())
    if isinstance(value, list | tuple):
        return [plain(item, key, base, tables) for item in value]
    if key == "calibrators" and value == "table":
        return value
    if key in FILE_KEYS and isinstance(value, str | os.PathLike):
        return anchored(value, base)
    return value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers and arrays


def analysis_source(analysis: AnalysisLike | None, folder: Path, base: Path = Path()) -> Source:
    """Tables in memory are saved in `folder`, so that the results there can be repeated."""
    if analysis is None:
        return Source("")
    if isinstance(analysis, str | os.PathLike):
        return Source(os.fspath(analysis))
    import tomli_w

    content = {"supernovae": {"table": analysis}} if is_table(analysis) else analysis
    if not isinstance(content, Mapping):
        raise InputError(f"an analysis is a path, a dict or a table, not {type(analysis).__name__}")
    try:
        return Source("the analysis", tomli_w.dumps(plain(content, "", base, folder / "tables")))
    except TypeError as error:
        raise InputError(f"the analysis: {error}") from error


def point_source(point: PointLike | None) -> Source | None:
    if point is None:
        return None
    if isinstance(point, str | os.PathLike):
        return Source(os.fspath(point))
    return Source("the point", json.dumps({name: float(value) for name, value in point.items()}))
