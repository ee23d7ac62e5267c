import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from banks import half, unrelated, write, write_rows
from heldout.evalbank import BadInput, Options, audit, build
from heldout.evalbank.auditing.defects import DEFECTS

REPLIES = Options(answer="reply")


@pytest.fixture
def faq(root):
    return root / "data/bank/faq.yaml"


def made(answers):
    """What each kind of edit makes of the first answer."""
    rows = [
        {"question": q, "answer": a} for q, a in zip(unrelated(len(answers)), answers, strict=True)
    ]
    write_rows("good.jsonl", rows)
    report = audit("good.jsonl", lambda case: case.reference == answers[0])
    return {
        kind: tally.examples[0].case.answer
        for kind, tally in report.kinds.items()
        if tally.examples
    }


def program(body):
    write(
        "grader.py",
        f"import json, subprocess, sys, time\ncases = [*map(json.loads, sys.stdin)]\n{body}",
    )
    return f"{shlex.quote(sys.executable)} grader.py"


def printing(verdict, cases="cases"):
    return f"for c in {cases}: print(json.dumps({{'id': c['id'], 'pass': {verdict}}}))\n"


def test_every_kind_is_planted_in_the_example_bank_and_changes_the_answer(faq):
    report = audit(faq, lambda case: case.answer == case.reference, options=REPLIES)
    assert report.ok
    assert list(report.kinds) == list(DEFECTS)
    assert all(tally.caught == tally.planted >= 40 for tally in report.kinds.values())
    assert report.controls["untouched"].caught == 0
    assert report.controls["greeting"].caught == report.answers == 88


def test_a_grader_of_figures_catches_figures_and_misses_negations(faq):
    def figures(case):
        return re.findall(r"\d+", case.answer) == re.findall(r"\d+", case.reference)

    report = audit(faq, figures, options=REPLIES)
    assert report.kinds["wrong-figure"].passed == report.kinds["flipped-negation"].caught == 0
    assert not any(tally.caught for tally in report.controls.values())
    tally = report.kinds["cut-short"]
    assert (tally.low, tally.high) == pytest.approx(
        proportion_confint(tally.caught, tally.planted, method="wilson")
    )


def test_on_gsm8k_the_final_answer_shows_every_defect_but_an_addition(public):
    def final_answers_match(case):
        return case.answer.rpartition("####")[2].strip() == case.reference.rpartition("#### ")[2]

    report = audit(public / "gsm8k/test.jsonl", final_answers_match)
    assert report.kinds.pop("unsupported-addition").caught == 0
    assert all(tally.caught == tally.planted > 1000 for tally in report.kinds.values())
    assert not any(tally.caught for tally in report.controls.values())
    assert report.unplanted == ["missing-caveat", "flipped-negation", "swapped-name"]


@pytest.mark.parametrize(
    ("good", "kind", "spoilt"),
    [
        ("You cannot ride it.", "flipped-negation", "You can ride it."),
        ("It won't start.", "flipped-negation", "It will start."),
        ("Yes", "flipped-negation", "No"),
        ("It is not only fast.", "flipped-negation", None),
        ("It is free. However, parts cost £2.50.", "missing-caveat", "It is free."),
        ("It is free unless you owe £2.50.", "missing-caveat", "It is free."),
        ("1. Open it.\n2. Use E21 at 9:30 on the 3rd.", "wrong-figure", None),
        ("Ask for Amble today.", "swapped-name", "Ask for Roam today."),
        ("Paris", "cut-short", None),
    ],
)
def test_a_defect(good, kind, spoilt):
    assert made([good, "Choose the Roam plan."]).get(kind) == spoilt


def test_another_answer_must_really_be_another():
    assert "other-answer" not in made(["billing", "Billing", "billing."])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text("aAbI 019.,%\n#:'-é", min_size=1).filter(str.strip)
    | st.text(min_size=1).filter(str.strip)
)
def test_no_defect_leaves_an_answer_as_it_was(good):
    defects = made([good, "Other words, from Leeds.\n#### 5"])
    assert "empty" in defects
    assert all(each.split() != good.split() for each in defects.values())


def test_a_defect_counts_only_where_its_original_passed(faq):
    report = audit(faq, lambda case: "£" in case.reference and bool(case.answer), options=REPLIES)
    accepted, empty = report.controls["untouched"].passed, report.kinds["empty"]
    assert 0 < accepted < 88
    assert (empty.planted, empty.caught, empty.discounted) == (accepted, accepted, 88 - accepted)


