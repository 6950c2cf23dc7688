"""An analysis's priors, in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from candlefit.report.parameters import split_name


class PriorGroup(NamedTuple):
    base: str
    prior: str
    names: list[str]


def group_priors(analysis: Mapping[str, Any]) -> list[PriorGroup]:
    """Parameters of one kind with one prior share a row, since there may be hundreds."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, prior in analysis.get("priors", {}).items():
        groups.setdefault((split_name(name)[0], _describe(prior)), []).append(name)
    for joint in analysis.get("joint_priors", []):
        for k, name in enumerate(joint["names"]):
            variance = joint["covariance"][k][k]
            text = f"normal, mean {joint['mean'][k]:g} and variance {variance:g}, in a joint prior"
            groups.setdefault((split_name(name)[0], text), []).append(name)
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
