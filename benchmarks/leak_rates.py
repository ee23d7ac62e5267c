"""How often `leaks` and two published rules find a leak, or cry wolf. Prints a Markdown table.

Run `make clients` first, and set HELDOUT_PUBLIC_DATA.
"""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from leak_trials import BANKS, flagged, lines, shown

HERE = Path(__file__).resolve().parent
PEERS = [HERE.parent / ".clients/bin/python", HERE / "overlap_rules.py"]


def row_of(trial, folder):
    questions = {row["id"]: shown(row) for row in lines(folder / "bank/heldout.jsonl")}
    given = json.dumps({"questions": questions, "pages": trial.pages})
    said = subprocess.run(PEERS, input=given, capture_output=True, text=True, check=True).stdout
    *theirs, n = json.loads(said.splitlines()[-1])
    counts = [len(flagged(trial, folder)), *theirs]
    if trial.pages[0][0] is None:
        return [trial.name, f"{len(questions):,}", *(f"{count:,}" for count in counts), str(n)]
    total = len(trial.pages)
    return [trial.name, f"{total:,}", *(f"{count / total:.1%}" for count in counts), str(n)]


if __name__ == "__main__":
    print("| Trial | Questions | `leaks` | 13 words | Brown et al. | Their N |")
    print("|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        for bank in BANKS:
            folder = Path(scratch, bank.__name__)
            for trial in bank(Path(os.environ["HELDOUT_PUBLIC_DATA"]), folder):
                print("|", " | ".join(row_of(trial, folder)), "|", flush=True)
