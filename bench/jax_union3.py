"""The posterior of examples/union3_full.toml in JAX, written from the model's formulas alone."""

# mypy: disable-error-code="import-not-found,import-untyped"

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd
from scipy.special import ndtri

from jax_terms import (
    Array,
    Covariance,
    Distances,
    Values,
    dot,
    flattened,
    grouped,
    labelled,
    node_weights,
    normal_cdf,
    reported_covariance,
    step_evolution,
    stored,
    systematic_shifts,
)

NODES = [0, 0.4, 1]
UNIFORM = {
    **dict(Om=(0.01, 0.99), alpha=(-0.2, 0.5), beta=(0, 5), MB=(-21, -18)),
    **dict(delta_ratio=(0, 1), dust_beta=(2, 6)),
}
POSITIVE = ("sigma_x1", "sigma_c", "dust_tau")
OUTLIER_VARIANCE = (1, 0, 0, 4, 0, 0.04)


class SparseShifts:
    """J ξ from a dense block for each survey: six times as fast as one dense or sparse matrix."""

    def __init__(self, shifts: Array, survey: Array) -> None:
        self.used, self.blocks = [], []
        colourless = ~shifts[:, 1:].any(axis=(1, 2))
        for k in range(survey.max() + 1):
            own = shifts[:, :, survey == k]
            used = np.flatnonzero(own.any(axis=(1, 2)) & ~colourless)
            self.blocks.append(own[used].reshape(len(used), -1))
            self.used.append(used)
        # Those that move only mB span surveys: two reach everywhere, and the bulk flows are nearby.
        everywhere = colourless & shifts[:, 0].all(axis=1)
        self.wide, self.flows = np.flatnonzero(everywhere), np.flatnonzero(colourless & ~everywhere)
        self.nearby = np.flatnonzero(shifts[self.flows, 0].any(axis=0))
        self.wide_shifts = shifts[self.wide, 0]
        self.flow_shifts = shifts[self.flows, 0][:, self.nearby].copy()

    def __call__(self, xi: Array) -> list[Array]:
        groups = [self.wide, self.flows, *self.used]
        wide, flows, *parts = jnp.split(
            xi[np.concatenate(groups)], np.cumsum([len(g) for g in groups])[:-1]
        )
        products = [(x @ block).reshape(3, -1) for x, block in zip(parts, self.blocks, strict=True)]
        m, x1, c = jnp.concatenate(products, axis=1)
        return [(m + wide @ self.wide_shifts).at[self.nearby].add(flows @ self.flow_shifts), x1, c]


def found_with_dust(t: Array, v: Array) -> Array:
    """Φ(t) - exp(v²/2 - t v) Φ(t - v). Where that would overflow, Mills' ratio is a series."""
    near, far = jnp.minimum(v - t, 30), jnp.maximum(v - t, 30)
    s = far**-2
    series = (1 - s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s)))) / (far * np.sqrt(2 * np.pi))
    direct = v - t < 30
    scale = jnp.exp(0.5 * (jnp.where(direct, near**2, 0) - t**2))
    return normal_cdf(t) - scale * jnp.where(direct, normal_cdf(-near), series)


