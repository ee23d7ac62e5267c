"""The real promptfoo, Inspect, pre-commit and pip, on what evalbank builds and ships."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from banks import commit, git, half, write, write_rows
from clients import run, run_promptfoo
from heldout.evalbank import Options, build

TEXTS = [
    "What is {{ 2 + 3 }}?",
    "{{question}} and {{ env.HOME }}",
    "{% if x %} never closed",
    "A {# comment #} and a stray #}",
    "file://x",
    "file://ends\n",
    "package:fs:readFileSync",
    "latency",
    "python:1/0",
    "Ends with a newline\n",
    'Plain, "quoted", \\ 在哪里\u2028and {braced}',
]
CHOICES = ["a, b", "{{ 1 + 1 }}", "c"]
CHAT = [{"role": "system", "content": "Be {{ brief }}"}, {"role": "user", "content": "Hello"}]


def promptfoo(client, rows, prompt, status=0):
    """What the model received for each question, and whether echoing that passed."""
    build(write_rows("q.jsonl", rows), options=Options(exports=["promptfoo"]))
    tests = [f"file://bank/{name}.promptfoo.jsonl" for name in ("tuning", "heldout")]
    run_promptfoo(client, {"prompts": [prompt], "providers": ["echo"], "tests": tests}, status)
    results = json.loads(Path("out.json").read_bytes())["results"]["results"]
    assert len(results) == len(rows)
    results.sort(key=lambda result: int(result["testCase"]["metadata"]["id"]))
    return [result["response"]["output"] for result in results], [r["success"] for r in results]


def test_promptfoo_sends_each_question_unchanged_and_compares_answers_as_text(client):
    texts = [*TEXTS, "file://{{ env.HOME }}{"]
    rows = [
        {"id": n, "question": text, "answer": text, "note": text, "schema": {"$ref": "nowhere"}}
        for n, text in enumerate(texts)
    ]
    rows.append({"id": 98, "question": "Either", "answer": ["Neither", "Either"]})
    rows.append({"id": 99, "question": "Wrong", "answer": ["Right", "{{question}}"]})
    received, passed = promptfoo(client, rows, "{{question}}", status=100)
    assert received == [*texts, "Either", "Wrong"]
    assert passed == [True] * (len(texts) + 1) + [False]


def test_promptfoo_sends_each_question_unchanged_in_a_chat_prompt(client):
    rows = [{"id": n, "question": text} for n, text in enumerate(TEXTS)]
    received, _ = promptfoo(client, rows, '[{"role": "user", "content": "{{question}}"}]', 100)
    assert [json.loads(each)[0]["content"] for each in received] == TEXTS


def test_promptfoo_gets_choices_context_and_messages_whole(client):
    rows = [
        {"id": 0, "question": "Pick", "choices": CHOICES, "context": "{{ 1 }}"},
        {"id": 1, "question": CHAT},
        {"id": 2, "question": "Links", "choices": ["file://y", "z"]},
    ]
    received, _ = promptfoo(client, rows, "{{context}}|{{choices | dump}}|{{question}}", 100)
    (context, choices, _), (_, _, chat), (_, links, _) = (each.split("|") for each in received)
    assert (context, json.loads(choices), json.loads(chat)) == ("{{ 1 }}", CHOICES, CHAT)
    assert json.loads(json.loads(links)) == ["file://y", "z"]
    assert "q.jsonl:3" in build().warnings[0]


def test_promptfoo_runs_its_own_tests_as_before(client):
    rows = [
        {
            "vars": {"query": "Hello", "toLanguage": language},
            "assert": [{"type": "levenshtein", "value": "Hello fx", "threshold": 1}],
            "metadata": {"id": n},
        }
        for n, language in enumerate(["fr", "de"])
    ]
    outcome = promptfoo(client, rows, "{{query}} {{toLanguage}}", status=100)
    assert outcome == (["Hello fr", "Hello de"], [True, False])


INSPECT = """
import json
import re
import subprocess
from inspect_ai import Task, eval
from inspect_ai.dataset import json_dataset
from inspect_ai.log import resolve_sample_attachments
from inspect_ai.model import ModelOutput, ModelUsage, get_model

