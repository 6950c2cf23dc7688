"""Measures candlefit beside its peers, and prints the tables of docs/performance.md."""

import argparse
import json
from pathlib import Path
from statistics import median

import numpy as np

import benchmark_sample
import candlefit.data
from cepheid_samples import write_sh0es_for_stan, write_ten_stars
from jax_peers import jax_efficiencies
from measure import Efficiency, cpu_seconds, least_bulk_ess, run
from stan_peer import StanModel

BUILD = Path(__file__).resolve().parent.parent / "build"
WORK = BUILD / "benchmark"
SEEDS = (1, 2, 3)
EXAMPLES = BUILD.parent / "examples"
METRICS = ("diag_e", "dense_e")
NOT_STATISTICS = r".*[^_]"
STAN_PARAMETERS = r"Om|w|alpha|beta|MB|d0|r|(x1_node|c_node|sigma|rho|zp_raw)\.\d"
# Near the truth, in the parameters of both Stan models.
STAN_START = {
    **dict(Om=0.3, w=-1, alpha=0.14, beta=3.1, MB=-19.365, d0=0.08, r=0.5),
    **dict(x1_node=[0] * 4, c_node=[0] * 4, zp_raw=[0] * 4),
    **dict(sigma=[0.1, 1, 0.1], L=np.eye(3).tolist()),
    **dict(sd_x=1, sd_c=0.1, rho_xc=0, slope_x=-0.14, slope_c=3.1, sd_res=0.1),
}


def sample_folder(size: int) -> Path:
    folder = WORK / f"sample_{size}"
    if not (folder / "systematics.csv").exists():
        benchmark_sample.write(benchmark_sample.simulate(size, 1), folder)
    return folder


def our_efficiency(analysis: Path, seed: int) -> Efficiency:
    output = WORK / "run"
    options = ["-o", str(output), "--seed", str(seed), "--draws", "1000"]
    seconds = cpu_seconds([BUILD / "bin/candlefit", "fit", analysis, *options])
    names = (output / "getdist/chain.paramnames").read_text().splitlines()
    free = [not line.split()[0].endswith("*") for line in names]
    chains = [np.loadtxt(output / f"getdist/chain_{k}.txt")[:, 2:][:, free] for k in range(1, 5)]
    return Efficiency(seconds, least_bulk_ess(np.array(chains)))


def our_gradient_seconds(analysis: Path) -> dict[str, float]:
    """For each vector target, best first."""
    options = ["--benchmark_format=json", "--benchmark_repetitions=3"]
    report = json.loads(run([BUILD / "bin/candlefit_gradient_bench", *options, analysis]))
    medians = (row for row in report["benchmarks"] if row.get("aggregate_name") == "median")
    return {row["run_name"]: row["cpu_time"] * 1e-6 for row in medians}


def compare_gradients(models: list[StanModel]) -> None:
    start = WORK / "start.json"
    start.write_text(json.dumps(STAN_START))
    print("| supernovae | code | µs a gradient | times as fast as tuned Stan |")
    print("| ---: | --- | ---: | ---: |")
    for size in (1000, 100_000):
        folder = sample_folder(size)
        data, steps = folder / "stan.json", 30_000_000 // size
        stan = {
            f"Stan, {model.program.name}": median(
                model.gradient_seconds(data, start, steps) for _ in SEEDS
            )
            for model in models
        }
        ours = our_gradient_seconds(folder / "analysis.toml")
        for name, seconds in (stan | {f"candlefit, {k}": v for k, v in ours.items()}).items():
            ratio = min(stan.values()) / seconds
            print(f"| {size:,} | {name} | {seconds * 1e6:,.1f} | {ratio:.1f} |", flush=True)


def stan_efficiencies(
    data: Path, peers: list[tuple[StanModel, str]], parameters: str
) -> dict[str, list[Efficiency]]:
    return {
        f"Stan, {model.program.name}, {metric}": [
            model.efficiency(data, seed, metric, parameters) for seed in SEEDS
        ]
        for model, metric in peers
    }


def compare_sampling(title: str, analysis: Path, peers: dict[str, list[Efficiency]]) -> None:
    """Shows each code's median run."""
    runs = peers | {"candlefit": [our_efficiency(analysis, seed) for seed in SEEDS]}
    middle = {
        name: sorted(each, key=lambda e: e.rate)[len(each) // 2] for name, each in runs.items()
    }
    peer = max(e.rate for name, e in middle.items() if name != "candlefit" and "aided" not in name)
    for name, e in middle.items():
        figures = f"{e.cpu_seconds:.3g} | {e.least_ess:,.0f} | {e.rate:,.0f} | {e.rate / peer:.3g}"
        print(f"| {title} | {name} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conda", required=True, help="the program that made build/cmdstan")
    conda = parser.parse_args().conda
    print("Compiling the Stan models, which is not timed.\n", flush=True)
    marginal, reparam, ten_stars, sh0es = (
        StanModel.build(name, conda, BUILD / "cmdstan", WORK / "stan")
        for name in ("sn_marginal", "sn_reparam", "ten_stars", "sh0es")
    )
    compare_gradients([marginal, reparam])

    print(
        "\n| sample | code | CPU-seconds | least ESS | ESS per CPU-second "
        "| times the fastest peer |"
    )
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    folder = sample_folder(1000)
    peers = [(marginal, "dense_e"), (reparam, "diag_e"), (reparam, "dense_e")]
    compare_sampling(
        "1,000 supernovae",
        folder / "analysis.toml",
        stan_efficiencies(folder / "stan.json", peers, STAN_PARAMETERS)
        | jax_efficiencies("benchmark", SEEDS),
    )
    stars = write_ten_stars(WORK / "ten_stars")
    compare_sampling(
        "ten stars",
        stars,
        stan_efficiencies(
            stars.with_name("stan.json"),
            [(ten_stars, metric) for metric in METRICS],
            NOT_STATISTICS,
        ),
    )
    if (table := candlefit.data.folder() / "sh0es/cepheids.csv").is_file():
        write_sh0es_for_stan(table, WORK / "sh0es.json")
        analysis = EXAMPLES / "sh0es_cepheids.toml"
        compare_sampling(
            "SH0ES",
            analysis,
            stan_efficiencies(
                WORK / "sh0es.json", [(sh0es, metric) for metric in METRICS], NOT_STATISTICS
            ),
        )
    else:
        print(f"SKIPPED: SH0ES, since there is no {table}")
    if (candlefit.data.folder() / "union3/supernovae.csv").is_file():
        jax_runs = jax_efficiencies("union3", SEEDS[:1], f"--data={candlefit.data.folder()}")
        compare_sampling("Union3", EXAMPLES / "union3_full.toml", jax_runs)


if __name__ == "__main__":
    main()
