import bz2
import gzip
import html
import json
import lzma
import shutil
import subprocess
import sys
import textwrap
import unicodedata
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pytest
import yaml
from distributed import LocalCluster
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow.parquet import write_table

from banks import git, unrelated, write
from heldout.evalbank import BadInput, Options, build, leaks
from heldout.evalbank.leaking import streams, workers
from heldout.evalbank.leaking.fields import fields
from leaky import EIGHT, FILLER, found, hold_out

FANCY = 'Is the café’s "soup & roll" deal <still> on at 5°C, or isn\'t it? 😀'


def test_eight_words_wrapped_over_two_lines_of_a_long_prompt(evalbank):
    hold_out(EIGHT)
    write(
        "prompt.md",
        FILLER
        + "For example, when does the night\n  train to INVERNESS leave, and so on\n"
        + FILLER,
    )
    status, text = evalbank("leaks", ".", "--json")
    assert (status, json.loads(text)["leaks"]) == (
        1,
        [{"path": "prompt.md", "line": 31, "id": "0"}],
    )
    text = evalbank("leaks", ".").text
    assert "prompt.md:31" in text
    assert "Inverness" not in text


@pytest.mark.parametrize(
    "disguise",
    [
        str.upper,
        json.dumps,
        html.escape,
        yaml.dump,
        ascii,
        lambda q: repr(q.encode()),
        lambda q: html.escape(html.escape(q)),
        lambda q: q.replace(" ", ' <span class="x">', 1).replace("e ", "e</span> ", 1),
        lambda q: json.dumps(json.dumps({"q": q.replace(" ", "\n")})),
        lambda q: textwrap.fill(q, 16, initial_indent="> ", subsequent_indent="> "),
        lambda q: textwrap.fill(q, 16, initial_indent="// ", subsequent_indent="// "),
        lambda q: '" +\n  "'.join(textwrap.wrap(q, 16)),
        lambda q: unicodedata.normalize("NFD", q).replace("’", "'").replace(" ", "\xa0"),
        lambda q: q.encode("utf-16"),
        lambda q: q.encode("cp1252", "ignore"),
        lambda q: gzip.compress(q.encode("utf-8-sig")),
        lambda q: bz2.compress(q.encode(), 1),
        lambda q: lzma.compress(q.encode()),
    ],
)
@pytest.mark.parametrize(
    "question", [EIGHT, FANCY, r"What is \frac{\theta}{2} when \nu is 3 and \rho is 4?"]
)
def test_a_question_is_found_however_it_is_saved(question, disguise):
    hold_out(question)
    assert found(disguise(question)) == [(1, "0")]


def test_scripts_without_spaces_and_with_other_capitals():
    hold_out(
        "请问去火车站的最后一班公共汽车几点出发？",
        "Когда отходит последний ночной поезд из Москвы в Казань?",
    )
    text = "他说请问去火车站的最后一班公共汽车几点出发然后走了\n"
    text += "КОГДА ОТХОДИТ ПОСЛЕДНИЙ НОЧНОЙ ПОЕЗД ИЗ МОСКВЫ В КАЗАНЬ"
    assert found(text) == [(1, "0"), (2, "1")]


def test_most_of_a_question_is_a_leak_and_scattered_pieces_are_not():
    words = unrelated(1, words=40)[0].split()
    hold_out(" ".join(words))
    assert found(" ".join([*words[:20], "changed", *words[21:36]])) == [(1, "0")]
    assert found(" ".join(words[:20])) == []
    assert found(" ".join(words[:20]) + "\n" + FILLER + " ".join(words[20:])) == []
    assert found((" ".join(words[:12]) + " ") * 10) == []


def test_each_copy_is_reported_on_its_own_line():
    hold_out(EIGHT)
    assert found(f"the night train to Inverness\n{EIGHT}\n{EIGHT}\r\n\n{EIGHT}") == [
        (n, "0") for n in (2, 3, 5)
    ]
    report = leaks(write("many.txt", f"{EIGHT}\n" * 500))
    assert (len(report.leaks), len(report.warnings)) == (100, 1)


