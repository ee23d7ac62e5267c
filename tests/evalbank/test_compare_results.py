"""What `compare` reads, and the wrong verdicts that it must not give."""

import json
from pathlib import Path

import pytest

from banks import half, unrelated, write, write_rows
from heldout.evalbank import BadInput, build, compare
from results import gaining, run


def column(name, file, values):
    return write_rows(file, [{"id": n, name: value} for n, value in enumerate(values)])


@pytest.mark.parametrize(
    "name",
    [
        "latency_ms",
        "latencyMs",
        "Total cost",
        "WER",
        "error",
        "Toxicity",
        "first_pass_latency",
        "cross_entropy",
    ],
)
def test_a_cost_needs_a_direction_and_then_doubling_it_is_worse(evalbank, name):
    files = [column(name, f"{k}.csv", [k * (700 + n) for n in range(30)]) for k in (1, 2)]
    command = ["compare", *files, "--score", name, "--fail-on", "worse"]
    assert "Give --lower-is-better" in evalbank(*command).text
    status, text = evalbank(*command, "--lower-is-better")
    assert (status, f"{name.lower()}, and lower is better" in text) == (1, True)
    assert evalbank(*command, "--higher-is-better").status == 0


@pytest.mark.parametrize("name", ["token_f1", "error_free", "on_time_accuracy"])
def test_a_merit_needs_none(name):
    assert not compare(column(name, "a.csv", [1, 0])).lower_is_better


def test_lower_is_better_mirrors_every_conclusion(ids):
    a, b = gaining(ids, 4, 4, "a.csv"), gaining(ids, 30, 2)
    flipped = [
        write(
            f"not-{f}",
            Path(f).read_text().replace(",1", ",x").replace(",0", ",1").replace(",x", ",0"),
        )
        for f in (a, b)
    ]
    options = {"fail_on": "not-within", "margin": 0.05, "half": "both"}
    up, down = compare(a, b, **options), compare(*flipped, lower_is_better=True, **options)
    assert (up.overfitted, up.failed) == (down.overfitted, down.failed) == (True, ["heldout"])
    for one, other in zip(up.halves.values(), down.halves.values(), strict=True):
        assert (one.verdict, one.wins, one.losses) == (other.verdict, other.wins, other.losses)
        assert (one.worst_loss, one.low) == pytest.approx((other.worst_loss, -other.high))


@pytest.mark.parametrize(
    ("a", "b", "is_refused"),
    [
        (["80%", "75%"], [70, 65], True),
        ([0, 1, 1], [2, 4, 5], True),
        ([0, 1, 1], [1, 1, 5], True),
        ([70, 90, 100], [4, 5, 3], True),
        ([0.5, 0.9], [0.7, 1.2], False),
        ([1, 3], [4, 5], False),
        ([0, 0], [1, 1], False),
    ],
)
def test_runs_on_different_scales(evalbank, a, b, is_refused):
    files = run("a.csv", a), run("b.csv", b)
    assert ("different scales" in evalbank("compare", *files).text) == is_refused
    assert evalbank("compare", *files, "--same-scale").status == 0


@pytest.mark.parametrize(("sign", "is_lower"), [(-1, False), (1, True)])
def test_a_crash_never_gets_a_good_score(sign, is_lower):
    a = [sign * (2 + n / 10) for n in range(30)]
    b = run("b.csv", [score if n % 2 else "" for n, score in enumerate(a)])
    result = compare(run("a.csv", a), b, missing="fail", lower_is_better=is_lower).halves["all"]
    assert (result.verdict, result.wins) == ("worse", 0)


@pytest.mark.parametrize("nothing", ["0.0", "0", "N/A", "NaN", "<NA>", "False", "-", ""])
def test_what_is_no_error(nothing):
    path = write("a.csv", f"id,score,error\n1,1,{nothing}\n2,0,1.0\n")
    assert compare(path, missing="skip").halves["all"].n == 1


def test_another_column_of_errors_is_pointed_out():
    rows = [{"id": n, "score": n, "parse_error": n == 0} for n in range(2)]
    assert "'parse_error' is set on 1 rows" in compare(write_rows("a.jsonl", rows)).warnings[0]


def test_skipped_rows_are_not_called_repeats():
    assert (
        "averaged"
        not in compare(run("a.csv", [1] * 3), run("b.csv", [1] * 5), missing="skip").text()
    )


def test_a_gate_needs_the_half_covered(evalbank, ids):
    few = run("a.csv", dict.fromkeys(ids["tuning"][:5], 1))
    status, text = evalbank("compare", few, few, "--fail-on", "worse")
    assert (status, "35 of the tuning half's 40 questions" in text) == (2, True)
    status, text = evalbank("compare", few, few, "--fail-on=not-within", "0.9", "--allow-partial")
    assert (status, "catches accidents" in text, "rule" in text) == (0, True, False)


@pytest.mark.parametrize(
    "options",
    ["--fail-on not-within 2%", "--html no/such/x.html", "--by nothing", "--html q.jsonl"],
)
def test_a_refused_command_spends_no_look(evalbank, ids, options):
    path = run("a.csv", dict.fromkeys(ids["heldout"], 4))
    write("no", "a file")
    assert evalbank("compare", path, path, "--half", "heldout", *options.split()).status == 2
    assert not Path("bank/looks.jsonl").exists()


def test_a_small_steady_fall_is_shown_but_a_small_sample_promises_little():
    a = [0.6 + n / 200 for n in range(50)]
    files = run("a.csv", a), run("b.csv", [score - 0.002 for score in a])
    assert compare(*files).halves["all"].verdict == "worse"
    assert not compare(*files, fail_on="not-within", margin=0.02).ok


