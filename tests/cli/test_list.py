"""gpuprof list, the catalogue search, and users' own sets."""

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, gpuprof, parse_json, require, shared, simulated, with_catalogue

FETCH = "gpuprof-fetch-catalogue"
OWN_SET = re.search(r"```xml\n(.*?)```", (ROOT / "docs/metrics.md").read_text(), re.S)[1]


def listed(subject, *arguments, **options):
    return parse_json(gpuprof("list", subject, "-f", "json", *arguments, **options).stdout)


def by_name(items):
    return {item["name"]: item for item in items}


def test_devices_are_listed_with_their_facts():
    devices = parse_json(simulated("tgl,bmg", "list", "devices", "-f", "json").stdout)["devices"]
    assert [(d["number"], d["driver"], d["platform"], d["eus"]) for d in devices] == [
        (0, "i915", "tglgt2", 96),
        (1, "xe", "bmg", 160),
    ]
    assert simulated("tgl,bmg", "list", "devices").stdout.count("(simulated)") == 2
    assert "no GPU" in simulated(["tgl", "--fault", "no-gpu"], "list", "devices").stderr


def test_an_unknown_id_needs_its_platform_named():
    sim = ["tgl", "--fault", "unknown-id"]
    assert "--platform" in simulated(sim, "list", "sets", status=3).stderr
    assert "Basic" in simulated(sim, "list", "sets", "-d", "0", "--platform", "tgl").stdout


def test_without_a_catalogue_every_message_names_the_way_to_one():
    assert listed("metrics", "--platform", "tgl")["set"] == "Basic"
    for arguments, status in [
        (["sets", "--platform", "tgl"], 0),
        (["metrics", "--platform", "tgl", "-m", "RenderBasic"], 2),
        (["metrics", "--platform", "hsw"], 3),
    ]:
        assert FETCH in gpuprof("list", *arguments, status=status).stderr


def test_sets_come_once_from_both_drivers_folders():
    sets = listed("sets", "--platform", "mtl", env=with_catalogue())["sets"]
    assert len(sets) == len(by_name(sets)) == 255
    assert by_name(sets)["MediaSet1"]["unit"] == "media"
    assert listed("metrics", "--platform", "dg2", env=with_catalogue())["set"] == "RenderBasic"
    wrong = gpuprof("list", "metrics", "--platform=tgl", "-m", "rendrbasic", env=with_catalogue(), status=2)
    assert "did you mean RenderBasic" in wrong.stderr


@pytest.mark.parametrize("platform, source", [("tgl", None), ("dg2", "XveActive"), ("bmg", "XVE_ACTIVE")])
def test_common_names_keep_their_units(platform, source):
    metrics = by_name(listed("metrics", "--platform", platform, env=with_catalogue())["metrics"])
    assert (metrics["EuActive"]["alias_of"], metrics["EuActive"]["unit"]) == (source, "percent")
    assert (metrics["GpuBusyTime"]["alias_of"], metrics["GpuBusyTime"]["unit"]) == (None, "ns")
    assert metrics["MemoryBytesRead"]["unit"] == "bytes"


def test_what_a_user_installed_is_found_under_sudo(tmp_path):
    wrapper = next(Path("/usr/lib").glob("*/libnss_wrapper.so"), None)
    require(wrapper, "libnss-wrapper")
    folder = tmp_path / "ada/.local/share/gpuprof/catalogue/xe"
    folder.mkdir(parents=True)
    shutil.copy(shared("catalogue/xe/oa-lnl.xml"), folder)
    Path("passwd").write_text(f"ada:x:1234:1234::{tmp_path}/ada:/bin/sh\n")
    Path("group").write_text("ada:x:1234:\n")
    sudo = {
        "LD_PRELOAD": str(wrapper),
        "NSS_WRAPPER_PASSWD": "passwd",
        "NSS_WRAPPER_GROUP": "group",
        "NSS_WRAPPER_DISABLE_DEEPBIND": "1",
        "SUDO_USER": "ada",
    }
    assert listed("metrics", "--platform", "lnl", env=sudo)["set"] == "RenderBasic"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_manuals_set_loads_however_it_was_saved(encoding, newline):
    text = '<?xml version="1.0"?>\n' + OWN_SET.replace("started.", "&lt;lancés&gt;&#9;")
    Path("My set.XML").write_bytes(text.replace("\n", newline).encode(encoding))
    document = listed("metrics", "--platform", "tgl", "-m", "My set.XML")
    assert document["warnings"] == []
    assert list(by_name(document["metrics"]))[:3] == ["Threads", "ThreadsPerEu", "GpuTime"]
    assert document["metrics"][0]["description"] == "Compute threads <lancés>?"