class Union3:
    def __init__(self, folder: Path) -> None:
        table = pd.read_csv(folder / "supernovae.csv", dtype={"CID": str}).sort_values("SURVEY")
        rows = pd.read_csv(folder / "systematics.csv.gz", dtype={"CID": str})
        systematics, shifts = systematic_shifts(table, rows)
        self.survey, index = table["SURVEY"].factorize()
        surveys = list(index)
        depths = pd.read_csv(folder / "survey_depths.csv", index_col="SURVEY").loc[surveys]
        # Centres and widths of the normal and log-normal priors.
        self.normal = {
            **dict(mean_x1=(0, 2), mean_c=(0, 0.2), delta_0=(0, 0.2), systematic=(0, 1)),
            "cut": (depths["CUT"].to_numpy(), 0.5),
        }
        self.log_normal = {
            **dict(sigma_MB=(0.1, 0.5), outlier_fraction=(0.02, 0.5)),
            "width": (depths["WIDTH"].to_numpy(), 0.4),
        }
        self.labels = {k: [k] for k in (*UNIFORM, *POSITIVE, *self.normal, *self.log_normal)}
        self.labels |= {k: labelled(k, surveys) for k in ("sigma_MB", "cut", "width")}
        self.labels |= {k: labelled(k, range(len(NODES))) for k in ("mean_x1", "mean_c")}
        self.labels["dust_beta"] = labelled("dust_beta", ["low", "high"])
        self.labels["systematic"] = labelled("systematic", systematics)

        z, self.host = table["zHD"].to_numpy(), table["P_HIGH_MASS"].to_numpy()
        self.observed = table[["mB", "x1", "c"]].to_numpy().T.copy()
        self.offset, self.colour = table[["SEL_OFFSET", "SEL_COLOR"]].to_numpy().T.copy()
        self.errors = reported_covariance(table)
        self.outlier = Covariance(
            *(c + v for c, v in zip(self.errors, OUTLIER_VARIANCE, strict=True))
        )
        self.distances = Distances(z, table["zHEL"].to_numpy(), terms=12)
        self.weights, self.evolution = node_weights(z, NODES), step_evolution(z)
        self.shifts = SparseShifts(shifts, self.survey)

    def constrain(self, x: Array) -> tuple[Values, Array]:
        free = grouped(self.labels, x)
        p = {k: low + (high - low) * normal_cdf(free[k]) for k, (low, high) in UNIFORM.items()}
        p |= {k: centre + sd * free[k] for k, (centre, sd) in self.normal.items()}
        p |= {k: centre * jnp.exp(sd * free[k]) for k, (centre, sd) in self.log_normal.items()}
        p |= {k: jnp.exp(free[k]) for k in POSITIVE}
        normal = jnp.concatenate([free[k] for k in free if k not in POSITIVE])
        cauchy = -jnp.log((1 + (p["sigma_x1"] / 2.5) ** 2) * (1 + (p["sigma_c"] / 2.5) ** 2))
        rest = cauchy - 0.5 * (p["dust_tau"] / 0.2) ** 2 + sum(free[k] for k in POSITIVE)
        return p, rest[0] - 0.5 * normal @ normal

    def unconstrain(self, draws: Array) -> Array:
        """Both are parameters x draws."""
        p = {k: np.asarray(v).T for k, v in grouped(self.labels, draws).items()}
        x = {k: ndtri((p[k] - low) / (high - low)) for k, (low, high) in UNIFORM.items()}
        x |= {k: (p[k] - centre) / sd for k, (centre, sd) in self.normal.items()}
        x |= {k: np.log(p[k] / centre) / sd for k, (centre, sd) in self.log_normal.items()}
        x |= {k: np.log(p[k]) for k in POSITIVE}
        return np.asarray(flattened(self.labels, {k: v.T for k, v in x.items()}))

    def log_likelihood(self, p: Values) -> Array:
        alpha, beta, tau, ratio = p["alpha"], p["beta"], p["dust_tau"], p["delta_ratio"]
        sigma_m, cut, width = (p[k][self.survey] for k in ("sigma_MB", "cut", "width"))
        # The data with the systematics added, less the distance and MB.
        centred = [y + s for y, s in zip(self.observed, self.shifts(p["systematic"]), strict=True)]
        centred[0] -= p["MB"] + self.distances.modulus(p["Om"], -1)
        x1, c = p["mean_x1"] @ self.weights, p["mean_c"] @ self.weights
        step = p["delta_0"] * (ratio + (1 - ratio) * self.evolution) * self.host
        r = [centred[0] + alpha * x1 - beta * c + step, centred[1] - x1, centred[2] - c]

        vx, vc = p["sigma_x1"] ** 2, p["sigma_c"] ** 2
        population = sigma_m**2 + alpha**2 * vx + beta**2 * vc, -alpha * vx, beta * vc, vx, 0, vc
        s = [v + e for v, e in zip(population, self.errors, strict=True)]
        total = Covariance(*s)
        low, high = p["dust_beta"]
        d = [tau * (low + (high - low) * self.host), 0, tau]
        r = [stored(each) for each in r]
        solved = total.solve(r)
        precision = dot(d, total.solve(d))
        q = (dot(d, solved) - 1) * jax.lax.rsqrt(precision)
        density = jnp.exp(0.5 * (q**2 - dot(r, solved))) * normal_cdf(q)
        density *= jax.lax.rsqrt(total.determinant * precision) / (2 * np.pi)

        g = self.colour
        margin = cut - (self.observed[0] + self.offset + g * self.observed[2])
        omega = jnp.sqrt(width**2 + s[0] + 2 * g * s[2] + g**2 * s[5])
        t, v = (margin + r[0] + g * r[2]) / omega, omega / (d[0] + g * d[2])
        found = stored(found_with_dust(stored(t), stored(v)))
        inlier = density * normal_cdf(margin / width) / found
        outlier = jnp.exp(-0.5 * dot(centred, self.outlier.solve(centred)))
        outlier /= np.sqrt((2 * np.pi) ** 3 * self.outlier.determinant)
        # The outliers' density keeps the sum from underflowing, so one logarithm is enough.
        return jnp.log(inlier + p["outlier_fraction"] * (outlier - inlier)).sum()
