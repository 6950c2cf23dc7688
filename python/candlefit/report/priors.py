"""An analysis's priors, in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from candlefit.report.parameters import split_name


class PriorGroup(NamedTuple):
    base: str
    prior: str
    names: list[str]


def group_priors(priors: Mapping[str, Any]) -> list[PriorGroup]:
    """Parameters of one kind with one prior share a row, since there may be hundreds."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, prior in priors.items():
        groups.setdefault((split_name(name)[0], _describe(prior)), []).append(name)
    return [PriorGroup(base, prior, names) for (base, prior), names in groups.items()]


def _describe(prior: float | str | dict[str, Any]) -> str:
    if isinstance(prior, str):
        return prior
    if not isinstance(prior, dict):
        return f"fixed at {prior:g}"
    return ", ".join(
        f"{key} ({', '.join(f'{each:g}' for each in value)})"
        if isinstance(value, list)
        else f"{key} {value:g}"
        for key, value in prior.items()
    )
