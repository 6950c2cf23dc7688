"""The `candlefit data` command."""

import argparse
from pathlib import Path

from candlefit.data.catalogue import Release, find_release, releases
from candlefit.data.fetch import fetch
from candlefit.data.store import folder


def main(arguments: list[str]) -> int:
    """Runs the command and returns its status. A fault that the user can mend is an InputError."""
    options = _parser().parse_args(arguments)
    if options.action == "list":
        _list()
    else:
        # A misspelt name should fail before any download.
        for release in [find_release(name) for name in options.names]:
            _get(release, options.source)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="candlefit data",
        description="Bring public releases into the data folder, which CANDLEFIT_DATA sets.",
    )
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="show the releases, their papers and their licences")
    get = actions.add_parser("get", help="fetch releases and verify their checksums")
    get.add_argument("names", nargs="+", metavar="NAME", help="a name that `list` shows")
    get.add_argument(
        "--from", dest="source", type=Path, metavar="DIR", help="copy from DIR, with no network"
    )
    return parser


def _list() -> None:
    print(f"Data folder: {folder()}")
    for release in releases().values():
        present = sum((folder() / release.name / file.name).is_file() for file in release.files)
        print(f"\n{release.name}: {release.title} ({present} of {len(release.files)} files here)")
        _print_credit(release)
        for file in release.files:
            if file.from_only:
                print(f"  Note: {file.from_only_notice}")


def _get(release: Release, source: Path | None) -> None:
    print(f"{release.name}: {release.title}", flush=True)
    outcome = fetch(release, source)
    print(f"  {outcome.added} added and {outcome.kept} already present in {outcome.folder}")
    for file in outcome.left_out:
        print(f"  Missing: {file.from_only_notice}")
    _print_credit(release)


def _print_credit(release: Release) -> None:
    for paper in release.cite:
        print(f"  Cite: {paper}")
    print(f"  Licence: {release.licence}")
