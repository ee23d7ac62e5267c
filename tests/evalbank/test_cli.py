import json
import os
import pty
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from banks import first_in, rows, snapshot, unrelated, where, write, write_rows

PROGRAM = Path(sys.executable).with_name("evalbank")
HOSTILE = "x\n::error::owned\r\x1b[2J\x9b\u202e ##[error]owned %0A::stop-commands::x"


def test_a_first_build_needs_no_set_up_and_records_its_choices(evalbank):
    write("faq.csv", "Question,Answer\nWhy?,Because\n")
    write_rows("logs/a.jsonl", [{"prompt": "When?"}])
    status, text = evalbank("build", "faq.csv", "--heldout", "0.4", "logs/*.jsonl")
    assert (status, "--seen" in text) == (0, True)
    assert tomllib.loads(Path("evalbank.toml").read_text()) == {
        "format": 1,
        "heldout": 0.4,
        "source": [
            {"path": "faq.csv", "question": "question", "answer": "answer"},
            {"path": "logs/*.jsonl", "question": "prompt"},
        ],
    }
    assert set(snapshot("bank")) == {"tuning.jsonl", "heldout.jsonl", "split.lock"}
    assert "--seen" not in evalbank("build").text


def test_naming_a_further_source_adds_it_once_and_keeps_comments(evalbank):
    evalbank("build", write_rows("a.csv", ["Why?"]))
    write("evalbank.toml", Path("evalbank.toml").read_text() + "# Ask before changing.\n")
    evalbank("build", write_rows("b [old].csv", ["When?"]), "./a.csv", "--stratify", "question")
    config = Path("evalbank.toml").read_text()
    assert "# Ask before changing." in config
    assert [each["path"] for each in tomllib.loads(config)["source"]] == ["a.csv", "b [old].csv"]
    assert "Read 2 rows" in evalbank("build").text


def test_a_pattern_finds_new_files_but_never_the_banks_own(evalbank):
    write_rows("a.jsonl", ["Why?"])
    evalbank("build", "**/*.jsonl")
    write_rows("logs/b.jsonl", ["When?"])
    assert "Read 2 rows" in evalbank("build", "a.jsonl").text
    assert evalbank("build", "bank/tuning.jsonl").status == 2


def test_another_config_has_its_own_bank(evalbank):
    evalbank("build", write_rows("a.csv", ["Why?"]))
    write_rows("b.csv", ["When?"])
    assert evalbank("build", "b.csv", "--config", "evals/b.toml").status == 0
    assert 'path = "../b.csv"' in Path("evals/b.toml").read_text()
    status, text = evalbank("build", "b.csv", "--config", "b.toml")
    assert (status, "belongs to evalbank.toml" in text) == (2, True)
    assert evalbank("build", "b.csv", "--config", "b.toml", "--folder", "b").status == 0
    assert [row["input"] for row in rows()] == ["Why?"]


def test_someones_own_files_are_not_replaced(evalbank):
    write("bank/tuning.jsonl", "mine")
    assert evalbank("build", write_rows("a.csv", ["Why?"])).status == 2
    assert snapshot("bank") == {"tuning.jsonl": b"mine"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build", "evalbank.toml: there is no such file"),
        ("build --check", "evalbank.toml: there is no such file"),
        ("release x", "evalbank.toml: there is no such file"),
        ("build logs/*.csv", "logs/*.csv: this matches no file"),
        ("build .", "give a pattern"),
        ("build a.csv --heldout 50", "between 0 and 1, not 50"),
        ("build a.csv --heldout nan", "between 0 and 1"),
        ("build a.csv --answer reply", "no source has a column 'reply'"),
        ("build a.csv --group author", "no source has a column 'author'"),
        ("build a.csv --encoding nonsense", "no encoding is called 'nonsense'"),
        ("build a.csv --folder a.csv", "a.csv"),
        ("build a.csv --config .", "directory"),
        ("build a.csv --check --new-split", "writes nothing"),
        ("build --config a.csv", "a.csv: this is not valid TOML"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(evalbank, arguments, message):
    write_rows("a.csv", ["Why?"])
    status, text = evalbank(*arguments.split())
    assert status == 2
    assert message in text
    assert list(snapshot()) == ["a.csv"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [("hedlout = 0.2", "hedlout"), ('exports = ["x"]', "exports"), ("format = 2", "Upgrade")],
)
def test_a_mistake_in_the_config_is_named(evalbank, setting, message):
    write("evalbank.toml", setting)
    status, text = evalbank("build")
    assert (status, message in text) == (2, True)


def test_json_goes_alone_to_standard_output_even_for_an_error():
    environment = os.environ | {"GITHUB_ACTIONS": "true"}
    for content, status in [("question\nA\nA\n", 0), ("question\nA,B\n", 2)]:
        command = [PROGRAM, "build", write("a.csv", content), "--json"]
        done = subprocess.run(command, capture_output=True, env=environment)
        assert (done.returncode, json.loads(done.stdout)["ok"]) == (status, status == 0)
    assert b"::error title=evalbank,file=a.csv,line=2::" in done.stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_no_text_can_command_actions_or_a_terminal(evalbank, monkeypatch, flags):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    name = "::warning::a,b.jsonl"
    answers = [{"id": HOSTILE, "question": HOSTILE, "answer": HOSTILE + each} for each in "ab"]
    texts = [evalbank("build", write_rows(name, answers), *flags).text]
    texts.append(evalbank("build", write_rows(name, answers[:1] * 2), *flags).text)
    texts.append(evalbank("build", write_rows("b.jsonl", [{HOSTILE: 1}]), *flags).text)
    for line in "".join(texts).split("\n"):
        assert line.isprintable()
        assert "##[" not in line
        if line.lstrip().startswith("::"):
            assert line.startswith(("::error title=evalbank", "::warning title=evalbank"))
            assert "%0A" not in line
    assert "file=%3A%3Awarning%3A%3Aa%2Cb.jsonl,line=1::" in texts[0].replace("\\", "")


def test_the_same_bytes_come_from_any_locale_and_hash_seed():
    questions = [*unrelated(50), "Où?", "OÙ?", "İstanbul 在哪里"]
    for seed, locale in [("1", "C"), ("2", "C.UTF-8")]:
        write_rows(f"{seed}/q.jsonl", questions)
        variables = {"PYTHONHASHSEED": seed, "LC_ALL": locale, "PYTHONUTF8": "0"}
        subprocess.run(
            [PROGRAM, "build", "q.jsonl"], cwd=seed, env=os.environ | variables, check=True
        )
    assert snapshot("1") == snapshot("2")


def test_progress_shows_on_a_terminal_only(evalbank):
    assert "reading" not in evalbank("build", write_rows("a.csv", ["Why?"])).text
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "build"], stderr=terminal, check=True)
    assert b"reading a.csv" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_an_answer_column_with_an_unusual_name_is_pointed_out(evalbank):
    write("q.csv", "question,reply\nWhy?,Because\n")
    assert "name it with --answer: reply" in evalbank("build", "q.csv").text
    assert "--answer" not in evalbank("build").text