def test_a_declaration_that_belies_the_encoding_is_named():
    Path("own.xml").write_text('<?xml version="1.0" encoding="UTF-8"?>' + OWN_SET, encoding="utf-16")
    message = gpuprof("list", "metrics", "--platform", "tgl", "-m", "own.xml", status=2).stderr
    assert "own.xml:1" in message and "save the file as UTF-8" in message


@pytest.mark.parametrize(
    "old, new, line, says",
    [
        ("A 4 READ", "A 99 READ", 2, "no counter A 99"),
        ("A 4 READ", "A 4", 2, "'A 0 READ'"),
        ("A 4 READ", "1 2", 2, "operator is missing"),
        ("A 4 READ", "1 UADD", 2, "two values"),
        ("A 4 READ", "1 2 UADDD", 2, "did you mean UADD"),
        ("A 4 READ", "99999999999999999999", 2, "64-bit number"),
        ("A 4 READ", "1 " * 65 + "UADD " * 64, 2, "too deep"),
        ("A 4 READ", "$ThreadsPerEu", 4, "cyclic"),
        ("A 4 READ", "1 1 && 1", 2, "&amp;"),
        ("$Threads ", "$Thread ", 4, "did you mean Threads"),
        ('"ThreadsPerEu"', '"threads"', 4, "line 2 already defines"),
        ('"ThreadsPerEu"', '"a,b"', 4, "cannot be a symbol_name"),
        ('"Dispatch"', '"my set"', 1, "cannot be a symbol_name"),
        ('"ThreadsPerEu"', '"GpuTime" units="us"', 4, "in ns"),
        ('"ThreadsPerEu"', '"X" availabilty="0"', 4, "did you mean availability"),
        ('"ThreadsPerEu"', '"X" availability="A 0 READ"', 4, "cannot depend on a counter"),
        ("uint64", "int", 2, "not a data_type"),
        ("<register ", "<regster ", 6, "does not belong"),
        ("0xe458", "e458", 6, "32-bit number"),
        ("<set ", '<set chipset="BMG" ', 1, "written for Battlemage"),
        ("<set ", '<set oa_format="128B_MPEC8_NOA16" ', 1, "no media counters"),
        ("<set ", '<!DOCTYPE set [<!ENTITY a "b">]><set ', 1, "DOCTYPE"),
        ("</set>\n", "", 8, "cut short"),
        pytest.param("started.", "x" * (3 << 20), 2, "2 MiB", id="endless-tag"),
    ],
)
def test_a_mistake_is_named_by_file_and_line(old, new, line, says):
    Path("own.xml").write_text(OWN_SET.replace(old, new))
    message = gpuprof("list", "metrics", "--platform", "tgl", "-m", "own.xml", status=2).stderr
    assert f"own.xml:{line}: " in message and says in message


def test_one_of_several_sets_is_chosen_by_name():
    Path("own.xml").write_text(f"<metrics>{OWN_SET}{OWN_SET.replace('Dispatch', 'Second')}</metrics>")
    assert listed("metrics", "--platform", "tgl", "-m", "own.xml:second")["set"] == "Second"


def test_an_oversized_file_is_refused():
    with open("own.xml", "wb") as file:
        file.truncate(65 << 20)
    assert "64 MiB" in gpuprof("list", "metrics", "--platform=tgl", "-m", "own.xml", status=2).stderr


def test_a_set_that_is_commented_out_of_a_catalogue_stays_out():
    Path("xe").mkdir()
    old = OWN_SET.replace("ThreadsPerEu", "Old")
    Path("xe/oa-dg1.xml").write_text(f'<?xml version="1.0"?><metrics><!--{old}-->{OWN_SET}</metrics>')
    document = listed("metrics", "--platform", "dg1", "--catalogue", ".", "-m", "dispatch")
    assert document["metrics"][1]["name"] == "ThreadsPerEu"
