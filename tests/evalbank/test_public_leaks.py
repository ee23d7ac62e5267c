"""What ``leaks`` must find, and must not, in published data sets."""

import json

import pytest

from banks import half, write_rows
from heldout.evalbank import Options, build, leaks
from heldout.evalbank.text.normalising import normalise
from leak_trials import BANKS, flagged, lines, table


@pytest.mark.parametrize("bank", BANKS)
def test_pasted_questions_are_found_and_innocent_text_is_not(public, tmp_path, bank):
    folder = tmp_path / "trial"
    for trial in bank(public, folder):
        found, heldout = len(flagged(trial, folder)), len(half("heldout", folder / "bank"))
        assert trial.least * len(trial.pages) <= found <= trial.most * heldout + 1e-9, trial.name


def hold_out(rows):
    write_rows("q.jsonl", [row | {"part": "test"} for row in rows])
    build("q.jsonl", options=Options(split="part"))
    return {row["id"]: row for row in half("heldout")}


def test_mmlu_dev_rows_that_repeat_test_rows(public):
    tests = table(*public.glob("mmlu/test/*.csv"))
    bank = hold_out({"question": row[0], "choices": row[1:5]} for row in tests)
    dev = {normalise(row[:5]) for row in table(*public.glob("mmlu/dev/*.csv"))}
    repeats = {id for id, row in bank.items() if normalise([row["input"], *row["choices"]]) in dev}
    found = {leak.id for leak in leaks(public / "mmlu/dev").leaks}
    assert len(repeats) == 5
    assert repeats <= found
    assert len(found) < 0.01 * len(bank)


def test_banking77_test_rows_that_repeat_training_rows(public):
    bank = hold_out({"question": row[0]} for row in table(public / "banking77/test.csv"))
    train = {normalise(row[0]) for row in table(public / "banking77/train.csv")}
    repeats = {id for id, row in bank.items() if normalise(row["input"]) in train}
    found = {leak.id for leak in leaks(public / "banking77/train.csv").leaks}
    assert len(repeats) == 7
    assert repeats <= found


def test_bbh_templates_in_its_own_prompts_are_not_leaks(public):
    tasks = (json.loads(path.read_bytes())["examples"] for path in public.glob("bbh/tasks/*.json"))
    bank = hold_out({"question": row["input"]} for task in tasks for row in task)
    found = {leak.id for leak in leaks(public / "bbh/cot-prompts").leaks}
    assert len(found) <= 0.005 * len(bank)


def test_reworded_gsm8k_questions(public):
    tests = lines(public / "gsm8k/test.jsonl")
    hold_out({"id": line, "question": row["question"]} for line, row in enumerate(tests, 1))
    write_rows("train.jsonl", [row["question"] for row in lines(public / "gsm8k/train.jsonl")])
    report = leaks(public / "gsm8k/test_rephrased.jsonl", "train.jsonl", paraphrases=True)
    reworded = {
        leak.id for leak in report.leaks if leak.path != "train.jsonl" and leak.id == str(leak.line)
    }
    in_train = {leak.id for leak in report.leaks if leak.path == "train.jsonl"}
    assert len(reworded) >= 0.9 * len(tests)
    assert len(in_train) < 0.02 * len(tests)