def test_cases_reveal_nothing_and_may_be_answered_in_any_order(evalbank, faq):
    body = "json.dump(cases, open('seen.json', 'w'))\nprint('Loading...')\n"
    grader = program(body + printing("c['answer'] == c['reference']", "reversed(cases)"))
    status, text = evalbank("audit", faq, "--answer", "reply", "--grader", grader, "--json")
    assert status == 0
    assert all(kind["caught"] == kind["planted"] for kind in json.loads(text)["kinds"].values())
    seen = json.loads(Path("seen.json").read_bytes())
    assert {tuple(case) for case in seen} == {("id", "question", "reference", "answer")}
    assert all(re.fullmatch("[0-9a-f]{16}", case["id"]) for case in seen)
    assert len({case["question"] for case in seen[:12]}) > 6


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (printing("True"), "passes every defect"),
        (printing("False"), "fails every good answer"),
        (printing("'maybe'"), "not true or false"),
        (printing("True") + printing("False"), "two verdicts"),
        ("for c in cases: print(json.dumps({'reason': 'unsure'}))", "unsure"),
        ("raise KeyError('model')", "KeyError: 'model'"),
        ("while True: print('{x}' * 1000)", "after printing over"),
        ("while True: print('x' * 1000, end='', file=sys.stderr)", "after printing over"),
        ("print('no key', file=sys.stderr)", "on standard error: no key"),
    ],
)
def test_a_broken_grader_is_a_finding_and_catches_nothing(evalbank, faq, body, message):
    command = "audit", faq, "--answer", "reply", "--limit", 5, "--grader", program(body)
    status, text = evalbank(*command)
    assert status == 1
    assert message in text
    assert not any(
        kind["caught"] for kind in json.loads(evalbank(*command, "--json").text)["kinds"].values()
    )


def test_a_grader_that_hangs_is_stopped_with_its_children_and_keeps_its_verdicts(faq):
    os.mkfifo("alive")
    alive = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    body = "subprocess.Popen(['sleep', '600'], stdout=open('alive', 'w'))\n"
    grader = program(body + printing("True", "cases[:4]") + "time.sleep(600)")
    report = audit(faq, grader, timeout=5, limit=2, options=REPLIES)
    assert sum(t.errors for t in (report.kinds | report.controls).values()) == report.cases - 4
    assert "--timeout" in report.problems[0]
    os.set_blocking(alive, True)
    assert os.read(alive, 1) == b""  # which would wait for as long as the child lived


def test_a_function_that_raises_gives_errors(faq):
    report = audit(faq, lambda case: 1 / len(case.answer) > 0, options=REPLIES)
    assert (report.ok, report.kinds["empty"].errors, report.kinds["empty"].caught) == (False, 88, 0)


def test_no_answer_reaches_a_shell():
    write_rows("good.jsonl", [{"question": "$(touch x)", "answer": "'; touch x; `touch x`"}])
    assert audit("good.jsonl", program(printing("c['answer'] == c['reference']"))).ok
    assert not Path("x").exists()


def test_your_own_defects():
    write("good.csv", "question,answer\nWhen?,On Monday\nWhere?,At home\n")
    write("bad.csv", "Question,Answer,Kind\nwhen?,Who cares,rude\n")
    assert (
        audit("good.csv", lambda c: "cares" not in c.answer, defects="bad.csv").kinds["rude"].caught
        == 1
    )
    report = audit(
        "good.csv", lambda c: True, defects={"loud": lambda a: a + "!!", "no": lambda a: None}
    )
    assert (report.kinds["loud"].passed, report.unplanted[-1]) == (2, "no")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("good.jsonl", "give one of"),
        ("good.jsonl --grader no-such-program", "will not start"),
        ("good.jsonl --write-cases good.jsonl", "holds something else"),
        ("good.jsonl --grader true --answer x", "no source has a column"),
        ("bare.jsonl --grader true", "no row has an answer"),
        ("good.jsonl --results other.csv", "not one of these answers' cases"),
    ],
)
def test_bad_usage(evalbank, arguments, message):
    write_rows("good.jsonl", [{"question": "Why?", "answer": "Because", "providerOutput": "x"}])
    write_rows("bare.jsonl", ["Why?"])
    write("other.csv", "id,pass\nx,1")
    status, text = evalbank("audit", *arguments.split())
    assert status == 2
    assert message in text


def test_held_out_questions_are_graded_but_never_shown():
    build(write_rows("q.jsonl", [{"question": q, "answer": q[::-1]} for q in unrelated(4)]))
    kind = audit("q.jsonl", lambda case: True).kinds["empty"]
    assert kind.planted == 4
    assert {each.case.question for each in kind.examples} == {
        row["input"] for row in half("tuning")
    }


def test_your_own_controls_count_as_false_alarms():
    write("good.csv", "question,answer\nWhen?,On Monday\n")
    write("same.csv", "question,answer\nWhen?,The day after Sunday\n")
    report = audit("good.csv", lambda case: "Monday" in case.answer, controls="same.csv")
    assert (report.controls["rewritten"].caught, "rewritten" in report.kinds) == (1, False)


def test_a_source_is_read_with_its_saved_columns():
    write_rows("q.csv", [{"ask": "When?", "label": "hours", "reply": "We open at 9 each day."}])
    build("q.csv", options=Options(question="ask", answer="reply"))
    references = set()
    audit("q.csv", lambda case: references.add(case.reference) is None)
    assert references == {"We open at 9 each day."}


def test_a_right_answer_may_be_the_reference_itself():
    path = write_rows("q.csv", [{"question": "When?", "answer": "We open at 9 each day."}])
    assert "rewritten" in audit(path, lambda case: True, controls=path).controls
    with pytest.raises(BadInput, match="differs from the good one"):
        audit(path, lambda case: True, defects=path)
