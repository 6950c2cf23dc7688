"""Getting releases, from a server on loopback and from folders."""

import gzip
import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from candlefit import data
from candlefit.data import catalogue
from candlefit.data.command import main
from candlefit.errors import InputError
from program import DATA, needs_shared

TABLE = b"CID z\nfirst 0.1\n"
EVENTS = b"# events\nSN: 1 0.2\n"
PUBLISHED_EVENTS = b"# events\n#  MODEL: /somewhere\nSN: 1 0.2\n"
DERIVED = b"host,mu\nfar,30\n"
TABLE_URL = "/owner/survey/abc123/Data%2B/published.txt"
EVENTS_URL = "/owner/survey/abc123/sim/long_name.DUMP"
TOY_CATALOGUE = f"""
origins.survey = {{ repository = "owner/survey", commit = "abc123" }}

[releases.toy]
title = "A toy survey"
cite = ["Author et al. 2000"]
licence = "MIT"

[releases.toy.files."table.txt"]
origin = "survey"
path = "Data+/published.txt"
sha256 = "{hashlib.sha256(TABLE).hexdigest()}"

[releases.toy.files."events.DUMP.gz"]
origin = "survey"
path = "sim/long_name.DUMP"
gzipped = true
drop_comment = "#  MODEL:"
sha256 = "{hashlib.sha256(EVENTS).hexdigest()}"

[releases.toy.files."derived.csv"]
from_only = "nobody publishes it"
sha256 = "{hashlib.sha256(DERIVED).hexdigest()}"
"""


