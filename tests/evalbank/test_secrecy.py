"""Held-out text stays unread: a marker is planted in every field, and no command may print it.

Each probe also checks its exit status and a phrase, to show that it reached the path it meant to.
"""

import csv
import io
import json
import re
import shlex
import sys
import traceback
import zipfile
from pathlib import Path

import openpyxl
import pytest

from banks import commit, git, unrelated, write, write_rows
from heldout.evalbank import BadInput, Options, audit, build, check, compare
from heldout.evalbank.bank import WITHHELD, Secrets

HELD = {
    "id": "held-1",
    "question": "What happens to my Xyzzyask transfer if I close the account?",
    "answer": "It goes back to Xyzzyname within 5 days, and isn't xyzzyanswer any more.",
    "context": "Xyzzycontext café rules\napply to every xyzzyline of the ledger.",
    "choices": '["Xyzzyfirst pick", "Xyzzysecond"]',
    "note": "Xyzzynote",
    "reply": "Write to Xyzzyreply about it, and wait 9 days for the xyzzyletter.",
    "topic": "billing",
    "split": "test",
}
TUNED = {
    "id": "tuned-1",
    "question": "Where is the nearest cash machine to my home?",
    "answer": "There is one near London at number 12, which is always open.",
    "context": "Machines are listed by town.",
    "choices": '["North", "South"]',
    "note": "plain",
    "reply": "Ask for Alice at desk 4, who has a map of them all.",
    "topic": "billing",
    "split": "train",
}
CHAT = [
    {"role": "system", "content": "You are Xyzzysystem, a teller."},
    {"role": "user", "content": "我的转账为什么还没有到账"},
    {"role": "assistant", "content": "Which xyzzyturn do you mean?"},
    {"role": "user", "content": "The xyzzylast one, please."},
]
COLUMNS = list(HELD)
QUESTION, ANSWER = HELD["question"], HELD["answer"]
# The markers, ordinary words from between them, and the Chinese turn both plain and escaped.
SECRET = re.compile(r"yzzy|happens to|close the|goes back|转账|u8f6c|xe8\\+xbd", re.IGNORECASE)


def table(*rows, header=COLUMNS, separator=","):
    file = io.StringIO()
    lines = [header, *(row.values() for row in rows)] if header else map(dict.values, rows)
    csv.writer(file, delimiter=separator).writerows(lines)
    return file.getvalue()


def swapped(first, second):
    other = {first: second, second: first}
    return table(HELD, TUNED, header=[other.get(name, name) for name in COLUMNS])


def workbook(*titles, rows=(["question"],)):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title in titles:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    del book["Sheet"]
    book.save(file)
    return file.getvalue()


