"""What a team does next: rank, slice, correct a judge, forward a page and renew the half."""

import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from banks import half, unrelated, write, write_rows
from heldout import stats
from heldout.evalbank import BadInput, Options, build, compare, looks, release
from results import gaining, run
from simulated_runs import first_marks, judged, nq301


@pytest.mark.parametrize(
    ("board", "count", "tied"), [("humaneval", 49, 15), ("mbpp", 59, 0), ("mbpp+", 59, 6)]
)
def test_real_leaderboards(public, board, count, tied):
    leader, *others = compare(public / f"leaderboards/{board}.jsonl").ranking
    assert (1 + len(others), sum(each.tied for each in others), leader.tied) == (count, tied, True)
    assert board != "humaneval" or round(leader.score, 3) == 0.829


def test_a_ranking_is_holms_correction_of_mcnemars_tests(evalbank):
    scores = np.random.default_rng(0).random((5, 200)) < np.c_[[0.6, 0.8, 0.5, 0.74, 0.7]]
    files = [run(f"{n}.csv", each.astype(int).tolist()) for n, each in enumerate(scores)]
    ranking = json.loads(evalbank("compare", *files, "--json").text)["ranking"]
    leader, *others = np.argsort(-scores.mean(axis=1), kind="stable")
    tables = [
        [[0, (scores[leader] > scores[n]).sum()], [(scores[leader] < scores[n]).sum(), 0]]
        for n in others
    ]
    apart, p, *_ = multipletests([mcnemar(each).pvalue for each in tables], method="holm")
    assert [each["run"] for each in ranking] == [files[n] for n in (leader, *others)]
    assert [each["p"] for each in ranking[1:]] == pytest.approx(p)
    assert [each["tied"] for each in ranking[1:]] == [*~apart]
    assert all(
        "flattered" in evalbank("compare", *files, *form).text for form in ([], ["--markdown"])
    )
    assert compare(*files, lower_is_better=True).ranking[0].run == "2.csv"


def test_a_ranking_keeps_to_the_tuning_half(ids):
    files = [gaining(ids, n, 30 - n, f"{n}.csv") for n in (3, 20, 9)]
    assert [each.run for each in compare(*files).ranking] == ["20.csv", "9.csv", "3.csv"]
    with pytest.raises(BadInput, match="is to tune on it"):
        compare(*files, half="heldout")
    assert not Path("bank/looks.jsonl").exists()


@pytest.mark.parametrize(
    ("column", "stated", "count"),
    [("model", None, 2), ("arm", "arm", 2), ("run", None, 2), ("seed", None, 1)],
)
def test_a_column_of_run_names(column, stated, count):
    rows = [{"id": n, column: name, "score": n % 2} for name in ("old", "new") for n in range(4)]
    assert len(compare(write_rows("a.csv", rows), runs_by=stated).runs) == count


@pytest.fixture
def hidden_fall():
    """B gains on four kinds of question, and falls on the fifth."""
    rows = [
        {"id": n, "question": q, "answer": f"kind {n % 5}", "desk": n % 5}
        for n, q in enumerate(unrelated(200))
    ]
    files = (
        write_rows("first.csv", [r for r in rows if r["desk"]]),
        write_rows("last.csv", rows[::5]),
    )
    build(seen=files)
    return run("a.csv", [n < 100 for n in range(200)]), run(
        "b.csv", [n < (150 if n % 5 else 50) for n in range(200)]
    )


@pytest.mark.parametrize(
    ("by", "name"),
    [("target", "kind 0"), ("answer", "kind 0"), ("Desk", "0"), ("source", "last.csv")],
)
def test_a_slice_that_is_worse_fails_the_gate(evalbank, hidden_fall, by, name):
    report = compare(*hidden_fall, by=by, fail_on="worse")
    assert (report.halves["tuning"].verdict, report.failed) == ("better", ["tuning"])
    assert [(each.name, each.n) for each in report.slices if each.verdict == "worse"] == [
        (name, 40)
    ]
    assert "worse on 1 kind of question" in report.finding
    for form in [], ["--markdown"]:
        assert name in evalbank("compare", *hidden_fall, "--by", by, *form).text


