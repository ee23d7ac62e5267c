"""`leaks` never passes on what it did not read."""

import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pyarrow as pa
import pytest
import yaml
from distributed import LocalCluster
from pyarrow.parquet import write_table

from banks import git, write
from heldout.evalbank import Options, build, errors, leaks
from heldout.evalbank.leaking import command
from leaky import EIGHT, FILLER, found, hold_out

QUESTION, OTHER = EIGHT.encode(), FILLER.encode()


def zstandard(raw):
    return pa.compress(raw, "zstd", asbytes=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + '{"question": "Is gift wrap free?", "part": "test"}\n',
        lambda text: text.replace("Inverness", "Perth"),
        lambda text: text + f'{{"question": "{EIGHT}',
        None,
    ],
    ids=["added", "edited", "damaged", "gone"],
)
def test_a_stale_bank_is_not_clean(evalbank, change):
    hold_out(EIGHT)
    source = Path("q.jsonl")
    source.write_text(change(source.read_text())) if change else source.unlink()
    status, text = evalbank("leaks", write("p.md", FILLER))
    assert (status, "No leak found" in text, "Inverness" in text) == (2, False, False)
    assert (leaks("p.md").stale, leaks("p.md").ok) == (True, False)
    assert evalbank("leaks", "p.md", "--as-built").status == 0
    assert evalbank("leaks", write("p.md", EIGHT)).status == 1


def test_a_source_that_is_only_saved_differently_is_not_stale():
    hold_out(EIGHT, "Why?")
    write("q.jsonl", "\r\n".join(Path("q.jsonl").read_text().splitlines()[::-1]))
    assert leaks(write("p.md", FILLER)).ok


SAVES = {
    "c.json": json.dumps,
    "d.json": lambda config: json.dumps(config, indent="\t").encode("utf-16"),
    "c.yaml": lambda config: "# Café 😀\n" + yaml.dump(config, sort_keys=False),
    "c.yml": lambda config: yaml.dump(config, default_flow_style=True, width=999),
    "c.json.gz": lambda config: gzip.compress(json.dumps(config).encode()),
}


@pytest.mark.parametrize("name", SAVES)
@pytest.mark.parametrize(
    "rest",
    [{}, {"prompts": [EIGHT]}, {"defaultTest": {"vars": {"shots": f"Q: {EIGHT}"}}}, {"zed": EIGHT}],
)
def test_all_of_a_config_but_its_tests_is_searched(name, rest):
    config = {"description": "é", "tests": [{"vars": {"question": EIGHT, "part": "test"}}], **rest}
    build(write(name, SAVES[name](config)), options=Options(split="part"))
    for path in ".", name:
        assert [leak.path for leak in leaks(path).leaks] == [name] * len(rest)


def test_rules_above_a_named_folder_hide_nothing_and_what_is_skipped_is_named(evalbank):
    hold_out(EIGHT)
    git("init")
    write(".gitignore", "*.json\ncache/\n")
    for name in ["prompts/deep/best.json", "cache/a.txt", *(f"{n}.json" for n in range(6))]:
        write(name, EIGHT)
    for paths in ["prompts"], [".", "prompts"], ["prompts", "."]:
        assert [leak.path for leak in leaks(*paths).leaks] == ["prompts/deep/best.json"]
    assert (
        "(ignored by git): 0.json, 1.json, 2.json, 3.json, 4.json and 3 more"
        in evalbank("leaks", ".").text
    )
    assert leaks(".", "prompts").skipped_paths["ignored by git"][6:] == [f"cache{os.sep}"]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstandard])
@pytest.mark.parametrize(
    "between", [b"", bytes(4), bytes(200_000), b"junk", b"\x50\x2a\x4d\x18\1\0\0\0x"], ids=len
)
def test_every_stream_is_read_or_the_file_is_reported(pack, between):
    hold_out(EIGHT)
    report = leaks(write("a.bin", pack(OTHER) + pack(b"") + between + pack(QUESTION)))
    assert [leak.line for leak in report.leaks] == [31] or (between and report.unread)


@pytest.mark.parametrize(
    "content",
    [
        lzma.compress(OTHER) + bytes(4) + lzma.compress(QUESTION) + bytes(8),
        b"\x5f\x2a\x4d\x18\1\0\0\0x" + zstandard(OTHER + QUESTION),
        gzip.compress(gzip.compress(OTHER + QUESTION)),
        gzip.compress((FILLER + EIGHT).encode("utf-32")),
    ],
    ids=["padded xz", "a skipped frame", "twice", "UTF-32"],
)
def test_less_usual_files_are_read(content):
    hold_out(EIGHT)
    assert found(content) == [(31, "0")]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstandard])
