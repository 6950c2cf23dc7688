"""Measures NumPyro or nutpie on one posterior, and prints a row like those of compare.py.

Run it with build/peers/bin/python, which ./dev bench makes. It first checks the JAX likelihood and
its gradient against `candlefit loglike` at a random point, and afterwards every posterior mean
against candlefit's fit. Those figures go to standard error.

The peer keeps 4 chains of 1,000 draws, as candlefit does, so the least of many noisy ESS estimates
is biased alike on both sides. Imports, reading, compiling, diagnostics and writing are not timed,
and nor is finding the mode, near which the chains start. The peer then learns its metric in 1,000
timed iterations, as it would for a user.

With --aided it is also given, for nothing, the whitening that candlefit has to find:

benchmark  The Hessian at the mode. Warm-up is still timed.
union3     The dense metric that best matches the draws and gradients of candlefit's fit
           (arXiv:2603.18845), and starts from those draws. Only sampling is timed.
"""

# mypy: disable-error-code="import-not-found,import-untyped"

import os

# Read on import. One thread, so that no CPU time goes on spinning.
os.environ.update(PJRT_NPROC="1", OPENBLAS_NUM_THREADS="1", JAX_CPU_ENABLE_ASYNC_DISPATCH="0")
os.environ.update(JAX_ENABLE_X64="1", JAX_PLATFORMS="cpu")

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import jax
import numpy as np
from scipy.optimize import approx_fprime, minimize

import benchmark_sample
from jax_benchmark_sample import BenchmarkSample
from jax_peers import RUNS
from jax_samplers import NumPyro, Nutpie, compiled
from jax_terms import Array, Posterior, flattened, grouped, log_density
from jax_union3 import Union3
from measure import Efficiency, least_bulk_ess, run

ROOT = Path(__file__).resolve().parent.parent
CANDLEFIT = ROOT / "build/bin/candlefit"
SAMPLERS: dict[str, type[NumPyro | Nutpie]] = {"NumPyro": NumPyro, "nutpie": Nutpie}
CHAINS = 4


def names_of(posterior: Posterior) -> list[str]:
    return [name for names in posterior.labels.values() for name in names]


def our_draws(fit: Path, names: list[str]) -> Array:
    """Chains x draws x parameters."""
    names = [name.replace(" ", "_") for name in names]
    lines = (fit / "getdist/chain.paramnames").read_text().splitlines()
    free = {line.split()[0]: k + 2 for k, line in enumerate(lines) if line.split()[0][-1] != "*"}
    assert set(free) == set(names), f"the parameters differ in {set(free) ^ set(names)}"
    files = (fit / f"getdist/chain_{k + 1}.txt" for k in range(CHAINS))
    return np.array([np.loadtxt(file)[:, [free[name] for name in names]] for file in files])


def check_likelihood(posterior: Posterior, point: Array, analysis: Path, work: Path) -> None:
    names = names_of(posterior)
    (work / "point.json").write_text(json.dumps(dict(zip(names, point.tolist(), strict=True))))
    ours = json.loads(run([CANDLEFIT, "loglike", analysis, "--at", work / "point.json"]))
    both = jax.value_and_grad(lambda p: posterior.log_likelihood(grouped(posterior.labels, p)))
    value, gradient = jax.jit(both)(point)
    expected = np.array([ours["gradient"][name] for name in names])
    value_error = abs(value - ours["log_likelihood"])
    gradient_error = np.max(abs(gradient - expected) / (1 + abs(expected)))
    print(
        f"Log-likelihood {value:.6f}: candlefit's differs by {value_error:.1e}, and its "
        f"{len(names)} derivatives by at most {gradient_error:.1e} of 1 + their size.",
        file=sys.stderr,
    )
    # candlefit stores the systematics in single precision.
    assert value_error < 1e-4, "the log-likelihoods differ"
    assert gradient_error < 1e-4, "the gradients differ"


def check_means(theirs: Array, ours: Array, names: list[str]) -> None:
    """Both are chains x draws x parameters, with Om first."""
    error = np.sqrt(sum(d.var(axis=(0, 1)) / least_bulk_ess(d) for d in (theirs, ours)))
    distance = abs(theirs.mean(axis=(0, 1)) - ours.mean(axis=(0, 1))) / error
    om = [f"{d[..., 0].mean():.4f} ± {d[..., 0].std():.4f}" for d in (theirs, ours)]
    print(
        f"Om = {om[0]}; candlefit has {om[1]}. Of all means, that of {names[distance.argmax()]} "
        f"differs most, by {distance.max():.1f} Monte Carlo errors at the least ESS.",
        file=sys.stderr,
    )
    assert distance.max() < 5, "the posteriors differ"


