"""Terms that the JAX log densities share. Each array holds one number for every supernova."""

# JAX is installed only in build/peers.
# mypy: disable-error-code="import-not-found"

from collections.abc import Sequence
from typing import Any, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from numpy.polynomial import chebyshev

Array = Any
Values = dict[str, Array]


class Posterior(Protocol):
    """Parameters come in groups, such as every `cut`. The sampler moves in unbounded `x`."""

    labels: dict[str, list[str]]  # candlefit's names for each group's elements

    def constrain(self, x: Array) -> tuple[Values, Array]:
        """The parameters, and the log of their prior density in x, up to a constant."""

    def log_likelihood(self, p: Values) -> Array: ...


def log_density(posterior: Posterior, x: Array) -> Array:
    values, log_prior = posterior.constrain(x)
    return log_prior + posterior.log_likelihood(values)


def labelled(group: str, elements: Sequence[object]) -> list[str]:
    return [f"{group}[{element}]" for element in elements]


def grouped(labels: dict[str, list[str]], vector: Array) -> Values:
    ends = np.cumsum([len(names) for names in labels.values()])
    return dict(zip(labels, jnp.split(vector, ends[:-1]), strict=True))


def flattened(labels: dict[str, list[str]], values: Values) -> Array:
    return jnp.concatenate([values[group] for group in labels])


def _divide_by_one(x: Array) -> Array:
    return x / (1 + 0 * x)


# XLA recomputes a value in every loop that uses it, unless it comes from a costly operation such as
# a division. Storing the longest expressions and their adjoints saves a quarter of a gradient.
stored = jax.custom_vjp(_divide_by_one)
stored.defvjp(lambda x: (_divide_by_one(x), None), lambda _, adjoint: (_divide_by_one(adjoint),))


def normal_cdf(x: Array) -> Array:
    return stored(0.5 * jax.lax.erfc(-np.sqrt(0.5) * stored(x)))


def node_weights(z: Array, nodes: Sequence[float]) -> Array:
    """Nodes x supernovae: linear interpolation that is constant outside the nodes."""
    return np.array([np.interp(z, nodes, unit) for unit in np.eye(len(nodes))])


def step_evolution(z: Array) -> Array:
    return 1.9 / (0.9 + 10 ** (0.95 * z))


class Distances:
    """Flat wCDM moduli, from a Chebyshev series in s = ln(1 + z)."""

    def __init__(self, z: Array, z_helio: Array, terms: int) -> None:
        s, nodes = np.log1p(z), chebyshev.chebpts1(terms)
        self.s = (nodes + 1) * s.max() / 2
        series = np.linalg.inv(chebyshev.chebvander(nodes, terms - 1))
        # From a function's values at the nodes to its means over (0, s), and to the supernovae.
        self.average = (
            chebyshev.chebval(nodes, chebyshev.chebint(series, lbnd=-1)) / (nodes + 1)
        ).T
        self.spread = (chebyshev.chebvander(2 * s / s.max() - 1, terms - 1) @ series).T.copy()
        self.fixed = 5 * np.log10((1 + z_helio) * s * 299792.458 / 70) + 25

    def modulus(self, om: Array, w: Array) -> Array:
        slope = jax.lax.rsqrt(om * np.exp(self.s) + (1 - om) * jnp.exp((1 + 3 * w) * self.s))
        return self.fixed + 5 * jnp.log10(self.average @ slope) @ self.spread


class Covariance:
    """Symmetric 3 x 3 matrices, from the elements 11, 21, 31, 22, 32, 33, inverted by cofactors."""

    def __init__(self, *elements: Array) -> None:
        a, b, c, d, e, f = elements
        k11, k21, k31 = d * f - e * e, c * e - b * f, b * e - c * d
        self.cofactors = k11, k21, k31, a * f - c * c, b * c - a * e, a * d - b * b
        self.determinant = a * k11 + b * k21 + c * k31

    def solve(self, r: Sequence[Array]) -> list[Array]:
        a, b, c, d, e, f = self.cofactors
        rows = (a, b, c), (b, d, e), (c, e, f)
        return [dot(row, r) / self.determinant for row in rows]


def dot(u: Sequence[Array], v: Sequence[Array]) -> Array:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


def reported_covariance(table: Any) -> list[Array]:
    """In the order that Covariance takes."""
    columns = "mBERR", "COV_mB_x1", "COV_mB_c", "x1ERR", "COV_x1_c", "cERR"
    return [table[name].to_numpy(float) ** (2 if name.endswith("ERR") else 1) for name in columns]


def systematic_shifts(table: Any, rows: Any) -> tuple[list[str], Array]:
    """The systematics' names, and J as systematics x (mB, x1, c) x supernovae."""
    keys = ["CID", "SURVEY"]
    supernova = table.set_index(keys).index.get_indexer(rows.set_index(keys).index)
    systematic, names = rows["SYSTEMATIC"].factorize()
    shifts = np.zeros((len(names), 3, len(table)))
    shifts[systematic, :, supernova] = rows[["dmB", "dx1", "dc"]]
    return list(names), shifts
