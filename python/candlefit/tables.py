"""Tables on their way between pandas and the program's CSV files."""

from __future__ import annotations

import hashlib
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from candlefit import _core

if TYPE_CHECKING:
    import pandas

NAME_COLUMNS = [
    "CID",
    "SURVEY",
    "SYSTEMATIC",
    "ID",
    "HOST",
    "PHOTOMETRY",
    "object",
    "parameter",
    "mock",
]


def read_table(path: Path) -> pandas.DataFrame:
    """A table that the program wrote. Names stay text, even "007" and "NA"."""
    import pandas

    numbers = pandas.read_csv(path, nrows=0).columns.difference(NAME_COLUMNS)
    table = pandas.read_csv(
        path,
        dtype=dict.fromkeys(NAME_COLUMNS, str),
        keep_default_na=False,
        na_values={column: ["nan", "-nan"] for column in numbers},
    )
    for column in table.columns.intersection(NAME_COLUMNS):
        # The writer puts an apostrophe before what a spreadsheet would run.
        table[column] = table[column].astype(str).str.replace(r"^'(?='*[=+\-@])", "", regex=True)
    return table


def is_table(value: object) -> bool:
    """Whether it is a pandas DataFrame or an astropy Table, without importing either."""
    return hasattr(value, "columns")


def csv_of(table: pandas.DataFrame) -> bytes:
    """As the program would write it."""

    def cells(column: pandas.Series[Any]) -> list[str] | list[float]:
        if column.dtype.kind == "f":
            return [float(cell) for cell in column.astype(float)]
        texts = (cell.decode() if isinstance(cell, bytes) else str(cell) for cell in column)
        return ["" if missing else text for text, missing in zip(texts, column.isna(), strict=True)]

    return _core.csv_of([(str(name), cells(column)) for name, column in table.items()])


def save_table(table: Any, stem: str, folder: Path) -> Path:
    """The file's name follows from its content, so it never replaces a different one."""
    frame = table.to_pandas() if hasattr(table, "to_pandas") else table
    index = [name for name in frame.index.names if name is not None and name not in frame.columns]
    content = csv_of(frame.reset_index(index) if index else frame)
    path = folder / f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}.csv"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as staging:
            (Path(staging) / path.name).write_bytes(content)
            (Path(staging) / path.name).replace(path)
    return path
