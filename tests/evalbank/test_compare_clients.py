"""Results that the real promptfoo, Inspect and lm-eval have just written."""

import json
from pathlib import Path

import numpy as np
import pytest

from banks import half, unrelated, write, write_rows
from clients import run, run_promptfoo
from heldout.evalbank import BadInput, Options, audit, build, compare
from heldout.stats import judge_weight, judged_score
from simulated_runs import first_marks, judged


@pytest.fixture
def bank():
    """Twelve tuning questions, of which nine are their own answer."""
    rows = [{"question": q, "answer": q if n < 9 else "x"} for n, q in enumerate(unrelated(12))]
    build(seen=[write_rows("q.jsonl", rows)], options=Options(exports=["promptfoo"]))


def test_promptfoo(client, bank):
    write(
        "broken.js",
        "module.exports = class { id = () => 'broken'; callApi = async () => ({error: 'down'}) }",
    )
    config = {
        "prompts": ["Say {{question}}", "{{question}}"],
        "providers": ["echo", "file://broken.js"],
        "tests": "file://bank/tuning.promptfoo.jsonl",
        "evaluateOptions": {"repeat": 2},
    }
    run_promptfoo(client, config, status=100, outputs=["out.json", "out.jsonl", "out.csv"])
    for name in ("out.json", "out.jsonl", "out.csv"):
        result = compare(name, runs=[1, 2]).halves["tuning"]
        assert (result.n, result.rows, result.a, result.b) == (12, 24, 0, 0.75)
        with pytest.raises(BadInput, match=r"--runs 1,2.*4 is out\S* \[broken\]"):
            compare(name, fail_on="worse")
        with pytest.raises(BadInput, match="Did every one fail"):
            compare(name, runs=[1, 3])


INSPECT = """
from inspect_ai import Task, eval
from inspect_ai.dataset import json_dataset
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import exact
from inspect_ai.solver import solver

@solver
def echo(breaks):
    async def solve(state, generate):
        if breaks and state.target.text == "x":
            raise RuntimeError("down")
        state.output = ModelOutput.from_content("mockllm/model", state.input_text)
        return state
    return solve

for form in "json", "eval":
    for breaks in False, True:
        samples = json_dataset("bank/tuning.jsonl")
        task = Task(samples, solver=echo(breaks), scorer=exact(), epochs=2)
        eval(task, "mockllm/model", log_dir=f"{form}-{breaks}", log_format=form, display="none",
             fail_on_error=False)
"""


def test_inspect(client, bank):
    python = client("python")
    run(python, write("task.py", INSPECT), XDG_DATA_HOME=str(Path("home").resolve()))
    for form in ("json", "eval"):
        (whole,), (broken,) = (Path(f"{form}-{b}").glob(f"2*.{form}") for b in (False, True))
        result = compare(whole).halves["tuning"]
        assert (result.n, result.rows, result.a) == (12, 24, 0.75)
        with pytest.raises(BadInput, match="an error left no score for 3 ids"):
            compare(whole, broken)


REDUCED = """
from inspect_ai import Epochs, Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, accuracy, pass_at, scorer

@scorer(metrics=[accuracy()])
def luck():
    async def score(state, target):
        return Score(value="CIP"[(state.sample_id * state.epoch + state.sample_id // 3) % 3])
    return score

named = ["mean", "median", "mode", "max", "at_least_2", "pass_at_2", "pass_k_2"]
for folder, reducers in [("several", named), ("own", [pass_at(2, value=0.5)])]:
    task = Task([Sample(str(n)) for n in range(12)], scorer=luck(), epochs=Epochs(4, reducers))
    for form in "json", "eval":
        eval(task, "mockllm/model", log_dir=folder, log_format=form, display="none", solver=[])
"""


def test_inspects_reducers_give_its_own_scores(client):
    run(client("python"), write("task.py", REDUCED), XDG_DATA_HOME=str(Path("home").resolve()))
    for folder in "several", "own":
        logs = [next(Path(folder).glob(f"2*.{form}")) for form in ("json", "eval")]
        log = json.loads(logs[0].read_bytes())
        if folder == "several":  # these can be worked out from their names, too
            logs.append(write("bare.json", json.dumps(log | {"reductions": None})))
        for reported in log["results"]["scores"]:
            for path in logs:
                ours = compare(path, score=f"luck,{reported['reducer']}").halves["all"].a
                assert ours == pytest.approx(reported["metrics"]["accuracy"]["value"]), reported


JUDGE = """module.exports = class { id = () => 'judge'; callApi = async (prompt) =>
  /DOWN/.test(prompt) ? {error: 'API error: down'} : {output: '{"pass": true, "score": 1}'} }"""


