import json
from pathlib import Path

import pytest

from banks import commit, git, half, unrelated, write, write_rows
from heldout.evalbank import BadInput, Options, build, check, compare
from results import gaining, run, runs


def test_eight_wins_and_one_loss_in_a_hundred(evalbank):
    status, text = evalbank("compare", *runs(69, 1, 8, 22), "--json")
    result = json.loads(text)["halves"]["all"]
    assert status == 0
    assert (result["n"], result["a"], result["b"], result["verdict"]) == (100, 0.7, 0.77, "better")
    assert (result["difference"], result["p"]) == pytest.approx((0.07, 0.039), abs=1e-4)
    assert "B is better than A, by 7.0 points" in evalbank("compare", "a.csv", "b.csv").text
    assert compare("b.csv", "a.csv").halves["all"].verdict == "worse"


def test_five_wins_and_no_losses_cannot_tell():
    result = compare(*runs(20, 0, 5)).halves["all"]
    assert (result.verdict, result.p) == ("cannot tell", pytest.approx(0.0625))
    assert result.needed > 25


def test_identical_runs_still_have_an_interval():
    result = compare(*runs(20)).halves["all"]
    assert result.low < -0.1 < 0.1 < result.high


def test_one_run_gets_a_wilson_interval(evalbank):
    assert "85.4% to 91.3%" in evalbank("compare", run("a.csv", [1] * 399 + [0] * 51)).text


def test_two_models_on_gsm8k(public):
    lines = (public / "gsm8k/example_model_solutions.jsonl").read_bytes().splitlines()
    a, b = (
        run(f"{model}.jsonl", [json.loads(line)[model]["is_correct"] for line in lines])
        for model in ("175b_finetuning", "6b_verification")
    )
    result = compare(a, b).halves["all"]
    assert (result.n, result.losses, result.wins) == (1319, 152, 209)
    assert (result.a, result.b) == pytest.approx((458 / 1319, 515 / 1319))
    assert (round(result.difference, 4), round(result.p, 5)) == (0.0432, 0.00315)


def test_repeats_are_averaged_and_are_not_more_questions():
    rows = "".join(f"{id},{score}\n" for id in range(10) for score in (1, 0, 1, 1))
    result = compare(run("a.csv", [0] * 10), write("b.csv", "id,score\n" + rows)).halves["all"]
    assert (result.n, result.rows, result.b) == (10, 40, 0.75)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", "Results\n\n ID ;Score\nx;1\n\ny;0,5\nz;0\n", "utf-16"),
        ("a.tsv", "id\tresult\nx\tPASS\ny\t50%\nz\tfail\n", "utf-8-sig"),
        (
            "a.json",
            '[{"id":"x","score":true},{"id":"y","score":0.50},{"ID":"z","score":0}]',
            "utf-8",
        ),
        ("a.yaml", "- {id: x, score: yes}\n- {id: y, score: .5}\n- {id: z, score: no}", "utf-8"),
    ],
)
def test_a_table_as_people_save_it(name, content, encoding):
    report = compare(run("clean.csv", {"x": 1, "y": 0.5, "z": 0}), write(name, content, encoding))
    assert (report.halves["all"].n, report.changed) == (3, [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.csv", "id,score\n0,1\n1,1\n", "b.csv lacks the id '2'"),
        ("b.csv", "id,score\n0,1\n1,\n2,1\n", "b.csv:3: an error left no score for the id '1'"),
        ("b.csv", "id,score\n0,1\n1,nan\n2,1\n", "no score for the id '1'"),
        ("b.csv", "id,score\n0,good\n", "b.csv:2: 'good' is not a score"),
        ("b.csv", "id;score\n0;1,000\n", "'1,000' is not a score"),
        ("b.csv", "id,score\n0,1e999\n", "too large"),
        ("b.csv", "id,score\n,1\n", "no id"),
        ("b.csv", "id,score\n0,1\nTotal,1\n", "looks like a total"),
        ("b.csv", "id,score,error\n0,1,\n1,0,timeout\n2,1,", "no score for the id '1'"),
        ("b.csv", "id,score,model\n0,1,x\n1,1,x\n0,0,y\n", "b.csv x lacks"),
        ("b.csv", "name,score\n0,1\n", "no id column"),
        ("b.csv", "id,x,y\n0,1,1\n", "--score: x | y"),
        ("b.csv", "id,score\n", "no results"),
        ("b.json", '{"results": {"results": [{}]}}', "a result has no field 'testCase'"),
        ("b.json", '{"eval": {}, "status": "cancelled"}', "'cancelled'"),
        ("b.eval", "text", "not a whole Inspect log"),
    ],
)
def test_bad_results_are_refused(evalbank, name, content, message):
    status, text = evalbank("compare", run("a.csv", [1, 1, 1]), write(name, content))
    assert status == 2
    assert message in text


def test_missing_rows_can_be_skipped_or_failed_but_never_in_silence():
    a, b = run("a.csv", [1, 1, 1, 1]), run("b.csv", [1, 1, ""])
    skipped, failed = (compare(a, b, missing=choice) for choice in ("skip", "fail"))
    assert (skipped.halves["all"].n, skipped.halves["all"].b, len(skipped.warnings)) == (2, 1, 2)
    assert (failed.halves["all"].n, failed.halves["all"].b, len(failed.warnings)) == (4, 0.5, 2)