def test_a_shared_instruction_is_no_leak():
    instruction = unrelated(1, seed=1, words=20)[0]
    questions = [f"{instruction} {each}" for each in unrelated(30, words=3)]
    hold_out(*questions)
    assert found(instruction) == []
    assert found(questions[7]) == [(1, "7")]


def test_the_tuning_half_in_a_prompt_is_no_leak():
    shared, one, other = unrelated(3)
    hold_out(f"{shared} {one[:27]}", tuning=[f"{shared} {other}"])
    assert found(f"{shared} {other}") == []


def test_symbols_count():
    hold_out("Complete: ( [ { < ( ( [ {", "What is 12 + 7 - 3 + 40 - 1 + 2?")
    assert found("Complete: [ ( < { [ [ ( <\nWhat is 12 - 7 + 3 - 40 + 1 - 2?") == []
    assert found("complete: ([{<(([{\nwhat is 12+7-3+40-1+2") == [(1, "0"), (2, "1")]


def test_a_question_is_matched_with_its_choices_or_its_context():
    stem, passages = "Which of the following is true of this?", unrelated(2, words=40)
    hold_out(
        {"question": stem, "choices": ["red ones sink", "blue ones float", "both do", "none do"]},
        {"question": "2 + 2 =", "choices": ["3", "4", "22"]},
        *({"question": "What is the main idea?", "context": each} for each in passages),
    )
    assert found(f"{stem}\nA. cats\nB. dogs\nWe know 2 + 2 = 4.\nWhat is the main idea?") == []
    assert found(f"{stem}\nA. both do\nB. blue ones float\nC. none do\nD. red ones sink") == [
        (1, "0")
    ]
    assert found("2 + 2 =\nA) 22 B) 4 C) 3") == [(1, "1")]
    assert found(f"{passages[1]} What is the main idea?") == [(1, "3")]


@pytest.mark.parametrize(
    ("name", "text", "leak"),
    [
        ("a.txt", "where is Jo", True),
        ("a.md", "- **Q:** Where is Jo?", True),
        ("a.md", "| Where is Jo? | lost |", True),
        ("a.py", "ask('Where is Jo?', 3)", True),
        ("a.json", '{"prompt": "Examples\\nUser: Where is Jo?\\nAgent: here"}', True),
        ("a.yaml", "- question: Where is Jo?", True),
        ("a.csv", "7,Where is Jo?,lost", True),
        ("a.csv", "7;Where is Jo?;lost", True),
        ("a.csv", '7,"Hello, where is Jo, please",lost', False),
        ("a.csv", "7,It is lost,where_is_jo", False),
        ("a.txt", "Hello, where is Jo", False),
        ("a.txt", "Where is Jo's PIN?", False),
        ("a.txt", "Where is Jo? I ordered it in May.", False),
    ],
)
def test_a_short_question_must_fill_a_line_cell_or_string(name, text, leak):
    hold_out("Where is Jo?")
    assert found(text, name) == [(1, "0")] * leak


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    st.lists(
        st.sampled_from([FILLER, "é\\u00e9 " * 99, "\n", " x ", EIGHT + "\n", '"Why?"']),
        max_size=40,
    ),
    st.integers(50, 3000),
)
def test_cutting_a_file_into_pieces_changes_nothing(monkeypatch, parts, size):
    hold_out(EIGHT, "Why?")
    text = "".join(parts)
    expected = {
        ("".join(parts[:at]).count("\n") + 1, id)
        for at, part in enumerate(parts)
        for id, question in [("0", EIGHT), ("1", "Why?")]
        if question in part
    }
    monkeypatch.setattr(streams, "CHUNK_BYTES", size)
    monkeypatch.setattr(streams, "PIECE_BYTES", 3 * size + 7)
    assert found(text) == sorted(expected)


