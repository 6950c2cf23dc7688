"""The benchmark sample's posterior in JAX.

The population has the coordinates of stan/sn_reparam.stan, and Om and w have candlefit's.
"""

# mypy: disable-error-code="import-not-found"

from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pandas as pd

from benchmark_sample import NODES, SURVEYS
from jax_terms import (
    Array,
    Covariance,
    Distances,
    Values,
    dot,
    grouped,
    labelled,
    node_weights,
    normal_cdf,
    reported_covariance,
    step_evolution,
    systematic_shifts,
)

UNIFORM = {
    **dict(Om=(0.05, 0.99), w=(-2, -0.4), alpha=(-0.1, 0.5), beta=(0, 5), MB=(-20.5, -18.5)),
    **dict(delta_0=(-0.2, 0.2), delta_ratio=(0, 1), mean_x1=(-2, 2), mean_c=(-0.3, 0.3)),
}


def along_ridge(u: Array, v: Array, z: float) -> tuple[Array, Array, Array]:
    """Om, w and the Jacobian, from the unit square: u sets E²(z), and v the place on that line."""
    (om_low, om_high), (w_low, w_high) = UNIFORM["Om"], UNIFORM["w"]
    matter, dark_low, dark_high = ((1 + z) ** (3 + 3 * w) for w in (0, w_low, w_high))
    least, most = (
        dark_low + om_low * (matter - dark_low),
        dark_high + om_high * (matter - dark_high),
    )
    e2 = least + (most - least) * u
    low = jnp.maximum(om_low, (e2 - dark_high) / (matter - dark_high))
    high = jnp.minimum(om_high, (e2 - dark_low) / (matter - dark_low))
    om = low + (high - low) * v
    dark = e2 - om * matter
    return om, jnp.log(dark / (1 - om)) / (3 * np.log1p(z)) - 1, (high - low) / dark


class BenchmarkSample:
    def __init__(self, folder: Path) -> None:
        table = pd.read_csv(folder / "supernovae.csv")
        systematics, shifts = systematic_shifts(table, pd.read_csv(folder / "systematics.csv"))
        self.labels = {name: [name] for name in UNIFORM} | {
            "mean_x1": labelled("mean_x1", range(len(NODES))),
            "mean_c": labelled("mean_c", range(len(NODES))),
            "sigma": ["sigma_MB", "sigma_x1", "sigma_c"],
            "rho": ["rho_MB_x1", "rho_MB_c", "rho_x1_c"],
            "systematic": labelled("systematic", systematics),
        }
        z, host = table["zHD"].to_numpy(), table["P_HIGH_MASS"].to_numpy()
        self.observed = table[["mB", "x1", "c"]].to_numpy().T.copy()
        self.errors = reported_covariance(table)
        self.cut, self.width = np.array([SURVEYS[name][3:] for name in table["SURVEY"]]).T.copy()
        self.distances, self.pivot = Distances(z, z, terms=8), z.mean()
        # Each mean is one product of a vector and a matrix.
        self.design = [np.vstack([node_weights(z, NODES), -shifts[:, k]]) for k in range(3)]
        self.design[0] = np.vstack([self.design[0], -host, -host * step_evolution(z)])

    def constrain(self, x: Array) -> tuple[Values, Array]:
        free = grouped(self.labels, x)
        p = {k: low + (high - low) * normal_cdf(free[k]) for k, (low, high) in UNIFORM.items()}
        p["Om"], p["w"], ridge = along_ridge(
            normal_cdf(free["w"]), normal_cdf(free["Om"]), self.pivot
        )
        # The regression of mB on x1 and c, and the scatter about it, are what the data measure.
        sd_rest, sd_x, sd_c = jnp.exp(free["sigma"]) * np.array([0.1, 1, 0.1])
        rho = jnp.tanh(free["rho"][2])
        from_x = (0.1 * free["rho"][0] + p["alpha"][0]) * sd_x
        from_c = (3 + free["rho"][1] - p["beta"][0]) * sd_c
        sd_m = jnp.sqrt(sd_rest**2 + from_x**2 + from_c**2 + 2 * rho * from_x * from_c)
        p["sigma"] = jnp.array([sd_m, sd_x, sd_c])
        p["rho"] = jnp.array([(from_x + rho * from_c) / sd_m, (from_c + rho * from_x) / sd_m, rho])
        p["systematic"] = free["systematic"]
        lkj = ((1 - rho**2) * (sd_rest / sd_m) ** 2) ** 3
        jacobian = ridge[0] * (sd_x * sd_c * (1 - rho**2) * sd_rest) ** 2 / sd_m**3
        normal = jnp.concatenate([free[k] for k in (*UNIFORM, "systematic")])
        return p, jnp.log(lkj * jacobian / jnp.prod(1 + p["sigma"] ** 2)) - 0.5 * normal @ normal

    def log_likelihood(self, p: Values) -> Array:
        alpha, beta, ratio = p["alpha"][0], p["beta"][0], p["delta_ratio"]
        step = p["delta_0"] * jnp.concatenate([ratio, 1 - ratio])
        nodes = p["MB"] - alpha * p["mean_x1"] + beta * p["mean_c"]
        mean = [
            jnp.concatenate([nodes, p["systematic"], step]) @ self.design[0]
            + self.distances.modulus(p["Om"], p["w"]),
            jnp.concatenate([p["mean_x1"], p["systematic"]]) @ self.design[1],
            jnp.concatenate([p["mean_c"], p["systematic"]]) @ self.design[2],
        ]
        (sd_m, sd_x, sd_c), (rho_mx, rho_mc, rho_xc) = p["sigma"], p["rho"]
        mx, mc, xc = rho_mx * sd_m * sd_x, rho_mc * sd_m * sd_c, rho_xc * sd_x * sd_c
        s21, s31 = mx - alpha * sd_x**2 + beta * xc, mc - alpha * xc + beta * sd_c**2
        s11 = sd_m**2 - alpha * (mx + s21) + beta * (mc + s31)
        population = s11, s21, s31, sd_x**2, xc, sd_c**2
        total = Covariance(*(v + c for v, c in zip(population, self.errors, strict=True)))
        residual = [y - m for y, m in zip(self.observed, mean, strict=True)]
        found = normal_cdf((self.cut - mean[0]) / jnp.sqrt(self.width**2 + self.errors[0] + s11))
        terms = dot(residual, total.solve(residual)) + jnp.log(total.determinant * found**2)
        constant = jnp.log(
            normal_cdf((self.cut - self.observed[0]) / self.width) / (2 * np.pi) ** 1.5
        )
        return constant.sum() - 0.5 * terms.sum()