def text_in_a_number_cell():
    file = io.BytesIO()
    whole = zipfile.ZipFile(io.BytesIO(workbook("One", rows=[["question"], [4321]])))
    with whole, zipfile.ZipFile(file, "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name).replace(b">4321<", f">{QUESTION}<".encode()))
    return file.getvalue()


def inspect_log(member, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as log:
        log.writestr("header.json", '{"status": "success"}')
        log.writestr(f"samples/{member}.json", content)
    return file.getvalue()


@pytest.fixture(autouse=True)
def bank(empty_folder):
    chat = {"id": "held-2", "input": CHAT, "ideal": ["Xyzzyideal"], "split": "test"}
    write_rows("chat.jsonl", [chat | {"deep": {"Xyzzykey": ["Xyzzydeep"]}}])
    build(write("q.csv", table(HELD, TUNED)), "chat.jsonl", options=Options(split="split"))


@pytest.fixture(params=["text", "json", "actions"])
def probe(request, evalbank, monkeypatch):
    """Run a command in each form of output, with its progress showing."""

    def run(command, status, phrase):
        words = shlex.split(command) if isinstance(command, str) else list(command)
        if request.param == "json":
            words.append("--json")
        if request.param == "actions":
            monkeypatch.setenv("GITHUB_ACTIONS", "true")
            words += ["--markdown"] if words[0] == "compare" else []
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        result = evalbank(*words)
        assert not SECRET.search(result.text), result.text
        assert result.status == status, result.text
        assert re.search(phrase, result.text), result.text
        return result.text

    return run


BROKEN_SOURCES = {
    "lost header": (table(HELD, TUNED, header=None), "Its columns are: held-1, .held-out text"),
    "repeated cell": (table(HELD | {"reply": ANSWER}, header=None), "2 columns are called"),
    "question as split": (swapped("question", "split"), "is not a half"),
    "context as split": (swapped("context", "split"), "is not a half"),
    "note as split": (swapped("note", "split"), "is not a half"),
    "answer as choices": (swapped("answer", "choices"), "must be a list"),
    "question as two ids": (
        table(HELD | {"id": QUESTION}, TUNED | {"id": QUESTION}),
        "also that of another question",
    ),
    "open quote": (table(HELD, TUNED).replace("account?,", 'account?,",'), "quote"),
}


@pytest.mark.parametrize("command", ["build", "build --check", "release tuned-1"])
@pytest.mark.parametrize("name", BROKEN_SOURCES)
def test_a_broken_source(probe, command, name):
    content, phrase = BROKEN_SOURCES[name]
    write("q.csv", content)
    probe(command, 2, phrase)


NEW_SOURCES = {
    "lost.csv": (table(HELD, TUNED, header=None), "no column looks like the question"),
    "pieces.csv": (f"{ANSWER}\na,b\n", "no column looks like the question"),
    "cut.csv": (
        f"{QUESTION[:24]},{ANSWER[-24:].upper()}\na,b\n",
        "no column looks like the question",
    ),
    "rivals.csv": (f"text,query,{QUESTION}\na,b,c\n", "could each be the question"),
    "carry.csv": (f"text,__expected,__{QUESTION}\na,b,c\n", "cannot carry"),
    "assert.csv": (f"text,__expected\na,hint: {QUESTION}\n", "does not know the assertion"),
    "keys.json": (json.dumps({QUESTION: ANSWER}), "no column looks like the question"),
    "turns.json": (json.dumps({turn["content"]: 1 for turn in CHAT}), "no column looks like"),
    "twice.json": (f'{{"{QUESTION}": 1, "{QUESTION}": 2}}', "appears twice"),
    "lists.json": (json.dumps({QUESTION: [], "Xyzzykey": []}), "several lists"),
    "cut.jsonl": (json.dumps(HELD)[:70], "not valid JSON"),
    "clash.jsonl": (
        json.dumps({"text": "a", QUESTION: 1, "metadata": {QUESTION: 2}}),
        "two values would both be",
    ),
    "twice.yaml": (f"- {QUESTION}: 1\n  {QUESTION}: 2\n", "appears twice"),
    "colon.yaml": (f"- question: Note: {QUESTION}\n", "not valid YAML"),
    "star.yaml": ("- question: *Xyzzyask\n", "anchor"),
    "tag.yaml": ("- question: !Xyzzyask!x y\n", "YAML"),
    "tests.yaml": (f"tests: {QUESTION}\n", "its tests are in"),
    "lost.xlsx": (
        lambda: workbook("One", rows=[[*HELD.values()], [*TUNED.values()]]),
        "no column looks like",
    ),
    "sheets.xlsx": (lambda: workbook(QUESTION[:30], "Xyzzynote"), "which sheet"),
    "number.xlsx": (text_in_a_number_cell, "cannot be read as an xlsx workbook"),
}


@pytest.mark.parametrize("command", ["build", "build --check", "audit --grader true"])
@pytest.mark.parametrize("name", NEW_SOURCES)
def test_a_new_source_that_cannot_be_read(probe, command, name):
    content, phrase = NEW_SOURCES[name]
    probe(f"{command} {write(name, content() if callable(content) else content)}", 2, phrase)


@pytest.mark.parametrize(("command", "status"), [("build", 0), ("build --check", 1)])
def test_a_row_that_passes_for_a_header(probe, command, status):
    write("more.csv", f"text,Xyzzynote,{QUESTION}\nWhy?,a,b\n")
    probe(f"{command} more.csv", status, "no column that looks like the answer")


@pytest.mark.parametrize(("command", "status"), [("build", 0), ("build --check", 1)])
@pytest.mark.parametrize("column", ["question", "answer", "context", "note"])
def test_text_that_has_become_an_id(probe, command, status, column):
    write("q.csv", swapped("id", column))
    assert "ids are held-out text" in probe(command, status, "withheld")


def test_an_answer_that_has_become_a_tuning_question(probe):
    write("q.csv", table(HELD, TUNED, {**TUNED, "id": "new", "question": ANSWER}))
    probe("build --check", 1, "added")


EDITS = {
    "reworded": ([HELD | {"question": QUESTION.replace("if", "when")}, TUNED], 0, "edited"),
    "removed": ([TUNED], 0, "removed"),
    "repeated": ([HELD, HELD, TUNED], 0, "[Dd]ropped"),
    "conflicting": ([HELD, HELD | {"answer": "Xyzzyother"}, TUNED], 1, "answer:"),
}


@pytest.mark.parametrize(
    "name",
    ["reworded", "removed", *(pytest.param(n) for n in list(EDITS)[2:])],
)
def test_building_after_an_edit(probe, name):
    rows, status, phrase = EDITS[name]
    write("q.csv", table(*rows))
    probe("build", status, phrase)


@pytest.mark.parametrize("name", EDITS)
def test_checking_after_an_edit(probe, name):
    git("init")
    commit()
    write("q.csv", table(*EDITS[name][0]))
    status, phrase = (0, "up to date|duplicate") if name == "repeated" else (1, EDITS[name][2])
    probe("build --check --against HEAD", status, phrase)


def test_releasing_by_text(probe):
    probe(["release", QUESTION], 2, "no question has the id")


def test_finding_a_leak(probe):
    probe(f"leaks {write('prompt.txt', table(HELD))}", 1, "held-1")


def test_finding_a_leak_when_the_question_is_the_id(probe):
    build("q.csv", options=Options(id="question", question="question"))
    probe(f"leaks {write('prompt.txt', table(HELD))}", 1, "withheld")


def test_a_bank_whose_ids_are_its_questions(probe):
    probe("build q.csv --id question --question question", 0, "Since the last build|withheld")
    write("q.csv", table(TUNED))
    probe("build --check", 1, "removed")


def promptfoo(id, prompt):
    result = {"promptIdx": 0, "provider": {"id": "echo"}, "prompt": {"label": prompt}}
    return json.dumps(result | {"success": 1, "score": 1, "testCase": {"metadata": {"id": id}}})


RESULTS = {
    "id.csv": (f"id,score\n{QUESTION},1\n", 0, "held.?out"),
    "short id.csv": (f"id,score\n{QUESTION[:23].lower()},1\n", 2, "the bank does not know"),
    "question.csv": (f"id,question\nheld-1,{QUESTION}\n", 2, "is not a score"),
    "note.csv": ("id,note\nheld-1,Xyzzynote\n", 2, "is not a score"),
    "lost.csv": (f"held-1,{QUESTION},1\ntuned-1,x,0\n", 2, "no id column"),
    "names.csv": (f"id,{QUESTION},Xyzzynote\nheld-1,1,1\n", 2, "several scores"),
    "name.csv": (f"id,{QUESTION}\nheld-1,1\n", 0, "held.?out"),
    "prompt.jsonl": (promptfoo("held-1", QUESTION), 0, r"\[echo\] \[held-out text withheld"),
    "status.json": (json.dumps({"eval": {}, "status": QUESTION}), 2, "status is"),
    "metric.jsonl": (
        json.dumps({"doc_id": 0, "doc": {}, "metrics": [QUESTION], "filter": "none"}),
        2,
        "not laid out as expected",
    ),
    "member.eval": (inspect_log(QUESTION, "{"), 2, "not valid JSON"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_results(probe, name):
    content, status, phrase = RESULTS[name]
    probe(["compare", write(name, content)], status, phrase)


def test_a_half_given_as_results(probe):
    probe("compare bank/heldout.jsonl", 2, "several scores")
    probe("compare bank/heldout.jsonl --score metadata", 2, "is not a score")
    probe(f"compare {write('r.csv', RESULTS['names.csv'][0])} --score x", 2, "no score is called")


@pytest.mark.parametrize("id", [QUESTION, QUESTION[:30].upper(), f"Q: {QUESTION} A:", "Xyzzynote"])
def test_text_as_an_id_with_no_bank(probe, id):
    write_rows("a.csv", [{"id": each, "score": 1} for each in (id, TUNED["question"])])
    write_rows("b.csv", [{"id": each, "score": 0} for each in (id, TUNED["question"])])
    assert TUNED["question"] in probe("compare a.csv b.csv --no-bank", 0, "ids are held-out text")
    write_rows("b.csv", [{"id": TUNED["question"], "score": 0}])
    probe("compare a.csv b.csv --no-bank", 2, "b.csv lacks")
    probe("compare a.csv b.csv --no-bank --missing fail", 0, "scored 0")
    Path("evalbank.toml").rename("other.toml")
    Path("bank").rename("elsewhere")
    write("other.toml", 'folder = "elsewhere"\n' + Path("other.toml").read_text())
    probe("compare a.csv b.csv --no-bank --config other.toml", 2, "b.csv lacks")


def grader(body):
    """A program that runs ``body`` with the held-out row's untouched case as ``c``."""
    opening = (
        "import html, json, sys, urllib.parse\ncases = [*map(json.loads, sys.stdin)]\n"
        "c = next(c for c in cases if c['answer'] == c['reference'] and 'yzzy' in c['answer'])\n"
    )
    return f"{shlex.quote(sys.executable)} {write('grader.py', opening + body)}"


GRADERS = {
    "{}[c['question']]": r"KeyError: \[held-out text withheld\]",
    "print(json.dumps(c))": "a line was not JSON",
    "print(c['question'])": "It printed last",
    "print(c['answer'].upper(), file=sys.stderr)": "on standard error",
    "sys.exit('cannot parse ' + c['answer'][12:24])": "exited with status 1",
    "sys.exit(str(sorted(c['question'].split())))": "exited with status 1",
    "sys.exit(urllib.parse.quote(c['question']))": "exited with status 1",
    "sys.exit(html.escape(json.dumps(json.dumps(c['question']))))": "exited with status 1",
    "print(json.dumps({'id': c['id'], 'pass': c['answer']}))": "not true or false",
}


@pytest.mark.parametrize("body", GRADERS)
def test_a_grader_that_echoes(probe, body):
    probe(["audit", "q.csv", "--grader", grader(body)], 1, GRADERS[body])


@pytest.mark.parametrize("disguise", [str, ascii, json.dumps, lambda text: repr(text.encode())])
@pytest.mark.parametrize("text", [CHAT[1]["content"], HELD["context"], "Xyzzydeep", "Xyzzyideal"])
def test_a_function_that_echoes(disguise, text):
    def raises(case):
        raise ValueError(disguise(text))

    for function in raises, lambda case: disguise(text):
        [problem] = audit("q.csv", function).problems
        assert WITHHELD in problem
        assert not SECRET.search(problem)


def test_a_grader_that_echoes_answers_which_the_bank_lacks(probe):
    write("full.csv", f"question,answer\n{QUESTION},Xyzzyfull is in no half\n")
    probe(["audit", "full.csv", "--grader", grader("sys.exit(c['answer'])")], 1, "withheld")


@pytest.mark.parametrize("options", ["", "--answer reply", "--question context --id ''"])
def test_examples(probe, options):
    lenient = "for c in cases: print(json.dumps({'id': c['id'], 'pass': c['answer'] != ''}))"
    command = ["audit", "q.csv", "--grader", grader(lenient), *shlex.split(options)]
    probe(command, 0, "Slipped through|examples")


@pytest.mark.parametrize("column", ["answer", "reply"])
@pytest.mark.parametrize("edit", [{}, {"id": "", "question": QUESTION.replace("account", "vault")}])
def test_examples_borrow_nothing_held_out_but_the_cases_do(column, edit):
    write("q.csv", table(HELD | edit, TUNED))
    report = audit("q.csv", lambda case: True, options=Options(answer=column))
    assert report.kinds["other-answer"].passed == report.kinds["swapped-name"].passed == 2
    assert [each.case.reference for each in report.kinds["empty"].examples] == [TUNED[column]]
    assert not SECRET.search(repr(report))


def test_your_own_defects_and_results(probe):
    write_rows("own.csv", [{"question": TUNED["question"], "answer": ANSWER}])
    passes = grader("for c in cases: print(json.dumps({'id': c['id'], 'pass': bool(c['answer'])}))")
    probe(["audit", "q.csv", "--defects", "own.csv", "--grader", passes], 0, "own")
    write_rows("own.csv", [{"question": QUESTION, "answer": "rude", "kind": ANSWER}])
    probe("audit q.csv --defects own.csv --grader true", 2, "kinds is held-out text")
    write("r.csv", f"id,pass\n{QUESTION},1\n")
    probe("audit q.csv --results r.csv", 2, "not one of these answers' cases")
    probe("audit q.csv --write-cases cases.jsonl", 0, "cases")


@pytest.mark.parametrize(
    "damage",
    [
        lambda half: half.unlink(),
        lambda half: half.write_bytes(half.read_bytes()[:40]),
        lambda half: half.write_bytes(b"\xff\xfe\0"),
        lambda half: half.write_bytes(b"<<<<<<< a\n=======\n" + half.read_bytes() + b">>>>>>> b\n"),
        lambda half: half.with_name("tuning.jsonl").unlink(),
        lambda half: Path("evalbank.toml").unlink(),
    ],
    ids=["missing", "cut", "binary", "merging", "no tuning", "no config"],
)
def test_a_damaged_bank(probe, damage):
    damage(Path("bank/heldout.jsonl"))
    write("q.csv", table(HELD, TUNED, header=None))
    probe("build --check q.csv", 2, "Its columns are: .*withheld")
    probe("compare q.csv", 2, "no id column")


def test_python_callers_get_no_more():
    write("q.csv", table(HELD, TUNED, header=None))
    for call in build, check, lambda: compare("q.csv"), lambda: audit("q.csv", bool):
        with pytest.raises(BadInput, match="withheld") as raised:
            call()
        error = raised.value
        assert not SECRET.search(f"{traceback.format_exception(error)} {error!r} {vars(error)}")


def test_ordinary_messages_stay_useful(probe):
    write("q.csv", table(HELD, header=["id", "wording", *COLUMNS[2:]]))
    probe("build", 2, "no column 'question'. Its columns are: id, wording, answer, context, choi")
    write("q.csv", table(HELD, TUNED, header=None))
    probe("build", 2, "held-1, .*, billing, test")
    write("q.csv", table(TUNED, HELD, header=None))
    probe("build", 2, re.escape(TUNED["question"].lower()))
    write("q.csv", table(HELD, TUNED))
    probe(["audit", "q.csv", "--grader", grader("import nowhere")], 1, "No module named 'nowhere'")
    quoting = grader(f"raise KeyError({TUNED['answer']!r})")
    probe(["audit", "q.csv", "--grader", quoting], 1, TUNED["answer"])


def test_a_question_made_of_phrases_that_tuning_has_is_still_withheld():
    tuned = ["how do I reset my card", "do I reset my card now"]
    build(seen=write_rows("more.jsonl", tuned))
    row = {"id": "h", "input": "how do I reset my card now", "target": "", "metadata": {}}
    write_rows("bank/heldout.jsonl", [row])
    secrets = Secrets("evalbank.toml")
    assert secrets.in_quote("failed on how do I reset my card now!") == WITHHELD
    assert secrets.in_quote(f"failed on {tuned[0]}!") == f"failed on {tuned[0]}!"


@pytest.mark.parametrize("question", ["app is off", r"Is a \times b \neq c?", "( [ ] ) { <"])
def test_a_question_with_no_telling_word_is_withheld(question):
    write_rows("bank/heldout.jsonl", [{"id": "h", "input": question, "target": "", "metadata": {}}])
    assert Secrets("evalbank.toml").in_quote(f"bad {repr(question)[1:-1]}") == WITHHELD


def test_a_first_build_lists_the_columns(evalbank, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    text = evalbank("build", write("q.csv", "Wording of it,Xyzzynote\na,b\n")).text
    assert "Its columns are: wording of it, xyzzynote." in text


def test_a_check_that_passes_reads_no_secrets(monkeypatch):
    rows = [{"id": f"q{n}", "question": each} for n, each in enumerate(unrelated(5))]
    build(write_rows("more.csv", rows + rows))
    monkeypatch.delattr(Secrets, "_files")
    report = check()
    assert (report.ok, len(report.dropped)) == (True, 5)
