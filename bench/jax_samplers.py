"""One chain of NumPyro or nutpie on a JAX log density. Compiling is never timed."""

# mypy: disable-error-code="import-not-found"

import time
from collections.abc import Callable
from dataclasses import dataclass

import jax
import numpy as np
import nutpie
from numpyro.infer import NUTS
from nutpie.compiled_pyfunc import from_pyfunc

from jax_terms import Array

DRAWS = 1000
BATCH = 50  # iterations in one compiled call
# Wide vectors, and XLA's own loops in place of a library that is slower on arrays this small.
XLA_OPTIONS = {"xla_cpu_prefer_vector_width": 512, "xla_cpu_experimental_ynn_fusion_type": ""}


@dataclass(frozen=True)
class Chain:
    draws: Array
    warmup_seconds: float
    sampling_seconds: float
    steps: float  # a draw, on average
    divergences: int


def compiled(function: Callable[[Array], Array], example: Array) -> Array:
    return jax.jit(function).lower(example).compile(XLA_OPTIONS)


class NumPyro:
    """The metric is diag or dense, or unit for none to be learnt."""

    def __init__(self, density: Callable[[Array], Array], size: int, metric: str, warmup: int):
        kernel = NUTS(
            potential_fn=lambda x: -density(x),
            dense_mass=metric == "dense",
            adapt_mass_matrix=metric != "unit",
        )

        def begin(seed_and_start: Array) -> Array:
            seed, start = seed_and_start
            return kernel.init(jax.random.key(seed), warmup, start, (), {})

        def iterate(state: Array, _: None) -> Array:
            state = kernel.sample(state, (), {})
            return state, (state.z, state.num_steps, state.diverging)

        self.warmup, example = warmup, (0, np.zeros(size))
        self.begin = compiled(begin, example)
        self.advance = compiled(
            lambda state: jax.lax.scan(iterate, state, length=BATCH), self.begin(example)
        )

    def chain(self, start: Array, seed: int) -> Chain:
        state, batches, clock = self.begin((seed, start)), [], [time.process_time()]
        for _ in range((self.warmup + DRAWS) // BATCH):
            state, batch = jax.block_until_ready(self.advance(state))
            batches.append(batch)
            clock.append(time.process_time())
        first = self.warmup // BATCH
        draws, steps, diverged = map(np.concatenate, zip(*batches[first:], strict=True))
        seconds = clock[first] - clock[0], clock[-1] - clock[first]
        return Chain(draws, *seconds, steps.mean(), diverged.sum())


class Nutpie:
    """The metric is diag or low_rank. Setting up and converting the trace are not timed."""

    def __init__(self, density: Callable[[Array], Array], size: int, metric: str, warmup: int):
        def joined(x: Array) -> Array:
            value, gradient = jax.value_and_grad(density)(x)
            return jax.numpy.append(gradient, value)

        self.joined = compiled(joined, np.zeros(size))
        self.warmup, self.low_rank = warmup, metric == "low_rank"

    def chain(self, start: Array, seed: int) -> Chain:
        clock = []

        def value_and_gradient(x: Array) -> tuple[float, Array]:
            both = np.asarray(self.joined(x))
            return both[-1], both[:-1]

        def record(x: Array) -> dict[str, Array]:
            clock.append(time.process_time())
            return {"x": x}

        model = from_pyfunc(
            len(start),
            lambda: value_and_gradient,
            lambda *_: record,
            [start.dtype],
            [start.shape],
            ["x"],
            make_initial_point_fn=lambda _: start,
        )
        trace = nutpie.sample(
            model,
            draws=DRAWS,
            tune=self.warmup,
            chains=1,
            seed=seed,
            progress_bar=False,
            low_rank_modified_mass_matrix=self.low_rank,
        )
        assert len(clock) == self.warmup + DRAWS
        seconds = clock[self.warmup] - clock[0], clock[-1] - clock[self.warmup]
        steps, diverged = trace.sample_stats["n_steps"], trace.sample_stats["diverging"]
        return Chain(
            trace.posterior["x"].values[0], *seconds, float(steps.mean()), int(diverged.sum())
        )
