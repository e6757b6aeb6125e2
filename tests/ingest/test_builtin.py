import hashlib
import http.server
import threading
from functools import partial

import pytest

from perspectify import Refusal, read
from perspectify.ingest import builtin
from perspectify.simulate import Design, simulate
from perspectify.simulate.export import write_samples
from tests.helpers import SAMPLES, judgments

CONTENT = b"text,coder1,coder2\nsome simulated text,1,2\n"
DOWNLOAD = builtin.Download("set/a+b.csv", "repository/commit", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The path of the one file on a local server."""
    (folder := tmp_path / "remote" / DOWNLOAD.remote_folder).mkdir(parents=True)
    with http.server.HTTPServer(
        ("127.0.0.1", 0), partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "remote")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(builtin, "DOWNLOAD_HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PERSPECTIFY_DATA", str(tmp_path / "data"))
        yield folder / "a+b.csv"
        server.shutdown()


def test_a_file_is_downloaded_once(served):
    served.write_bytes(CONTENT)
    builtin.fetch(DOWNLOAD)
    served.unlink()
    assert builtin.fetch(DOWNLOAD).read_bytes() == CONTENT


def test_a_wrong_download_is_not_kept(served, tmp_path):
    served.write_bytes(CONTENT[:-3])
    with pytest.raises(Refusal, match="checksum"):
        builtin.fetch(DOWNLOAD)
    assert not list((tmp_path / "data" / "set").iterdir())


def test_a_failed_download_says_where_to_put_the_file(served):
    with pytest.raises(Refusal, match=r"could not be downloaded.*a%2Bb\.csv"):
        builtin.fetch(DOWNLOAD)


def test_the_sample_files_are_the_simulators(tmp_path):
    write_samples(tmp_path)
    assert {p.name: p.read_bytes() for p in tmp_path.glob("*.csv")} == {
        p.name: p.read_bytes() for p in SAMPLES.glob("*.csv")
    }


def test_the_sample_reads_back_as_it_was_simulated():
    sample, simulated = read("sample"), simulate(Design()).dataset()
    assert sample.origin.simulated
    for question in simulated.questions:
        assert judgments(sample, question.name, "item") == judgments(simulated, question.name, "item")
    assert sorted(sample.assignments["submitted"]) == sorted(simulated.assignments["submitted"])
