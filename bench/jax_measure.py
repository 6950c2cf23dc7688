"""Measures NumPyro or nutpie on one posterior, and prints a row like those of compare.py.

Run it with build/peers/bin/python, which ./dev bench makes. It first checks the JAX likelihood and
its gradient against `candlefit loglike` at a random point, and afterwards every posterior mean
against candlefit's fit. Those figures go to standard error.

The peer keeps 4 chains of 1,000 draws, as candlefit does, so the least of many noisy ESS estimates
is biased alike on both sides. Every shortcut favours the peer. Imports, reading, compiling,
diagnostics and writing are not timed, and nor is this:

benchmark  Finding the mode, near which the chains start, and its Hessian, which whitens the
           coordinates. The 1,000 iterations of warm-up are timed.
union3     All of warm-up. The chains start from draws of candlefit's fit, in coordinates whitened
           by the dense metric that best matches that fit's draws and their gradients
           (arXiv:2603.18845). 150 iterations tune the step, and then only sampling is timed.

With --unaided the peer gets the mode alone, and learns its metric in 1,000 timed iterations, as it
would for a user.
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
from jax_peers import METRICS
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

    if arguments.unaided:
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
    reach = 0.02 if arguments.unaided else 2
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
    parser.add_argument("problem", choices=METRICS)
    parser.add_argument("sampler", choices=SAMPLERS)
    parser.add_argument("--metric", help=f"the first by default: {METRICS}")
    parser.add_argument("--unaided", action="store_true", help="no whitening from outside")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fit", type=Path, help="candlefit's run folder, to save fitting again")
    parser.add_argument("--data", default=os.getenv("CANDLEFIT_DATA"), help="the data folder")
    arguments = parser.parse_args()
    metrics = METRICS[arguments.problem][arguments.sampler]
    arguments.metric = arguments.metric or metrics[0]
    if arguments.metric not in metrics:
        parser.error(f"--metric must be {' or '.join(metrics)}")
    if arguments.unaided and arguments.metric == "unit":
        arguments.metric = "diag"
    code = f"{arguments.sampler}, {arguments.metric}"
    with TemporaryDirectory() as folder:
        work = Path(folder)
        if arguments.problem == "union3":
            if not arguments.data:
                parser.error("set --data or CANDLEFIT_DATA to the folder that holds union3/")
            os.environ["CANDLEFIT_DATA"] = arguments.data
            union3 = Union3(Path(arguments.data) / "union3")
            e = measure(union3, ROOT / "examples/union3_full.toml", arguments, work)
            title, code = "Union3", f"{arguments.sampler}, sampling only"
        else:
            benchmark_sample.write(benchmark_sample.simulate(1000, 1), work)
            e = measure(BenchmarkSample(work), work / "analysis.toml", arguments, work)
            title = "1,000 supernovae"
    if arguments.unaided:
        code = f"{arguments.sampler}, unaided"
    print(f"| {title} | {code} | {e.cpu_seconds:.3g} | {e.least_ess:,.0f} | {e.rate:,.1f} |")


if __name__ == "__main__":
    main()