@pytest.mark.parametrize("kept", [1, 5, -1])
def test_a_last_stream_that_is_cut_short_is_reported(pack, kept):
    hold_out(EIGHT)
    assert leaks(write("a.bin", pack(OTHER) + pack(OTHER)[:kept])).unread


@pytest.mark.parametrize("encoding", ["cp1251", "koi8_r", "shift_jis", "gbk"])
def test_another_encoding_is_reported(encoding):
    question = "Когда отходит последний ночной поезд?"
    hold_out(question)
    assert not leaks(write("p.txt", question.encode(encoding))).ok


@pytest.mark.parametrize(
    "text",
    [
        pa.array([None, EIGHT]).dictionary_encode(),
        pa.array([b"\x89PNG\0", QUESTION]),
        pa.array([None, ["a", EIGHT]], pa.large_list(pa.large_string())),
        pa.array([["a"], [EIGHT]], pa.list_(pa.string(), 1)),
        pa.array([None, [("key", EIGHT)]], pa.map_(pa.string(), pa.string())),
        pa.array(["1", json.dumps(EIGHT)], pa.json_()),
        pa.array(
            [[], [{"at": 2**62, "said": EIGHT}]],
            pa.list_(pa.struct({"at": pa.timestamp("us"), "said": pa.string()})),
        ),
    ],
    ids=lambda array: str(array.type),
)
def test_no_other_parquet_column_gets_in_the_way(text):
    hold_out(EIGHT)
    others = {
        "fine": pa.array([1700000000123456789] * 2, pa.timestamp("ns", "Nowhere/Special")),
        "far": pa.array([2**31 - 1] * 2, pa.date32()),
        "garbled": pa.array([b"\xff", b"\xfe"]).view(pa.string()),
        "empty": pa.nulls(2),
    }
    write_table(pa.table({**others, "text": text}), "a.parquet")
    report = leaks("a.parquet")
    assert ([leak.line for leak in report.leaks], report.unread) == ([2], [])


@pytest.mark.parametrize(
    "rest", [EIGHT.encode("utf-16"), gzip.compress(QUESTION), "Когда".encode("cp1251")]
)
def test_what_is_not_text_is_reported_however_late_it_comes(rest):
    hold_out(EIGHT)
    assert leaks(write("p.txt", OTHER * 400 + rest)).unread


@pytest.mark.parametrize("rest", ["prompts: [*shot]", f"# prompts: [{EIGHT}]"])
def test_what_follows_the_tests_of_a_config_is_searched(rest):
    tests = f"tests:\n- vars:\n    part: test\n    question: &shot {EIGHT}\n"
    build(write("c.yaml", tests + rest), options=Options(split="part"))
    assert len(leaks(".").leaks) == 1


@pytest.mark.parametrize(("given", "status"), [(QUESTION, 1), (b"", 2)])
def test_a_pipe_is_not_sent_to_a_cluster_and_must_hold_something(given, status):
    hold_out(EIGHT)
    program = Path(sys.executable).with_name("evalbank")
    command = [program, "leaks", "/dev/stdin", "--scheduler", "unused"]
    assert subprocess.run(command, input=given, capture_output=True).returncode == status


def test_a_crash_is_not_a_finding_and_quotes_nothing(evalbank, monkeypatch):
    hold_out(EIGHT)
    monkeypatch.setattr(command, "Index", lambda sought: {}[sought.rows[0][0]])
    status, text = evalbank("leaks", write("p.md", FILLER), "--json")
    assert (status, "unexpected KeyError" in text, "Inverness" in text) == (2, True, False)


def test_the_advice_for_each_extra_names_just_what_the_extra_holds(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    for extra, library in errors.EXTRAS.items():
        assert project["optional-dependencies"][extra] == [library]
        assert errors.how_to_install(extra).endswith(f' -m pip install "{library}"')


def test_a_cluster_and_paraphrases_through_the_command_line():
    hold_out(EIGHT, "How do I reset my password?")
    write("p.md", f"{EIGHT}\n\nHow can I reset the password?\n")
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        options = ["--json", "--paraphrases", "--scheduler", cluster.scheduler_address]
        program = Path(sys.executable).with_name("evalbank")
        done = subprocess.run([program, "leaks", "p.md", *options], capture_output=True)
        assert cluster.scheduler.n_tasks > 0
    places = [(leak["line"], "similarity" in leak) for leak in json.loads(done.stdout)["leaks"]]
    assert (done.returncode, places) == (1, [(1, False), (3, True)])