def test_promptfoos_own_tests_and_an_outage_of_its_judge(client):
    rubric = {"type": "assert-set", "assert": [{"type": "llm-rubric", "value": "Fine"}]}
    config = {
        "prompts": ["{{topic}}", "Say {{topic}}"],
        "providers": ["echo"],
        "defaultTest": {
            "options": {"provider": f"file://{write('judge.js', JUDGE)}"},
            "assert": [rubric],
        },
        "tests": [
            {"vars": {"topic": topic}, "assert": [{"type": "starts-with", "value": start}]}
            for topic, start in [("=owls", "="), ("bees", "b"), ("ants", "Say"), ("DOWN", "D")]
        ],
    }
    run_promptfoo(client, config, status=100, outputs=["out.json", "out.csv"])
    for name in "out.json", "out.csv":
        with pytest.raises(BadInput, match="an error left no score for the id 'DOWN'"):
            compare(name)
        result = compare(name, missing="skip").halves["all"]
        assert (result.n, result.a, result.b) == pytest.approx((3, 2 / 3, 1 / 3))
    assert compare("out.json", "out.csv", runs=[1, 3], missing="skip").changed == []


def test_an_outage_of_the_judge_is_no_catch(client):
    write_rows(
        "good.jsonl",
        [
            {"question": "Open?", "answer": "It is not DOWN, and costs 40."},
            {"question": "When?", "answer": "At 9 each day."},
        ],
    )
    audit("good.jsonl", write_cases="cases.jsonl")
    judging = {
        "options": {"provider": f"file://{write('judge.js', JUDGE)}"},
        "assert": [{"type": "llm-rubric", "value": "Fine"}],
    }
    config = {
        "prompts": ["{{question}}"],
        "providers": ["echo"],
        "tests": "file://cases.jsonl",
        "defaultTest": judging,
    }
    run_promptfoo(client, config, status=100)
    report = audit("good.jsonl", results="out.json")
    assert ("errors" in report.findings, sum(each.caught for each in report.kinds.values())) == (
        True,
        0,
    )


def test_lm_eval(client):
    # Its dummy model always says "lol".
    rows = [
        {"question": q, "answer": "lol" if n < 9 else "LOL"} for n, q in enumerate(unrelated(12))
    ]
    build(seen=[write_rows("q.jsonl", rows)])
    first = {"function": "take_first"}
    task = {
        "task": "bank",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": "bank/tuning.jsonl"}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "input",
        "doc_to_target": "target",
        "metric_list": [{"metric": "exact_match"}],
        "filter_list": [
            {"name": "plain", "filter": [first]},
            {"name": "upper", "filter": [{"function": "uppercase"}, first]},
        ],
    }
    write("tasks/bank.yaml", json.dumps(task))
    run(
        *(client("lm-eval"), "--model", "dummy", "--tasks", "bank", "--include_path", "tasks"),
        *("--log_samples", "--output_path", "out"),
        HF_HOME=str(Path("home").resolve()),
        HF_HUB_OFFLINE="1",
    )
    (samples,), (summary,) = (Path("out").rglob(f"{name}_*") for name in ("samples", "results"))
    for name, expected in [("exact_match,plain", 0.75), ("exact_match,upper", 0.25)]:
        report = compare(samples, score=name)
        assert (report.halves["tuning"].rows, report.halves["tuning"].a) == (
            len(half("tuning")),
            expected,
        )
        assert json.loads(summary.read_bytes())["results"]["bank"][name] == expected
    with pytest.raises(BadInput, match="several scores"):
        compare(samples)
    with pytest.raises(BadInput, match="--log_samples"):
        compare(summary)


def test_an_audit_through_promptfoo_matches_the_same_grader_in_python(client):
    answers = ["It is {{ 2 + 3 }}, so you do not pay 40 now.", "file://x holds 7 of them", "Yes\n"]
    write_rows(
        "good.jsonl",
        [{"question": q, "answer": a} for q, a in zip(unrelated(3), answers, strict=True)],
    )
    audit("good.jsonl", write_cases="cases.jsonl")
    rule = "output.trim().length >= String(context.vars.reference).trim().length"
    config = {
        "prompts": ["An output long enough to pass, were it ever asked for: {{question}}"],
        "providers": ["echo"],
        "tests": "file://cases.jsonl",
        "defaultTest": {"assert": [{"type": "javascript", "value": rule}]},
    }
    run_promptfoo(client, config, status=100)
    expected = audit(
        "good.jsonl", lambda case: len(case.answer.strip()) >= len(case.reference.strip())
    )
    assert audit("good.jsonl", results="out.json") == expected


PPI = """
import json, sys, numpy, ppi_py
*given, weight = json.loads(sys.argv[1])
given = [numpy.array(each, float) for each in given]
value = ppi_py.ppi_mean_pointestimate(*given, lam=weight)
print(numpy.ravel([value, *ppi_py.ppi_mean_ci(*given, alpha=0.05)]).tolist())
"""


def test_the_correction_of_a_judge_is_ppi_pythons(client):
    rng = np.random.default_rng(0)
    right = rng.random(5000) < 0.7
    scores, marks = judged(rng, right, 0.3, 0.05), first_marks(right, 500)
    # It averages the judge over the unmarked answers alone, so its weight is less by their share.
    given = [
        right[:500].tolist(),
        scores[:500].tolist(),
        scores[500:].tolist(),
        0.9 * judge_weight(scores, marks),
    ]
    value, *interval = json.loads(run(client("python"), "-c", PPI, json.dumps(given)))
    ours = judged_score(scores, marks)
    assert ours.value == pytest.approx(value)
    assert [ours.low, ours.high] == pytest.approx(interval, abs=0.002)