class Origin(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.meanwhile()
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Stands in for GitHub in every test, so that none can reach it."""
    with HTTPServer(("127.0.0.1", 0), Origin) as origin:
        origin.files = {TABLE_URL: TABLE, EVENTS_URL: PUBLISHED_EVENTS}
        origin.asked, origin.withheld, origin.meanwhile = [], 0, lambda: None
        monkeypatch.setattr(catalogue, "SERVER", f"http://127.0.0.1:{origin.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=origin.serve_forever, args=[0.01]).start()
        yield origin
        origin.shutdown()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CANDLEFIT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def toy(tmp_path, home, monkeypatch):
    """Makes `toy` the only release, and returns its folder."""
    (tmp_path / "toy.toml").write_text(TOY_CATALOGUE)
    monkeypatch.setattr(catalogue, "CATALOGUE", tmp_path / "toy.toml")
    return home / "toy"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def contents(folder):
    return {
        path.name: gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for path in folder.glob("*")
    }


@pytest.mark.parametrize(
    ("chosen", "cache", "expected"),
    [("/a", "/b", "/a"), ("", "/b", "/b/candlefit"), ("", "", "/c/.cache/candlefit")],
)
def test_folder_follows_the_environment(monkeypatch, chosen, cache, expected):
    monkeypatch.setenv("CANDLEFIT_DATA", chosen)
    monkeypatch.setenv("XDG_CACHE_HOME", cache)
    monkeypatch.setenv("HOME", "/c")
    assert data.folder() == Path(expected)


def test_download_stores_files_and_warns_of_those_with_no_address(toy):
    with pytest.warns(UserWarning, match="derived.csv comes only through --from: nobody"):
        assert data.get("toy") == toy
    assert contents(toy) == {"table.txt": TABLE, "events.DUMP.gz": EVENTS}


def test_only_missing_files_are_fetched(toy, server, capsys):
    assert main(["get", "toy"]) == 0
    (toy / "table.txt").unlink()
    main(["get", "toy", "toy"])
    assert server.asked == [TABLE_URL, EVENTS_URL, TABLE_URL]
    output = capsys.readouterr().out
    for text in ["0 added and 2 already", "Missing: derived.csv", "Author et al. 2000", "MIT"]:
        assert text in output


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (TABLE + b"second 0.2\n", "fails its checksum"),
        (b"", "fails its checksum"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "is an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "is a Git LFS pointer"),
    ],
)
def test_wrong_download_is_named_and_not_kept(toy, server, body, message):
    server.files[TABLE_URL] = body
    with pytest.raises(InputError, match=f"published.txt {message}"):
        data.get("toy")
    assert contents(toy) == {}


def test_failed_download_keeps_only_whole_files(toy, server):
    del server.files[EVENTS_URL]
    with pytest.raises(InputError, match=r"cannot download .*404.*--from"):
        data.get("toy")
    assert contents(toy) == {"table.txt": TABLE}


def test_download_cut_short_leaves_nothing(toy, server):
    server.withheld = 100
    with pytest.raises(InputError, match="cannot download"):
        data.get("toy")
    assert contents(toy) == {}


@pytest.mark.parametrize("mine", [b"mine", gzip.compress(b"mine"), gzip.compress(EVENTS)[:-9]])
def test_changed_file_is_refused_before_any_download(toy, server, mine):
    write(toy, {"events.DUMP.gz": mine})
    with pytest.raises(InputError, match=r"events\.DUMP\.gz .*left as it is"):
        data.get("toy")
    assert (toy / "events.DUMP.gz").read_bytes() == mine
    assert server.asked == []


def test_dangling_link_is_left_alone(toy):
    toy.mkdir(parents=True)
    (toy / "table.txt").symlink_to("unmounted")
    with pytest.raises(InputError, match="not a regular file"):
        data.get("toy")
    assert (toy / "table.txt").readlink() == Path("unmounted")


def test_file_written_during_the_download_survives(toy, server):
    server.meanwhile = lambda: write(toy, {"table.txt": b"mine"})
    with pytest.raises(InputError, match="left as it is"):
        data.get("toy")
    assert contents(toy) == {"table.txt": b"mine"}


def test_unusable_data_folder_is_explained(toy, home):
    home.write_text("a file")
    with pytest.raises(InputError, match="CANDLEFIT_DATA"):
        data.get("toy")


@pytest.mark.parametrize(
    "files",
    [
        {"toy/table.txt": TABLE, "toy/events.DUMP.gz": gzip.compress(EVENTS)},
        {"table.txt": TABLE, "events.DUMP.gz": gzip.compress(EVENTS)},
        {"Data+/published.txt": TABLE, "sim/long_name.DUMP": PUBLISHED_EVENTS},
        {"survey/Data+/published.txt": TABLE, "survey/sim/long_name.DUMP": PUBLISHED_EVENTS},
        {"table.txt": b"another", "published.txt": TABLE, "long_name.DUMP": PUBLISHED_EVENTS},
    ],
    ids=["data folder", "release folder", "clone", "folder of clones", "loose files"],
)
def test_from_needs_no_network(toy, server, tmp_path, files):
    source = write(tmp_path / "source", files | {"derived.csv": DERIVED})
    write(toy, {"notes.txt": b"mine"})
    assert main(["get", "toy", "--from", str(source)]) == 0
    assert contents(toy) == {
        "table.txt": TABLE,
        "events.DUMP.gz": EVENTS,
        "derived.csv": DERIVED,
        "notes.txt": b"mine",
    }
    assert server.asked == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "not a folder"),
        ({"other": b""}, r"lacks table\.txt; looked for .*published\.txt"),
        ({"toy/table.txt": b"edited"}, r"toy/table\.txt fails its checksum"),
    ],
)
def test_bad_source_is_explained(toy, server, tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        data.get("toy", write(tmp_path / "source", files))
    assert contents(toy) == {}
    assert server.asked == []


def test_unknown_name_fails_before_any_download(toy, server):
    with pytest.raises(InputError, match="'tyo'; choose from toy"):
        main(["get", "toy", "tyo"])
    assert server.asked == []


def test_list_shows_presence_credit_and_limits(toy, home, capsys):
    write(toy, {"table.txt": TABLE})
    assert main(["list"]) == 0
    output = capsys.readouterr().out
    for text in [str(home), "1 of 3 files", "Author et al. 2000", "MIT", "only through --from"]:
        assert text in output


def test_listing_imports_nothing_heavy():
    script = (
        "import sys; from candlefit.data.command import main; main(['list']);"
        "sys.exit(bool({'numpy', 'pooch'} & set(sys.modules)))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0


def test_every_catalogued_file_has_one_source_and_a_checksum():
    files = [file for release in data.releases().values() for file in release.files]
    assert files
    for file in files:
        assert sum(map(bool, [file.upstream, file.converted_from, file.from_only])) == 1
        assert len(bytes.fromhex(file.sha256)) == 32


@needs_shared
def test_catalogue_covers_the_survey_data():
    assert set(data.releases()) == {path.name for path in DATA.iterdir() if path.is_dir()}


@needs_shared
@pytest.mark.parametrize("name", data.releases())
def test_release_equals_the_survey_data(name):
    ours, theirs = contents(data.get(name, DATA)), contents(DATA / name)
    assert ours.keys() == theirs.keys()
    assert [file for file in ours if ours[file] != theirs[file]] == []
