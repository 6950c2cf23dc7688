"""HTML, from the templates. Jinja escapes every value."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from candlefit.report.parameters import main_parameters, meaning
from candlefit.report.priors import group_priors
from candlefit.report.rounding import estimate, number
from candlefit.run import Run

if TYPE_CHECKING:
    import jinja2


class Picture(NamedTuple):
    name: str
    title: str
    caption: str
    png_base64: str


def notebook_summary(run: Run) -> str:
    """The verdict and the main parameters, as a fragment of HTML."""
    return _templates().get_template("notebook.html").render(run=run)


def run_page(run: Run, pictures: Sequence[Picture]) -> str:
    apart = ("priors", "joint_priors", "truth")
    settings = {key: value for key, value in run.analysis.items() if key not in apart}
    template = _templates().get_template("run.html")
    return template.render(
        name=run.folder.resolve().name,
        run=run,
        pictures=pictures,
        settings=_flatten(settings),
        priors=group_priors(run.analysis),
        chi_squares=_chi_squares(run),
        check=_check(run.folder / "check.json"),
        prior_check=_check(run.folder / "prior_check.json"),
    )


def calibration_page(folder: Path, calibration: dict[str, Any], pictures: Sequence[Picture]) -> str:
    template = _templates().get_template("calibration.html")
    return template.render(name=folder.resolve().name, calibration=calibration, pictures=pictures)


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        estimate=estimate, main_parameters=main_parameters, meaning=meaning, number=number
    )
    return templates


def _chi_squares(run: Run) -> dict[str, Any]:
    return {
        path.stem.removesuffix("_chi_square"): run.table(path.stem).iloc[0].to_dict()
        for path in sorted(run.folder.glob("*_chi_square.csv"))
    }


def _check(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else None


def _flatten(section: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in section.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = json.dumps(value, ensure_ascii=False)
    return flat
