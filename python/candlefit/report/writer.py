"""Writes a report into the folder that it describes."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from candlefit.errors import InputError
from candlefit.report.latex import results_table
from candlefit.report.page import Picture, calibration_page, run_page
from candlefit.run import Run

if TYPE_CHECKING:
    from candlefit.report.contents import Plate

PAGE = "report.html"


def write_report(folder: Path, others: Sequence[Path] = ()) -> Path:
    """Writes the report of a run or a calibration into its folder, and returns the page's path.

    `others` are further runs to overlay in the contours. An earlier report is replaced.
    """
    folder = Path(folder)
    is_run = (folder / "summary.json").is_file()
    if not is_run and not (folder / "calibration.json").is_file():
        raise InputError(
            f"{folder} is not the folder of a finished fit or calibration: "
            "it has no summary.json and no calibration.json"
        )
    if others and not is_run:
        raise InputError(f"{folder} is a calibration, which has no contours to overlay runs on")
    overlaid = [Run(other) for other in others]

    from candlefit.report.contents import calibration_plates, run_plates

    if is_run:
        run = Run(folder)
        texts = {"results.tex": results_table(run)}
        _publish(folder, run_plates(run, overlaid), texts, partial(run_page, run))
    else:
        calibration = json.loads((folder / "calibration.json").read_bytes())
        page = partial(calibration_page, folder, calibration)
        _publish(folder, calibration_plates(folder, calibration), {}, page)
    return folder / PAGE


def _publish(
    folder: Path,
    plates: Sequence[Plate],
    texts: dict[str, str],
    page: Callable[[Sequence[Picture]], str],
) -> None:
    from candlefit._core import OutputFolder
    from candlefit.report.export import save_figure

    images = [f"figures/{plate.name}.{kind}" for plate in plates for kind in ["png", "pdf"]]
    with OutputFolder(folder, "report", [*images, *texts, PAGE]) as output:
        pictures = []
        for name, title, caption, draw in plates:
            png = output.staged(f"figures/{name}.png")
            save_figure(draw(), png, output.staged(f"figures/{name}.pdf"))
            encoded = base64.b64encode(png.read_bytes()).decode()
            pictures.append(Picture(name, title, caption, encoded))
        for name, text in (texts | {PAGE: page(pictures)}).items():
            output.staged(name).write_text(text, encoding="utf-8")
        output.publish()