def test_twenty_slices_of_equal_runs_seldom_raise_an_alarm_and_agree_with_their_p():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(60):
        files = [
            write_rows(
                f"{name}.csv",
                [{"id": n, "score": rng.random(), "topic": n % 20} for n in range(400)],
            )
            for name in "ab"
        ]
        slices = compare(*files, by="topic").slices
        alarms += any(each.verdict != "cannot tell" for each in slices)
        assert all((each.p < 0.05) == (each.low > 0 or each.high < 0) for each in slices)
    assert alarms <= 6


def marks(name, right, count):
    return write_rows(name, [{"id": n, "label": int(mark)} for n, mark in enumerate(right[:count])])


def test_marks_correct_a_judge_that_favours_one_run(evalbank):
    rng = np.random.default_rng(0)
    a, b = rng.random(1000) < 0.7, rng.random(1000) < 0.5
    scores = judged(rng, a, 0.05, 0.1), judged(rng, b, 0.6, 0)
    files = [run(f"{name}.csv", each.tolist()) for name, each in zip("ab", scores, strict=True)]
    labels = marks("ha.csv", a, 200), marks("hb.csv", b, 200)
    assert compare(*files).halves["all"].verdict == "better"
    result = compare(*files, labels=labels).halves["all"]
    expected = stats.judged_score(scores[1], first_marks(b, 200))
    assert (result.verdict, result.b, result.b_low) == (
        "worse",
        pytest.approx(expected.value),
        pytest.approx(expected.low),
    )
    judge = result.judges[1]
    assert (judge.false_passes.value, judge.false_fails.value) == (
        pytest.approx(scores[1][:200][~b[:200]].mean()),
        0,
    )
    for words in [
        [*files, "--labels", *labels],
        ["--labels", labels[0], "--labels", labels[1], *files],
    ]:
        assert "B is worse" in evalbank("compare", *words).text
    assert "once for each run" in evalbank("compare", *files, "--labels", labels[0]).text


@pytest.mark.parametrize(
    ("header", "row", "outcome"),
    [
        ("id,score,human_verdict", "1,{mark}", 0.5),
        ("id,label,error", "{mark},wrong date", 0.5),
        ("id,score", "{mark}", 0.5),
        ("id,score,correct", "1,{mark}", "call the column of marks label"),
        ("id,label,run", "{mark},run {mark}", "several runs"),
    ],
)
def test_marks_as_people_save_them(header, row, outcome):
    lines = [f"{n},{row.format(mark=n % 2)}" for n in range(20)]
    files = run("a.csv", [1] * 99), write("h.csv", "\n".join([header, *lines]))
    if isinstance(outcome, str):
        with pytest.raises(BadInput, match=outcome):
            compare(files[0], labels=files[1])
    else:
        assert compare(files[0], labels=files[1]).halves["all"].a == outcome


def test_fifty_marks_cannot_promise_that_no_loss_is_rare_and_large():
    scores = np.random.default_rng(0).uniform(0.8, 0.9, 500).tolist()
    path, labels = run("a.csv", scores), run("h.csv", scores[:50])
    assert not compare(path, path, labels=[labels] * 2, fail_on="not-within", margin=0.03).ok


def test_small_held_out_slices_are_joined(ids):
    rows = [{"id": id, "score": 1, "reply": f"It is {n}"} for n, id in enumerate(ids["heldout"])]
    assert [each.n for each in compare(write_rows("a.csv", rows), by="reply").slices] == [40]


def test_the_finding_does_not_hide_a_failed_gate(ids):
    report = compare(
        gaining(ids, 30, 0, "a.csv"), gaining(ids, 0, 30), fail_on="worse", half="both"
    )
    assert report.finding.endswith("and the gate failed on the tuning half.")


def test_marks_that_are_too_few_or_are_only_of_failures():
    path = run("a.csv", [0] * 30 + [1] * 170)
    with pytest.raises(BadInput, match="needs 10 marks"):
        compare(path, labels=marks("h.csv", [0] * 9, 9))
    assert "random sample" in compare(path, labels=marks("h.csv", [0, 1] * 15, 30)).warnings[0]