def matrix_power(matrix: Array, power: float) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * values**power) @ vectors.T


def whitening(draws: Array, gradients: Array) -> Array:
    """L such that L Lᵀ is the geometric mean of cov(draws) and cov(gradients)⁻¹."""
    root = matrix_power(np.cov(draws.T), 0.5)
    return root @ matrix_power(root @ np.cov(gradients.T) @ root, -0.25)


def measure(
    posterior: Posterior, analysis: Path, arguments: argparse.Namespace, work: Path
) -> Efficiency:
    names, rng = names_of(posterior), np.random.default_rng(arguments.seed)
    size, density = len(names), partial(log_density, posterior)
    if arguments.fit is None:
        run([CANDLEFIT, "fit", analysis, "-o", work / "fit", "--seed", "1"])
    ours = our_draws(arguments.fit or work / "fit", names)
    potential = compiled(jax.value_and_grad(lambda x: -density(x)), np.zeros(size))
    constrain = jax.jit(jax.vmap(lambda x: flattened(posterior.labels, posterior.constrain(x)[0])))

    if not arguments.aided:
        centre = minimize(potential, np.zeros(size), jac=True, method="L-BFGS-B").x
        scale, starts = np.eye(size), 0.01 * rng.normal(size=(CHAINS, size))
        warmup, warmup_counts = 1000, True
    elif isinstance(posterior, Union3):
        x = posterior.unconstrain(ours.reshape(-1, size).T).T
        centre, scale = x.mean(axis=0), whitening(x, np.array([potential(each)[1] for each in x]))
        starts = np.linalg.solve(scale, (rng.choice(x, CHAINS, replace=False) - centre).T).T.copy()
        warmup, warmup_counts = 150, False
    else:
        centre = minimize(potential, np.zeros(size), jac=True, method="BFGS").x
        hessian = approx_fprime(centre, lambda x: np.asarray(potential(x)[1]))
        scale = matrix_power((hessian + hessian.T) / 2, -0.5)
        starts = 0.1 * rng.normal(size=(CHAINS, size))
        warmup, warmup_counts = 1000, True
    reach = 2 if arguments.aided else 0.02
    point = constrain(centre + reach * rng.normal(size=(1, size)) @ scale.T)[0]
    check_likelihood(posterior, point, analysis, work)

    sampler = SAMPLERS[arguments.sampler](
        lambda u: density(centre + scale @ u), size, arguments.metric, warmup
    )
    chains = [sampler.chain(start, int(rng.integers(2**31))) for start in starts]
    draws = np.array([constrain(centre + chain.draws @ scale.T) for chain in chains])
    steps = np.mean([chain.steps for chain in chains])
    sampling = sum(chain.sampling_seconds for chain in chains)
    print(
        f"{steps:.1f} steps a draw, of {1e6 * sampling / steps / draws[..., 0].size:.0f} µs each; "
        f"{sum(chain.divergences for chain in chains)} divergences.",
        file=sys.stderr,
    )
    check_means(draws, ours, names)
    seconds = sampling + warmup_counts * sum(chain.warmup_seconds for chain in chains)
    return Efficiency(seconds, least_bulk_ess(draws))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problem", choices=RUNS)
    parser.add_argument("sampler", choices=SAMPLERS)
    parser.add_argument("metric", help="unit, diag or dense; for nutpie, diag or low_rank")
    parser.add_argument("--aided", action="store_true", help="whiten from outside")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fit", type=Path, help="candlefit's run folder, to save fitting again")
    parser.add_argument("--data", default=os.getenv("CANDLEFIT_DATA"), help="the data folder")
    arguments = parser.parse_args()
    code = f"{arguments.sampler}, {arguments.metric}{', aided' * arguments.aided}"
    with TemporaryDirectory() as folder:
        work = Path(folder)
        if arguments.problem == "union3":
            if not arguments.data:
                parser.error("set --data or CANDLEFIT_DATA to the folder that holds union3/")
            os.environ["CANDLEFIT_DATA"] = arguments.data
            union3 = Union3(Path(arguments.data) / "union3")
            e = measure(union3, ROOT / "examples/union3_full.toml", arguments, work)
            title = "Union3"
        else:
            benchmark_sample.write(benchmark_sample.simulate(1000, 1), work)
            e = measure(BenchmarkSample(work), work / "analysis.toml", arguments, work)
            title = "1,000 supernovae"
    print(f"| {title} | {code} | {e.cpu_seconds:.3g} | {e.least_ess:,.0f} | {e.rate:,.1f} |")


if __name__ == "__main__":
    main()
