"""Times `leaks` beside lm-eval, then `compare` and `audit`. Prints Markdown tables.

Run `make clients` first, and set HELDOUT_PUBLIC_DATA. An argument sets the corpus's size in MB.
"""

import json
import os
import random
import shutil
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster

import question_sets
from heldout import evalbank
from stopwatch import EVALBANK, medians, run

HERE = Path(__file__).resolve().parent
LM_EVAL = [HERE.parent / ".clients/bin/python", HERE / "thirteen_grams.py", "bank/heldout.jsonl"]
PASS_THE_SAME = """
import json, sys
for case in map(json.loads, sys.stdin):
    print(json.dumps({"id": case["id"], "pass": case["answer"] == case["reference"]}))
"""


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def new_bank(rows, folder, *options):
    shutil.rmtree(folder / "bank", ignore_errors=True)
    (folder / "evalbank.toml").write_text('conflicts = "drop"\n')
    write_rows(folder / "q.jsonl", rows)
    run([EVALBANK, "build", "q.jsonl", "--new-split", *options], folder)


def write_corpus(path, lines, size):
    with path.open("wb") as file:
        block = "".join(lines).encode()
        while file.tell() < size:
            file.write(block[: size - file.tell()].decode(errors="ignore").encode() or b" ")


def leaks(folder, size, scheduler):
    public = list(question_sets.public())
    sums = [row for row in public if "####" in row["answer"]]
    banks = sums[-1319:], [row for row in public if "choices" in row][:14_000]
    # Library documentation, with sums of the same kind as the first bank's.
    texts = [row["question"] for row in question_sets.docstrings()]
    texts += [f"{row['question']} {row['answer']}" for row in sums[:-1319]]
    random.Random(0).shuffle(texts)
    plain = [" ".join(text.split()) for text in texts]
    write_corpus(folder / "plain.txt", (f"{text}\n" for text in plain), size)
    write_corpus(folder / "line.txt", (f"{text} " for text in plain), size)
    write_corpus(folder / "json.jsonl", (json.dumps({"text": t}) + "\n" for t in texts), size)
    write_corpus(folder / "tenth.txt", (f"{text}\n" for text in plain), size // 10)
    write_corpus(folder / "prompts.txt", (f"{text}\n\n" for text in plain), 100_000)

    print("| Questions | Program | Seconds | MB a second | Peak MB of a process |")
    print("|--:|---|--:|--:|--:|")
    search = [EVALBANK, "leaks"]
    programs = {
        "lm-eval, one core": [*LM_EVAL, "plain.txt"],
        "`leaks`, one core": ["taskset", "--cpu-list", "0", *search, "plain.txt"],
        "`leaks`": [*search, "plain.txt"],
        "`leaks --scheduler`, two workers": [*search, "--scheduler", scheduler, "plain.txt"],
        "`leaks`, as JSON Lines": [*search, "json.jsonl"],
        "`leaks`, as one line": [*search, "line.txt"],
        "`leaks`, a tenth of the text": [*search, "tenth.txt"],
        "`leaks --paraphrases`, 100 kB": [*search, "--paraphrases", "prompts.txt"],
    }
    for rows in banks:
        new_bank([row | {"part": "test"} for row in rows], folder, "--split", "part")
        for name, command in programs.items():
            seconds, memory = run(command, folder)
            rate = (folder / command[-1]).stat().st_size / 1e6 / seconds
            print(
                f"| {len(rows):,} | {name} | {seconds:.1f} | {rate:.3g} | {memory:.0f} |",
                flush=True,
            )


def others(folder):
    def both_ways(name, arguments, function):
        ((seconds, memory),) = medians([[EVALBANK, *arguments]], folder, times=3)
        function()
        start = time.perf_counter()
        function()
        print(f"| {name} | {seconds:.2f} | {time.perf_counter() - start:.2f} | {memory:.0f} |")

    print("\n| Job | Command, s | Python, s | Peak MB |\n|---|--:|--:|--:|")
    rng, config = random.Random(0), folder / "evalbank.toml"
    a, b, answers, prompt = (folder / n for n in ("a.csv", "b.csv", "answers.jsonl", "prompt.md"))
    for count in (1000, 100_000):
        new_bank((row | {"id": n} for n, row in enumerate(question_sets.invented(count))), folder)
        for path in (a, b):
            path.write_text(
                "id,score\n" + "".join(f"{n},{rng.randint(0, 1)}\n" for n in range(count))
            )
        both_ways(
            f"`compare`, {count:,} rows a run",
            ["compare", a, b],
            lambda: evalbank.compare(a, b, config=config),
        )
        both_ways(
            "The same with `--no-bank`",
            ["compare", a, b, "--no-bank"],
            lambda: evalbank.compare(a, b, config=None),
        )
        prompt.write_text("Answer the customer politely.\n" * 100)
        both_ways(
            f"`leaks`, one prompt and {count:,} questions",
            ["leaks", prompt],
            lambda: evalbank.leaks(prompt, config=config),
        )
    (folder / "grader.py").write_text(PASS_THE_SAME)
    sums = (row for row in question_sets.public() if "####" in row["answer"])
    write_rows(answers, islice(sums, 1000))
    both_ways(
        "`audit`, 1,000 answers and a trivial grader",
        ["audit", answers, "--grader", f"{sys.executable} grader.py"],
        lambda: evalbank.audit(answers, lambda case: case.answer == case.reference),
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        size = 10**6 * int(sys.argv[1] if sys.argv[1:] else 1000)
        environment = dict(os.environ)
        with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            os.environ.clear()  # Dask has set variables for its workers, which would slow the rest
            os.environ.update(environment)
            leaks(Path(scratch), size, cluster.scheduler_address)
        others(Path(scratch))