@pytest.mark.parametrize(("count", "widest"), [(50, 0.95), (100, 0.85)])
def test_gpt_4_as_a_judge_of_real_answers(public, count, widest):
    right, passed = nq301(public)
    rng, covered, widths = np.random.default_rng(0), [], []
    for _ in range(2000):
        drawn = rng.integers(len(right), size=1000 + count)
        estimate = stats.judged_score(passed[drawn], first_marks(right[drawn], count))
        alone = stats.share(right[drawn[:count]])
        covered.append(estimate.low <= right.mean() <= estimate.high)
        widths.append((estimate.high - estimate.low) / (alone.high - alone.low))
    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < widest  # as a share of that of the marks alone
    report = compare(
        run("a.csv", passed[drawn].tolist()), labels=marks("h.csv", right[drawn], count)
    )
    assert report.halves["all"].low == pytest.approx(estimate.low)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}

    def handle_data(self, text):
        self.texts.append(text)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_page_needs_nothing_else_and_keeps_text_as_text(count):
    hostile = '<script src="x">|</td>'
    rows = [{"id": n, "question": q, "kind": hostile} for n, q in enumerate(unrelated(40))]
    rows[0] |= {"kind": "zebra crossing rules", "part": "test"}
    build(write_rows("q.jsonl", rows), options=Options(split="part"))
    files = [
        run(f"<b onclick=x>{n}.csv", [at % (n + 2) == 0 for at in range(40)]) for n in range(count)
    ]
    report = compare(*files, by="kind", html="report.html")
    page = Page("report.html")
    assert {"svg", "circle"} <= page.tags
    assert not page.tags & {"script", "src", "href", "link", "img", "onclick"}
    assert {report.finding, hostile} <= {*page.texts}
    assert report.markdown().startswith(f"{report.finding}\n")
    said = " ".join([*page.texts, report.markdown(), report.text()])
    assert not any(each in said for each in ["zebra", *(row["input"] for row in half("heldout"))])
    slice_row = next(line for line in report.markdown().split("\n") if "script" in line)
    assert slice_row.count("|") == (8 if count == 2 else 5)


def test_the_history_lists_each_look_and_spends_none(evalbank, ids):
    compare(gaining(ids, 0, 10, "a.csv"), gaining(ids, 0, 20))
    compare("b.csv")
    first, second = looks().looks
    assert (first.runs, first.scores, second.scores) == (["a.csv", "b.csv"], [0.25, 0.5], [0.5])
    for form in [], ["--markdown"], ["--json"]:
        assert "b.csv" in evalbank("looks", *form).text
    assert looks().count == 2


OLD_LOOK = '{"format": 1, "date": "2026-01-01", "look": "%016x", "questions": 40}\n'


@pytest.mark.parametrize("is_old", [False, True])
def test_a_wholly_new_half_starts_at_one(evalbank, ids, is_old):
    if is_old:
        write("bank/looks.jsonl", "".join(OLD_LOOK % n for n in range(3)))
    for right in () if is_old else range(3):
        compare(gaining(ids, 0, right))
    assert looks().count == 3
    write_rows("q.jsonl", unrelated(80) + unrelated(30, seed=1))
    assert evalbank("release", "--all").status == 0
    fresh = [row["id"] for row in half("heldout")]
    assert (len(fresh), {*fresh} & {*ids["heldout"]}) == (30, set())
    assert compare(run("c.csv", dict.fromkeys(fresh, 1))).looks.count == 1
    assert [each.still_held_out for each in looks().looks] == [0, 0, 0, 30]


def test_old_looks_still_count_while_any_of_their_questions_remains(ids):
    write("bank/looks.jsonl", "".join(OLD_LOOK % n for n in range(3)))
    assert compare(gaining(ids, 0, 1)).looks.count == 4
    write_rows("q.jsonl", unrelated(80) + unrelated(30, seed=1))
    release(*ids["heldout"][1:])
    looked = compare(run("c.csv", dict.fromkeys((row["id"] for row in half("heldout")), 1))).looks
    assert (looked.count, looked.unseen) == (5, len(half("heldout")) - 1)


def test_new_questions_under_old_ids_have_had_no_look():
    for seed in 0, 1:
        rows = [{"id": n, "question": q, "part": "test"} for n, q in enumerate(unrelated(9, seed))]
        build(write_rows("q.jsonl", rows), options=Options(split="part"))
        looked = compare(run("a.csv", [1] * 9)).looks
        assert (looked.count, looked.new) == (1, True)


def test_release_needs_ids_or_all(evalbank, ids):
    assert [evalbank("release", *words).status for words in ([], ["--all", ids["heldout"][0]])] == [
        2,
        2,
    ]