PEAK = """
import re
from heldout.evalbank import leaks
assert len(leaks("line.txt").leaks) == 1
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_one_long_line():
    hold_out(EIGHT)
    peaks = []
    for copies in (1_000, 12_000):
        write("line.txt", FILLER.replace("\n", " ") * copies + EIGHT)
        peaks.append(int(subprocess.check_output([sys.executable, "-c", PEAK])))
    assert peaks[1] < 1.2 * peaks[0]


def test_parquet_gives_the_row(monkeypatch):
    hold_out(EIGHT, "Why?")
    texts = ["one\ntwo", None, EIGHT, "x", "Why?"]
    write_table(
        pa.table({"chat": [[{"content": t}] for t in texts], "n": range(5)}), "a.parquet", 2
    )
    assert [(leak.line, leak.id) for leak in leaks("a.parquet").leaks] == [(3, "0"), (5, "1")]
    monkeypatch.setattr(streams, "PIECE_BYTES", 10)
    assert [leak.line for leak in leaks("a.parquet").leaks] == [3, 5]


def test_every_core_and_a_dask_cluster_give_the_same_result(monkeypatch):
    questions = unrelated(6)
    hold_out(*questions)
    for n, question in enumerate(questions):
        write(f"corpus/{n}.txt", FILLER * 40 * n + question)
    write("corpus/cut.gz", gzip.compress(FILLER.encode())[:-20])
    alone = leaks("corpus")
    assert ([leak.line for leak in alone.leaks], len(alone.unread)) == (
        [1 + 1200 * n for n in range(6)],
        1,
    )
    for module in (streams, workers):
        monkeypatch.setattr(module, "PIECE_BYTES", 150_000)
    assert leaks("corpus") == alone
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        assert leaks("corpus", scheduler=cluster.scheduler_address) == alone
        assert cluster.scheduler.n_tasks > 1


@pytest.mark.parametrize("cores", ["1", "2", "cluster"])
def test_a_second_scan_looks_for_its_own_bank(monkeypatch, tmp_path, cores):
    questions = unrelated(2)
    for n, question in enumerate(questions):
        write(tmp_path / f"corpus/{n}.txt", question)
    monkeypatch.setattr(workers, "PIECE_BYTES", 1)
    with ExitStack() as stack:
        scheduler = None
        if cores == "cluster":
            cluster = LocalCluster(n_workers=1, processes=False, dashboard_address=None)
            scheduler = stack.enter_context(cluster).scheduler_address
        else:
            monkeypatch.setenv("LOKY_MAX_CPU_COUNT", cores)
        for n, question in enumerate(questions):
            (tmp_path / str(n)).mkdir()
            monkeypatch.chdir(tmp_path / str(n))
            hold_out(question)
            report = leaks(tmp_path / "corpus", scheduler=scheduler)
            assert [Path(leak.path).name for leak in report.leaks] == [f"{n}.txt"]


def leaking_files(*paths):
    return [leak.path for leak in leaks(*paths).leaks]


def test_gitignore_needs_git_but_no_repository(monkeypatch):
    hold_out(EIGHT)
    write("src/.gitignore", "*.log\ncache/\n")
    for name in ["a.txt", "cache/a", "cache/b", "logs/a.log", "logs/b.log"]:
        write(f"src/{name}", EIGHT)
    assert leaking_files("src") == ["src/a.txt"]
    assert leaks("src").skipped == {"ignored by git": 3}
    monkeypatch.setenv("PATH", "")
    assert len(leaking_files("src")) == 5


def test_a_nested_repository_and_a_linked_folder_keep_their_own_rules():
    hold_out(EIGHT)
    git("init")
    git("init", "src/nested")
    write(".gitignore", "*.txt\nelsewhere/\n")
    for folder in ["src/nested", "elsewhere"]:
        write(f"{folder}/.gitignore", "*.log\n")
        for name in ["a.txt", "a.log", "tracked.log"]:
            write(f"{folder}/{name}", EIGHT)
    git("-C", "src/nested", "add", "--force", "tracked.log")
    Path("src/link").symlink_to("../elsewhere")
    assert leaking_files(".") == ["src/link/a.txt", "src/nested/a.txt", "src/nested/tracked.log"]
    assert leaking_files("src/link") == ["src/link/a.txt"]


@pytest.mark.parametrize("rule", ["data", "/data/", "data/*", "data/**\n!.gitkeep"])
def test_a_named_folder_is_searched_though_it_is_ignored(rule):
    hold_out(EIGHT)
    git("init")
    write(".gitignore", rule)
    write("data/.gitkeep", "")
    write("data/raw/.gitignore", "*.log\n")
    write("data/raw/a.log", EIGHT)
    write("data/raw/a.txt", EIGHT)
    assert leaking_files(".") == []
    assert leaking_files("data") == leaking_files("data/raw") == ["data/raw/a.txt"]
    assert leaking_files(".", "data") == ["data/raw/a.txt"]
    Path("link").symlink_to("data")
    assert leaking_files(".") == ["link/raw/a.txt"]


def test_personal_ignore_rules_hide_nothing(monkeypatch):
    hold_out(EIGHT)
    git("init")
    write(".git/info/exclude", "a.txt\n")
    write("settings/git/ignore", "b.txt\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("settings").absolute()))
    write("a.txt", EIGHT)
    write("b.txt", EIGHT)
    assert leaking_files(".") == ["a.txt", "b.txt"]


@pytest.mark.parametrize("separator", ",;\t|")
def test_cells_for_paraphrases_are_separated_as_in_a_source(separator):
    path = write("a.csv", f'text{separator}label\n"Well, now, why; and how?"{separator}x\n')
    assert (2, "Well, now, why; and how?") in fields(streams.Piece(Path(path), 0))


def test_a_folder_is_searched_as_git_would_list_it():
    hold_out(EIGHT)
    git("init")
    write(".gitignore", "*.log\n/build/\n")
    write("src/.gitignore", "!keep.log\nlocal/\n")
    inside = ["a.log", "keep.log", "local/a", "build/a", ".hidden"]
    for name in ["a.log", "build/a", *(f"src/{each}" for each in inside)]:
        write(name, EIGHT)
    listed = git("ls-files", "--others", "--exclude-standard", "src").stdout.decode().split()
    expected = [name for name in listed if "gitignore" not in name]
    write("src/logo.png", b"\0" + EIGHT.encode())
    Path("src/loop").symlink_to("..")
    assert [leak.path for leak in leaks(".").leaks] == expected
    Path("src/loop").unlink()
    assert leaking_files("src") == sorted([*expected, "src/a.log"])
    assert [leak.path for leak in leaks("src", exclude=["*.log", "src/build"]).leaks] == [
        "src/.hidden"
    ]
    assert [leak.path for leak in leaks("build", "a.log", "q.jsonl").leaks] == [
        "a.log",
        "build/a",
        "q.jsonl",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.jsonl.gz", gzip.compress(FILLER.encode())[:-20]),
        ("a.parquet", b"PAR1 and no more"),
        ("a.pdf", b"%PDF-1.7"),
        ("a.docx", b"PK\x03\x04"),
        ("a.bin", b"\x01\0\x02"),
        ("a.jsonl", b"version https://git-lfs.github.com/spec/v1\n"),
    ],
)
def test_a_file_that_could_not_be_read_is_never_clean(evalbank, name, content):
    hold_out(EIGHT)
    write("corpus/fine.txt", FILLER)
    write(f"corpus/{name}", content)
    status, text = evalbank("leaks", "corpus")
    assert status == 2
    assert f"corpus/{name} was not read" in text
    assert evalbank("leaks", "corpus", "--exclude", name).status == 0


def test_searching_nothing_is_not_clean(evalbank):
    assert "evalbank.toml: there is no such file" in evalbank("leaks", ".").text
    hold_out(EIGHT)
    assert [evalbank("leaks", path).status for path in ("nowhere", "bank")] == [2, 2]


def test_a_pipe_can_be_searched():
    hold_out(EIGHT)
    command = [Path(sys.executable).with_name("evalbank"), "leaks", "/dev/stdin"]
    done = subprocess.run(command, input=f"\n{EIGHT}", capture_output=True, text=True)
    assert "/dev/stdin:2 holds question 0" in done.stdout


def test_a_paraphrase_is_found_by_a_model_named_or_in_a_folder():
    from sentence_transformers import SentenceTransformer

    hold_out(EIGHT, "How do I reset my password?")
    prompt = "Answer briefly.\n\nQ: What time does the overnight train\n"
    prompt += "to Inverness depart?\nA: At nine.\nQ: How do I bake bread?"
    assert found(prompt) == []
    assert found(prompt, paraphrases=True) == [(3, "0")]
    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").save("model")
    options = {"paraphrases": True, "model": "model"}
    assert found("\n" + json.dumps({"prompt": prompt}), "a.jsonl", **options) == [(2, "0")]
    assert found("text,label\nHow can I reset the password?,account", "a.csv", **options) == [
        (2, "1")
    ]
    with pytest.raises(BadInput, match="will not load"):
        leaks("a.csv", paraphrases=True, model="./bank")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.lists(
        st.sampled_from([*" \n\t.:/>#_-+'\"\\é(", "one", " two", " to be or not "]), max_size=25
    ),
    st.lists(st.sampled_from([*" \n.:?_'\")", "> ", " five"]), max_size=4),
)
def test_any_question_is_found_verbatim(before, after):
    question = "".join([*before, " word", *after])
    shutil.rmtree("bank", ignore_errors=True)
    Path("evalbank.toml").unlink(missing_ok=True)
    hold_out(question)
    assert found(question)
    assert leaks("bank/heldout.jsonl").leaks


@pytest.mark.parametrize("joint", ["' +\n  '", '" +\r\n"', '"\np += "', "<br>", "\n% ", "\n- "])
def test_other_ways_to_wrap(joint):
    hold_out(EIGHT)
    assert found(EIGHT.replace("night ", f"night {joint}")) == [(1, "0")]


def test_yaml_that_breaks_its_lines_inside_words():
    question = "Когда отходит последний ночной поезд из Москвы в Казань?"
    hold_out(question, EIGHT)
    text = yaml.dump([question, EIGHT])
    assert found(text) == [(1, "0"), (text.count("\n"), "1")]


@pytest.mark.parametrize(
    "form",
    [
        "1. **Q:** {}",
        "Q1. {}",
        "Message: {} Team: cards",
        "(a) {}",
        "- [ ] {}",
        "Example #1: {}",
        "User (angry): {}",
        "问：{}",
        "<|user|>{}<|end|>",
        "[INST] {} [/INST]",
        "q: {}  # note",
        "**Q:** {} **A:** here",
        "{{% if shots %}}{}{{% endif %}}",
        "- {} - lost",
        '"Q: " + "{}" + end',
    ],
)
def test_a_short_question_after_a_label(form):
    hold_out("Where is Jo?")
    assert found(form.format("Where is Jo?")) == [(1, "0")]


def test_no_rule_for_skipping_hides_a_real_prompt():
    tests = [{"vars": {"question": EIGHT, "part": "test"}}]
    write("p.yaml", yaml.dump({"prompts": ["Hello", f"As in: {EIGHT}"], "tests": tests}))
    build("p.yaml", options=Options(split="part"))
    git("init")
    write(".gitignore", "*.txt\na[z-a]\nfoo\\")
    git("add", "--force", write("tracked.txt", EIGHT))
    Path("shots.jsonl").symlink_to("bank/heldout.jsonl")
    places = [(leak.path, leak.line) for leak in leaks(".").leaks]
    assert places == [("p.yaml", 3), ("shots.jsonl", 1), ("tracked.txt", 1)]
    with pytest.raises(BadInput, match="not a pattern"):
        leaks(".", exclude=["[z-a]"])
