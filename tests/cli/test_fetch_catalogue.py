"""gpuprof-fetch-catalogue. Every run has --from, so none contacts the real host."""

import http.server
import shutil
import threading
from pathlib import Path

import pytest
from harness import BUILD, SIM, gpuprof, program, run, shared

FETCH = BUILD / "gpuprof-fetch-catalogue"
INSTALLED = Path("xdg-home/gpuprof/catalogue")


class Mirror(http.server.BaseHTTPRequestHandler):
    """Serves the catalogue under /good, and spoils it under /corrupt, /cut and /absent."""

    def do_GET(self):
        _, mode, path = self.path.split("/", 2)
        file = shared("catalogue", path)
        if mode == "absent" or not file.is_file():
            self.send_error(404)
            return
        body = file.read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        spoilt = {"corrupt": body.replace(b"100 UMUL", b"200 UMUL"), "cut": body[:1000]}
        self.wfile.write(spoilt.get(mode, body))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    program("curl")
    shared()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def fetch(source, *arguments, **options):
    return run(FETCH, "--from", source, *arguments, **options)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def test_it_installs_what_the_gpus_present_need(mirror):
    run(SIM, "tgl,bmg", "--", FETCH, "--from", f"{mirror}/good/")
    assert files_in(INSTALLED) == ["i915/oa-tglgt2.xml", "xe/oa-bmg.xml", "xe/oa-tglgt2.xml"]
    assert (INSTALLED / "xe/oa-bmg.xml").stat().st_mode & 0o777 == 0o644
    assert "ComputeBasic" in gpuprof("list", "sets", "--platform", "bmg").stdout
    assert "up to date" in fetch(f"{mirror}/absent", "Battlemage").stdout


@pytest.mark.parametrize("mode, says", [("corrupt", "wrong hash"), ("cut", "cannot get"), ("absent", "404")])
def test_a_bad_download_leaves_the_old_file(mirror, mode, says):
    old = INSTALLED / "xe/oa-lnl.xml"
    old.parent.mkdir(parents=True)
    old.write_text("old")
    assert says in fetch(f"{mirror}/{mode}", "lnl", status=3).stderr
    assert files_in(INSTALLED) == ["xe/oa-lnl.xml"] and old.read_text() == "old"
    assert FETCH.name in gpuprof("list", "sets", "--platform", "lnl", status=2).stderr
    fetch(f"{mirror}/good", "lnl")
    assert old.read_bytes() == shared("catalogue/xe/oa-lnl.xml").read_bytes()


def test_all_installs_what_there_is_and_names_the_rest():
    result = fetch(shared("catalogue"), "--all", "--to", "my folder", status=3)
    assert files_in("my folder") == [name for name in files_in(shared("catalogue")) if "/" in name]
    assert result.stderr.count("cannot get i915/oa-acmgt") == 3


def test_a_checkout_of_igt_serves_too():
    folder = Path("igt/lib/xe/oa-configs")
    folder.mkdir(parents=True)
    shutil.copy(shared("catalogue/xe/oa-ptl.xml"), folder)
    fetch("igt", "ptl")
    assert files_in(INSTALLED) == ["xe/oa-ptl.xml"]


def test_what_cannot_be_fetched_is_explained():
    assert "tigerlake" in fetch(".", "tigerlak", status=2).stderr
    assert "publishes no" in fetch(".", "sklgt1", status=3).stderr
    assert "neither a folder" in fetch("nowhere", "tgl", status=2).stderr
    assert "--all" in run(SIM, "tgl", "--fault", "no-gpu", "--", FETCH, "--from", ".", status=3).stderr
    assert not INSTALLED.exists()