@pytest.mark.parametrize(
    ("counts", "rule", "status"),
    [
        ((80, 20, 0), "worse", 1),
        ((96, 4, 0), "worse", 0),
        ((96, 4, 0), "not-within 0.05", 1),
        ((100, 0, 0), "not-within 5%", 0),
        ((100, 0, 0), "not-within 5", 2),
        ((100, 0, 0), "not-within", 2),
        ((100, 0, 0), "better", 2),
    ],
)
def test_gates(evalbank, counts, rule, status):
    assert evalbank("compare", "--fail-on", *rule.split(), "--", *runs(*counts)).status == status
    assert evalbank("compare", *runs(*counts), "--fail-on", *rule.split()).status == status


def test_overfitted_needs_the_gains_to_differ_and_not_just_the_verdicts(ids):
    a = gaining(ids, 0, 0, "a.csv")
    mild = compare(a, gaining(ids, 7, 4))
    assert [each.verdict for each in mild.halves.values()] == ["better", "cannot tell"]
    assert not mild.overfitted
    assert compare(a, gaining(ids, 25, 2)).overfitted


@pytest.mark.parametrize("form", [[], ["--json"], ["--markdown"]])
def test_only_tuning_questions_are_listed(evalbank, ids, form):
    text = evalbank("compare", gaining(ids, 0, 0, "a.csv"), gaining(ids, 2, 2), *form).text
    assert all(id in text for id in ids["tuning"][:2])
    assert not any(row["id"] in text or row["input"][:12] in text for row in half("heldout"))


def test_a_gate_spends_no_look_unless_asked(ids):
    a, b = gaining(ids, 20, 20, "a.csv"), gaining(ids, 20, 0)
    report = compare(a, b, fail_on="worse")
    assert (report.ok, list(report.halves)) == (True, ["tuning"])
    assert not Path("bank/looks.jsonl").exists()
    assert compare(a, b, fail_on="worse", half="heldout").failed == ["heldout"]


def test_distinct_looks_are_counted_and_merge_by_union(evalbank, ids, monkeypatch):
    a, b = gaining(ids, 0, 0, "a.csv"), gaining(ids, 0, 1)
    assert [compare(*each).looks.count for each in [(a, b), (b, a), (a,)]] == [1, 1, 2]
    git("init", "--initial-branch=main")
    commit()
    for branch, right in [("one", 2), ("two", 3)]:
        git("switch", "--create", branch, "main")
        compare(a, gaining(ids, 0, right, f"{branch}.csv"))
        commit()
    git("merge", "one")
    assert compare(a, b).looks.count == 4
    assert check().ok
    monkeypatch.setenv("CI", "true")
    assert "will be lost unless" in evalbank("compare", b).text


def test_a_run_of_the_tuning_half_alone_is_normal(ids):
    b = run("b.csv", dict.fromkeys(ids["tuning"], 1))
    report = compare(b, b)
    assert (list(report.halves), report.warnings, report.looks) == (["tuning"], [], None)
    assert "left out" in compare(gaining(ids, 0, 0, "a.csv"), b).warnings[0]


def test_ids_that_the_bank_does_not_know_are_refused(ids):
    with pytest.raises(BadInput, match="--no-bank"):
        compare(*runs(5))
    assert compare(*runs(5), config=None).halves["all"].n == 5


@pytest.mark.parametrize("column", ["topic", "answer"])
def test_wins_in_one_group_count_for_less(column):
    rows = [{"id": n, "question": q, column: max(n, 9)} for n, q in enumerate(unrelated(40))]
    build(seen=[write_rows("q.jsonl", rows)], options=Options(group=column))
    files = runs(0, 0, 10, 30)
    result = compare(*files).halves["tuning"]
    assert (result.families, result.verdict) == (31, "cannot tell")
    assert compare(*files, config=None).halves["all"].verdict == "better"


def test_markdown_keeps_a_question_as_text(evalbank):
    question = "``@all <img src=x>\n| [a](b)"
    build(seen=[write_rows("q.jsonl", [{"id": 0, "question": question}])])
    text = evalbank("compare", *runs(0, 1), "--markdown").text
    assert '``` 0 "``@all <img src=x> | [a](b)" ```' in text


def test_the_bank_is_found_from_a_folder_inside_the_project(evalbank, ids, monkeypatch):
    a, b = gaining(ids, 0, 0, "a.csv"), gaining(ids, 2, 2)
    monkeypatch.chdir("bank")
    assert list(compare(f"../{a}", f"../{b}").halves) == ["tuning", "heldout"]
    assert evalbank("compare", f"../{a}", "--config", "evalbank.toml").status == 2


@pytest.mark.parametrize("choice", [{"missing": "error"}, {"fail_on": ""}, {"half": "held-out"}])
def test_a_mistyped_choice_is_refused(choice):
    with pytest.raises(BadInput, match="is not one of"):
        compare(*runs(5), **choice)


def test_a_rubric_with_no_low_score_yet_still_allows_for_one():
    a = run("a.csv", [5] * 19 + [4])
    assert not compare(a, a, fail_on="not-within", margin=0.2).ok


def test_rounding_is_no_change():
    assert not compare(run("a.csv", [0.2]), write("b.csv", "id,score\n0,.1\n0,.2\n0,.3")).changed
