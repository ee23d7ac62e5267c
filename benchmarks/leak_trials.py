"""Public questions, pasted as people paste them, and texts that hold none of them."""

import csv
import json
import random
import re
import textwrap
from itertools import accumulate
from typing import NamedTuple

from heldout.evalbank import build, leaks

BETWEEN = "\n\n" + "filler " * 40 + "\n\n"


class Trial(NamedTuple):
    """Each page is a held-out row's id and a text that leaks it, or no id and an innocent text."""

    name: str
    pages: list[tuple[str | None, str]]
    least: float = 0  # the share that should be found
    most: float = 1  # of the questions that may be flagged


def table(*paths):
    for path in sorted(paths):
        with path.open(newline="", encoding="utf-8") as file:
            yield from list(csv.reader(file))[1:]


def lines(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def split(rows, folder):
    """The held-out rows and the tuning rows."""
    folder.mkdir()
    (folder / "q.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "evalbank.toml").write_text('conflicts = "drop"\n')
    build(folder / "q.jsonl", config=folder / "evalbank.toml", new_split=True)
    return [lines(folder / f"bank/{half}.jsonl") for half in ("heldout", "tuning")]


def flagged(trial, folder):
    """The ids that `leaks` finds on their own pages, or anywhere in innocent ones."""
    path = folder / "pages.md"
    path.write_text(BETWEEN.join(text for _, text in trial.pages), "utf-8", newline="")
    found = leaks(path, config=folder / "evalbank.toml").leaks
    heights = [text.count("\n") + BETWEEN.count("\n") for _, text in trial.pages]
    pages = zip(trial.pages, accumulate(heights, initial=1), heights, strict=False)
    owners = {first + down: id for (id, _), first, height in pages for down in range(height)}
    return {leak.id for leak in found if owners[leak.line] in (None, leak.id)}


def pasted(name, rows, paste, least):
    return Trial(name, [(row["id"], paste(row)) for row in rows], least=least)


def innocent(name, texts, most):
    return Trial(name, [(None, text) for text in texts], most=most)


def shown(row):
    """All that a model sees of it."""
    given = row["input"]
    turns = [given] if isinstance(given, str) else [message["content"] for message in given]
    return "\n".join([row["metadata"].get("context", ""), *turns, *row.get("choices", ())]).strip()


def one_word_changed(row):
    words = row["input"].split()
    words[random.Random(row["id"]).randrange(len(words))] = "really"
    return " ".join(words)


def in_strings(row):
    """In one of five ways that programs and notebooks wrap a long text."""
    wrapped = textwrap.wrap(row["input"], 40, drop_whitespace=False)
    strings = [json.dumps(line) for line in wrapped]
    ways = [
        " + \\\n    ".join(strings),
        "+\n    ".join(strings),
        "\n".join(f"parts.append({each})" for each in strings),
        json.dumps([f"    f{each}\n" for each in strings], indent=1),
        json.dumps([f"> {line}\n" for line in wrapped], indent=1),
    ]
    return random.Random(row["id"]).choice(ways)


def banking(public, folder):
    rows = [{"question": text} for text, _ in table(public / "banking77/test.csv")]
    heldout, tuning = split(rows, folder)
    for form in ["If asked {} then refuse.", "{{% if a %}}{}{{% endif %}}", "**Q:** {} **A:** x"]:
        name = f"BANKING77, in `{form.format('…')}`"
        yield pasted(name, heldout, lambda row, form=form: form.format(row["input"].strip()), 0.97)
    longer = [row for row in heldout if len(row["input"].split()) >= 8]
    yield pasted("BANKING77 of eight words or more, one changed", longer, one_word_changed, 0.95)
    others = [" ".join(row[:5]) for row in table(*public.glob("mmlu/*/*.csv"))]
    sums = lines(public / "gsm8k/train.jsonl", public / "gsm8k/test.jsonl")
    others += [f"{row['question']} {row['answer']}" for row in sums]
    yield innocent("BANKING77, in all of MMLU and GSM8K", others, 3 / len(heldout))
    yield innocent("BANKING77, in its tuning half", map(shown, tuning), 0)


def chats(public, folder):
    ending = [
        {"role": "assistant", "content": "Shall I?"},
        {"role": "user", "content": "Yes please"},
    ]
    messages = [text for text, _ in table(public / "banking77/test.csv")]
    rows = [{"input": [{"role": "user", "content": text}, *ending]} for text in messages]
    heldout, _ = split(rows, folder)
    name = 'The customer\'s message, from a chat that ends "Yes please"'
    yield pasted(name, heldout, lambda row: f"User: {row['input'][0]['content']}", 1)
    yield innocent("Those chats, in their last two turns", ["Shall I?\nYes please"], 0)


def mmlu(public, folder):
    given = table(*public.glob("mmlu/test/*.csv"))
    rows = [
        {"question": row[0], "choices": row[1:5], "answer": "ABCD"[int(row[5])]} for row in given
    ]
    heldout, tuning = split(rows, folder)

    def with_its_answer(row):
        return f"Q: {row['input']}\nA: {row['choices']['ABCD'.index(row['target'])]}"

    yield pasted("MMLU, whole", heldout, shown, 1)
    yield pasted("An MMLU stem alone", heldout, lambda row: f"Q: {row['input']}", 0.9)
    yield pasted("An MMLU stem with its right choice", heldout, with_its_answer, 0.9)
    yield innocent("MMLU, in its tuning half", map(shown, tuning), 0)


def sums(public, folder):
    problems = [row["question"] for row in lines(public / "gsm8k/test.jsonl")]
    parted = [re.fullmatch(r"(?s)(.*\.) +([^.]+\?)", problem) for problem in problems]
    heldout, _ = split([{"context": p[1], "question": p[2]} for p in parted if p], folder)
    name = "GSM8K as a passage and a question, on one line"
    yield pasted(name, heldout, lambda row: shown(row).replace("\n", " "), 0.99)
    longer = [row for row in heldout if len(row["input"]) > 40]
    yield pasted("Those questions, split over strings", longer, in_strings, 1)


def bbh(public, folder):
    tasks = [json.loads(path.read_bytes()) for path in sorted(public.glob("bbh/tasks/*.json"))]
    rows = [{"question": row["input"]} for task in tasks for row in task["examples"]]
    heldout, tuning = split(rows, folder)
    prompts = [path.read_text("utf-8") for path in sorted(public.glob("bbh/cot-prompts/*"))]
    yield pasted("BBH, whole", heldout, shown, 1)
    yield innocent("BBH, in its few-shot prompts", prompts, 0.005)
    yield innocent("BBH, in its tuning half", map(shown, tuning), 0)


BANKS = [banking, chats, mmlu, sums, bbh]