def test_ragas_results_are_paired_by_text_with_or_without_a_bank():
    questions = unrelated(20)
    rows = [{"user_input": q, "response": "7", "faithfulness": 0.5} for q in questions]
    a = write_rows("a.csv", rows)
    b = write_rows("b.csv", [row | {"faithfulness": 0.9} for row in rows[::-1]])
    assert compare(a, b).halves["all"].difference == pytest.approx(0.4)
    build(write_rows("q.jsonl", [each.upper() for each in questions]))
    report = compare(a, b)
    assert {name: each.n for name, each in report.halves.items()} == {"tuning": 10, "heldout": 10}
    assert {each.id for each in report.changed} == {row["id"] for row in half("tuning")}


def test_one_text_under_two_contexts_is_told_apart_or_refused():
    rows = [{"question": "Why?", "context": each} for each in unrelated(2)]
    build(seen=write_rows("q.jsonl", rows))
    assert (
        compare(write_rows("a.csv", [row | {"score": 1} for row in rows])).halves["tuning"].n == 2
    )
    with pytest.raises(BadInput, match="2 of the bank's questions have this text"):
        compare(write("a.csv", "question,score\nWhy?,1\n"))


def test_another_column_can_be_the_id():
    assert compare(write("a.csv", "Case,score\nx,1\nx,0\ny,1\n"), id="case").halves["all"].n == 2


@pytest.mark.parametrize("key", ["testCases", "test_results"])
def test_deepeval(key):
    def case(question, **metric):
        metrics = {
            "metricsData" if key == "testCases" else "metrics_data": [{"name": "Bias", **metric}]
        }
        return {"name": "test_case_0", "input": question, "success": "score" in metric, **metrics}

    path = write("a.json", json.dumps({key: [case("Who?", score=0.2), case("Why?", error="down")]}))
    assert compare(path, missing="skip").halves["all"].a == 1
    assert compare(path, missing="skip", score="bias", lower_is_better=True).halves["all"].a == 0.2


def samples(name, metric="acc", value=1, **fields):
    rows = [
        {
            "doc_id": n,
            "doc": {"id": None, "q": n},
            "filter": "none",
            "metrics": [metric],
            metric: value,
        }
        | fields
        for n in range(4)
    ]
    return write_rows(name, [{k: v for k, v in row.items() if v is not None} for row in rows])


def test_lm_eval_positions_pair_only_the_same_questions():
    a = samples("a.jsonl", doc_hash="a")
    assert compare(a, a).halves["all"].n == 4
    with pytest.raises(BadInput, match="doc_hash"):
        compare(a, samples("b.jsonl", doc_hash="b"))
    assert compare(a, samples("b.jsonl", doc_hash="b"), id="q").halves["all"].n == 4


def test_lm_evals_summary_can_say_that_a_metric_is_a_loss():
    path = samples("samples_a_task_2027-01-04T10-00-00.jsonl", "odd")
    write(
        "results_2027-01-04T10-00-00.json",
        json.dumps({"higher_is_better": {"a_task": {"odd": False}}}),
    )
    with pytest.raises(BadInput, match="--lower-is-better"):
        compare(path)


def test_a_likelier_text_has_the_lower_perplexity():
    files = samples("a.jsonl", "perplexity", -3.0), samples("b.jsonl", "perplexity", -2.0)
    assert compare(*files, lower_is_better=True).halves["all"].wins == 4


def test_an_older_lm_eval_file_is_read_unless_it_has_several_filters():
    path = samples("a.jsonl", filter=None, metrics=None)
    assert compare(path).score == "acc"
    with pytest.raises(BadInput, match="older lm-eval file"):
        compare(write(path, Path(path).read_text() * 2))


@pytest.mark.parametrize(
    "document",
    [
        {"testCases": [{}]},
        {"testRunData": 3},
        {"eval": 1, "status": "success", "samples": [[]]},
        {"doc_id": 0, "doc": 5},
    ],
)
def test_a_file_that_cannot_be_read_gets_a_cause(evalbank, document):
    status, text = evalbank("compare", write("a.json", json.dumps(document)))
    assert (status, "not laid out as expected" in text, "Error" in text) == (2, True, False)


def test_a_cost_in_percent_beside_one_in_shares():
    with pytest.raises(BadInput, match="different scales"):
        compare(run("a.csv", [25, 26]), run("b.csv", [0.5, 0.52]), lower_is_better=True)


def test_two_different_measures_are_not_compared():
    files = column("faithfulness", "a.csv", [0, 1]), column("context_recall", "b.csv", [1, 1])
    with pytest.raises(BadInput, match="'faithfulness' and 'context_recall'"):
        compare(*files)
    with pytest.raises(BadInput, match="'score' and 'correct'"):
        compare(write("a.csv", "id,correct,score\n0,1,0.2\n"), column("correct", "b.csv", [1]))


def test_skipping_most_rows_is_no_way_round_a_gate():
    files = run("a.csv", [1] * 50), run("b.csv", [1] * 5)
    with pytest.raises(BadInput, match="leaves 5 of 50"):
        compare(*files, fail_on="worse", missing="skip")
    assert compare(*files, fail_on="worse", missing="skip", allow_partial=True).ok


def test_inspects_positions_pair_a_question_in_two_prompts_but_not_two_questions():
    def log(name, text):
        sample = {"id": 1, "input": text, "target": "A", "scores": {"match": {"value": "C"}}}
        return write(name, json.dumps({"eval": {}, "status": "success", "samples": [sample]}))

    a = log("a.json", "Which fish is largest?")
    assert compare(a, log("b.json", "Think hard. Which fish is largest?")).ok
    with pytest.raises(BadInput, match="only a position"):
        compare(a, log("b.json", "Who wrote Emma?"))
