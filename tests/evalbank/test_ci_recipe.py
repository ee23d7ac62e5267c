"""The manual's workflow, step by step, with the real promptfoo and a stand-in model."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from banks import commit, git, half, unrelated, write, write_rows
from clients import offline_promptfoo
from heldout.evalbank import Options, build, looks

# It says yes to everything, unless its prompt tells it to be careful.
MODEL = """module.exports = class { id = () => 'stand-in'; callApi = async (prompt) =>
  ({output: /careful/.test(prompt) && /shut/.test(prompt) ? 'no' : 'yes'}) }"""


def add_questions(count):
    answers = [("shut", "no"), ("open", "yes")] * count
    rows = [
        {"question": f"{q} {word}", "answer": a}
        for q, (word, a) in zip(unrelated(count), answers, strict=False)
    ]
    build(write_rows("q.jsonl", rows), options=Options(exports=["promptfoo"], stratify="target"))


@pytest.fixture
def workflow(root, client, tmp_path_factory):
    """Runs the steps for an event, and gives the name of the one that failed."""
    manual = root / "book/reference"
    config = re.search(
        r"```yaml\n(.*?)```", (manual / "evalbank-ci.md").read_text("utf-8"), re.DOTALL
    )[1]
    write("promptfooconfig.yaml", config.replace("echo", f"file://{write('model.js', MODEL)}"))
    recipe = yaml.safe_load((manual / "prompt-eval.yml").read_bytes())
    programs = [Path(sys.executable).parent, Path(client("promptfoo")).parent, os.environ["PATH"]]
    variables = os.environ | recipe["env"] | offline_promptfoo(tmp_path_factory.mktemp("promptfoo"))
    variables |= {
        "BASE": "main",
        "GITHUB_STEP_SUMMARY": "summary.md",
        "PATH": os.pathsep.join(map(str, programs)),
    }

    def run(event):
        printed = ""
        for step in recipe["jobs"]["gate"]["steps"]:
            if step.get("name", "Install") != "Install" and event in step.get("if", event):
                done = subprocess.run(
                    ["bash", "-ec", step["run"]], env=variables, capture_output=True, text=True
                )
                printed += done.stdout + done.stderr
                assert not any(row["input"] in printed for row in half("heldout"))
                if done.returncode:
                    assert done.returncode == 1, printed
                    return step["name"]
        return None

    return run


def test_the_recipe_stops_each_kind_of_accident_and_looks_once(workflow):
    git("init", "--initial-branch=main")
    write("prompts/main.txt", "Be careful. {{question}}")
    add_questions(40)
    commit()
    git("switch", "--create", "change")

    write_rows("q.jsonl", [{"question": "New?", "answer": "yes"}])
    assert workflow("pull_request") == "Check the bank"
    add_questions(48)
    write(
        "prompts/main.txt", f"Be careful, as with {half('heldout')[0]['input']}. {{{{question}}}}"
    )
    assert workflow("pull_request") == "Look for leaks"
    write("prompts/main.txt", "Be quick. {{question}}")
    assert workflow("pull_request") == "Gate"
    assert Path("summary.md").read_text().startswith("On the tuning half, the new run (B) is worse")
    assert not looks().looks

    write("prompts/main.txt", "Be careful and quick. {{question}}")
    assert workflow("workflow_dispatch") is None
    assert [(look.scores, look.questions) for look in looks().looks] == [
        ([1, 1], len(half("heldout")))
    ]
    assert "held-out half" in Path("report.html").read_text("utf-8")