samples = [*json_dataset("bank/tuning.jsonl"), *json_dataset("bank/heldout.jsonl")]
# With its usage given, the mock model has no need to download a tokeniser.
reply = ModelOutput.from_content("mockllm", "ok").model_copy(update={"usage": ModelUsage()})
model = get_model("mockllm/model", custom_outputs=[reply] * len(samples))
(log,) = eval(Task(dataset=samples), model=model, display="none")
print(json.dumps({
    sample.id: {
        "sent": [
            {"role": message.role, "content": message.content}
            for event in sample.events if event.event == "model" for message in event.input
        ],
        "target": sample.target, "choices": sample.choices, "metadata": sample.metadata,
    }
    for sample in (resolve_sample_attachments(each, "full") for each in log.samples)
}))
"""


def test_inspect_loads_the_halves_as_they_are_and_sends_each_question_unchanged(client):
    rows = [{"question": text, "answer": text} for text in TEXTS]
    rows += [{"question": "Pick", "choices": CHOICES, "context": "Here"}, {"question": CHAT}]
    build(write_rows("q.jsonl", rows))
    samples = json.loads(run(client("python"), "-c", INSPECT))
    assert len(samples) == len(rows)
    for row in half("tuning") + half("heldout"):
        sent = CHAT if row["input"] == CHAT else [{"role": "user", "content": row["input"]}]
        expected = {key: row.get(key) for key in ("target", "choices", "metadata")}
        assert samples[row["id"]] == {"sent": sent, **expected}


def test_the_openai_evals_export_is_chat_rows():
    row = {"id": "a", "question": "Pick", "choices": ["x", "y"], "context": "Here", "answer": "B"}
    build(write_rows("q.jsonl", [row]), options=Options(exports=["openai-evals"]))
    message = {"role": "user", "content": "Here\n\nPick\n\nA. x\nB. y"}
    assert half("tuning.openai-evals") == [{"id": "a", "input": [message], "ideal": "B"}]


@pytest.fixture
def repository(root, tmp_path, monkeypatch):
    """The project as it stands, committed to a repository of its own."""
    listed = git("-C", root, "ls-files", "--cached", "--others", "--exclude-standard", "-z").stdout
    for name in listed.decode().split("\0")[:-1]:
        if (root / name).exists():
            write(tmp_path / "heldout" / name, (root / name).read_bytes())
    monkeypatch.chdir("heldout")
    git("init")
    commit()
    (tmp_path / "team").mkdir()
    monkeypatch.chdir(tmp_path / "team")
    return tmp_path / "heldout"


def test_the_pre_commit_hook_stops_a_stale_bank(client, repository, tmp_path):
    revision = git("-C", repository, "rev-parse", "HEAD").stdout.decode().strip()
    hook = {"repo": str(repository), "rev": revision, "hooks": [{"id": "evalbank-check"}]}
    write(".pre-commit-config.yaml", json.dumps({"repos": [hook]}))
    git("init")
    build(write_rows("q.csv", ["Why?", "When?"]))
    commit()
    write_rows("q.csv", ["Why?", "When?", "Where?"])
    git("add", "--all")
    home = {"PRE_COMMIT_HOME": str(tmp_path / "hooks")}
    assert "q.csv:4" in run(client("pre-commit"), "run", status=1, **home)
    build()
    git("add", "--all")
    run(client("pre-commit"), "run", **home)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_without_extras_it_works_and_is_light(repository, tmp_path, route):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    pip, evalbank = tmp_path / "env/bin/pip", tmp_path / "env/bin/evalbank"
    package = f"git+{repository.as_uri()}"
    if route == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (package,) = tmp_path.glob("*.whl")
    run(pip, "install", "--no-compile", package)
    installed = {each["name"].lower() for each in json.loads(run(pip, "list", "--format=json"))}
    assert not installed & {"torch", "scikit-learn", "sphinx", "pandas", "matplotlib"}
    (shipped,) = tmp_path.glob("env/lib/*/site-packages/heldout/data/bank")
    sources = [shipped / name for name in ("tickets.csv", "chat.jsonl", "faq.yaml")]
    run(evalbank, "build", *sources, "--stratify", "label")
    run(evalbank, "build", "--check")
    run(evalbank, "build", "--check", "--config", repository / "evalbank.toml")
    build(*sources, options=Options(stratify="label"), config="here/evalbank.toml")
    assert Path("bank/split.lock").read_bytes() == Path("here/bank/split.lock").read_bytes()

    if route == "wheel":  # the advice to install an extra works as it is printed
        write_table(pa.table({"text": ["Hello"]}), "a.parquet")
        refusal = subprocess.run([evalbank, "leaks", "a.parquet"], capture_output=True, text=True)
        subprocess.run(
            re.search(r'Install it with: (.*")', refusal.stdout)[1], shell=True, check=True
        )
        run(evalbank, "leaks", "a.parquet")
