"""Two published rules, on lm-eval's own functions. Reads a trial as JSON, and prints two counts.

lm-eval flags a question that shares 13 words in a row with the text. Brown et al. (2020, appendix
C) choose N for each data set, as the 5th percentile of its questions' lengths, kept between 8 and
13, and flag a question that is shorter than N if all of it is there.
"""

import json
import sys

from lm_eval.decontamination.janitor import Janitor, word_ngrams

normalise = Janitor().normalize_string
trial = json.load(sys.stdin)
questions = {id: normalise(text) for id, text in trial["questions"].items()}
lengths = {id: len(text.split()) for id, text in questions.items()}


def flagged(words_needed):
    owners = {}
    for id, text in questions.items():
        for run in word_ngrams(text, words_needed[id]):
            owners.setdefault(run, set()).add(id)
    found = set()
    for wanted, page in trial["pages"]:
        for n in set(words_needed.values()) if wanted is None else [words_needed[wanted]]:
            for run in owners.keys() & word_ngrams(normalise(page), n):
                found |= owners[run] if wanted is None else owners[run] & {wanted}
    return len(found)


n = min(max(sorted(lengths.values())[len(lengths) // 20], 8), 13)
browns = {id: max(min(n, length), 1) for id, length in lengths.items()}
print(json.dumps([flagged(dict.fromkeys(questions, 13)), flagged(browns), n]))
