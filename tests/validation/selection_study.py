"""Measures the bias of each way of normalising, on simulated surveys of 1,000 supernovae.

usage: python tests/validation/selection_study.py FOLDER [ROUNDS]

It prints the table of docs/validation.md, resumes if it is interrupted, and fails if a fit that
should be unbiased is not.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/candlefit"
EVENTS = 1_000_000
MODEL = '[supernovae]\ncolour = "normal"\n'
DEPARTURES = {
    "as modelled": "",
    "two-sided colours": "colour_widths = [0.05, 0.1]\n",
    "efficiency in c, x1 and z": "efficiency = { c = 4, x1 = -0.35, z = 2 }\n",
}
POPULATION = 'normalisation = "population"\nparent = "parent.csv"\n'
NORMALISATIONS = {
    "per object": "",
    "population": POPULATION,
    "events": POPULATION + 'events = "events.csv"\n',
}
CASES = [("as modelled", matter) for matter in (0.2, 0.3, 0.4)] + [
    ("two-sided colours", 0.3),
    ("efficiency in c, x1 and z", 0.3),
]


def run(*arguments, cwd):
    done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stdout + done.stderr)


def prepare(folder, departure, matter):
    """One survey serves as the template of all. Its events assume Om = 0.3, whatever the truth."""
    folder.mkdir(parents=True, exist_ok=True)
    simulation = f"[supernovae.simulation]\n{DEPARTURES[departure]}"
    made_up = f'{MODEL}[supernovae.selection]\nnormalisation = "population"\n'
    (folder / "made_up.toml").write_text(f"{made_up}{simulation}events = {EVENTS}\n")
    run("simulate", "made_up.toml", "-o", ".", cwd=folder)
    (folder / "depths.csv").write_text(
        "SURVEY,CUT,WIDTH\nnearby,17.5,0.6\nwide,21.5,0.5\ndeep,24.2,0.4\n"
    )
    start = (
        f'{MODEL}table = "supernovae.csv"\nsystematics = "systematics.csv"\n'
        '[supernovae.selection]\ndepths = "depths.csv"\n'
    )
    (folder / "source.toml").write_text(start + POPULATION + simulation)
    (folder / "matter.json").write_text(json.dumps({"Om": matter}))
    for name, lines in NORMALISATIONS.items():
        (folder / f"{name}.toml").write_text(start + lines)


def study(folder, name, rounds):
    options = ["--fit-with", f"{name}.toml", "--truth", "matter.json", "--rounds", rounds]
    run("calibrate", "source.toml", *options, "--chains", 2, "-o", name, cwd=folder)
    return json.loads((folder / name / "calibration.json").read_text())["sizes"][0]


def main():
    root, rounds = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100
    print(
        "| simulated | Ωm | normalisation | bias of Ωm | one fit's sd | covered | within the bar |"
    )
    print("| --- | ---: | --- | ---: | ---: | ---: | --- |")
    passed = True
    for departure, matter in CASES:
        folder = root / f"{departure} {matter}"
        prepare(folder, departure, matter)
        for name in NORMALISATIONS:
            result = study(folder, name, rounds)
            found, done = result["parameters"]["Om"], rounds - len(result["failed_rounds"])
            good = abs(found["bias"]) < 0.25 * found["mean_sd"] + 2 * found["bias_error"]
            good &= abs(found["coverage_68"] - 0.68) <= 1.3001 / math.sqrt(rounds)
            if departure == "as modelled" or (name == "events" and "efficiency" in departure):
                passed &= good and done >= 0.9 * rounds
            print(
                f"| {departure} | {matter} | {name} "
                f"| {found['bias']:+.4f} ± {found['bias_error']:.4f} | {found['mean_sd']:.4f} "
                f"| {found['coverage_68'] * done:.0f} of {done} | {'yes' if good else 'no'} |",
                flush=True,
            )
        (folder / "events.csv").unlink()
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