def test_a_second_export_joins_the_first(evalbank):
    evalbank("build", write_rows("q.jsonl", unrelated(4)), "--export", "promptfoo")
    evalbank("build", "--export", "openai-evals")
    assert {path.suffixes[0] for path in Path("bank").glob("tuning.*.jsonl")} == {
        ".promptfoo",
        ".openai-evals",
    }


def test_a_failed_check_advises_the_command_that_mends_it(evalbank):
    evalbank("build", write_rows("q.jsonl", unrelated(4)))
    text = evalbank("build", "--check", write_rows("new.jsonl", unrelated(2, seed=1))).text
    assert "Run `evalbank build new.jsonl`" in text


def test_a_release_that_meets_a_conflict_says_that_nothing_moved(evalbank):
    evalbank("build", write("q.csv", "id,question,answer\n1,Why?,a\n2,When?,b\n"))
    write("q.csv", "id,question,answer\n1,Why?,a\n2,When?,b\n3,why?,c\n")
    status, text = evalbank("release", "2")
    assert status == 1
    assert "Nothing was released" in text


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        ("p.yaml", {"p.yaml": "prompts: [a]\nproviders: [b]\ntests: file://t.csv"}, "file://t.csv"),
        ("", {"evalbank.toml": '[[source]]\npath = "q.csv"\nheldout = 0.3'}, "above the first"),
    ],
)
def test_a_slip_is_named(evalbank, arguments, files, message):
    for name, content in {"q.csv": "question\nWhy?\n", **files}.items():
        write(name, content)
    status, text = evalbank("build", *arguments.split())
    assert status == 2
    assert message in text


def test_unusual_headings_under_a_title_are_the_ones_listed(evalbank):
    write("q.csv", "Title\n\nAsked;Desk;Notes\nRenew?;Loans;\nBook?;Rooms;\nPay?;;\n")
    assert "asked, desk, notes" in evalbank("build", "q.csv").text
    text = evalbank("build", "q.csv", "--question", "asked", "--answer", "desk").text
    assert "rows with no answer: 1, starting at q.csv:6" in text


def test_build_and_release_find_the_config_from_a_subfolder(evalbank, monkeypatch, tmp_path):
    evalbank("build", write_rows("q.jsonl", unrelated(6)))
    held = first_in("heldout")["id"]
    write_rows("evals/new/more.jsonl", unrelated(2, seed=1))
    monkeypatch.chdir("evals/new")
    assert evalbank("build", "--check").status == 0
    assert evalbank("release", held).status == 0
    assert "Wrote ../../bank/split.lock" in evalbank("build", "more.jsonl").text
    assert list(snapshot()) == ["more.jsonl"]
    monkeypatch.chdir(tmp_path)
    assert 'path = "evals/new/more.jsonl"' in Path("evalbank.toml").read_text()
    assert (len(rows()), where("id")[held]) == (8, "tuning")


@pytest.mark.parametrize("command", ["build", "build --check", "release x", "leaks ."])
def test_conflict_markers_in_the_config_are_called_that(evalbank, command):
    write("evalbank.toml", "format = 1\n<<<<<<< HEAD\nheldout = 0.4\n=======\n>>>>>>> theirs\n")
    status, text = evalbank(*command.split())
    assert (status, "evalbank.toml:2: this is a git conflict marker" in text) == (2, True)
