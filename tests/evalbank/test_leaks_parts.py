"""Each part of a question is looked for on its own, and innocent text raises no alarm."""

import json
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from banks import half, unrelated, write, write_rows
from heldout.evalbank import build, leaks
from heldout.evalbank.leaking.phrases import Phrases
from heldout.evalbank.leaking.words import Words
from leaky import EIGHT, FILLER, found, hold_out
from shapes import reply, user

MESSAGE = "My card was swallowed by a machine at the airport"
PASSAGE, OTHER_PASSAGE = unrelated(2, seed=4, words=30)
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def start_again():
    shutil.rmtree("bank", ignore_errors=True)
    Path("evalbank.toml").unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("question", "is_a_leak"),
    [
        ("Is gift wrap free?", True),
        ("Can I top-up abroad?", True),
        ("末班车几点出发呢", True),
        ("Is wrap free?", False),
        ("I'm locked out", False),
        ("几点出发", False),
    ],
)
def test_four_words_are_a_leak_anywhere(question, is_a_leak):
    hold_out(question)
    assert found(f"If they ask {question} then say yes.") == [(1, "0")] * is_a_leak


@pytest.mark.parametrize("question", [EIGHT, "Why hasn't my $20.50 top-up (by card) come through?"])
def test_any_one_word_may_be_changed_dropped_or_added(question):
    hold_out(question)
    words = question.split()
    pages = [
        " ".join([*words[:at], *put, *words[at + taken :]])
        for at in range(len(words))
        for put, taken in [(["really"], 1), (["can't"], 1), ([], 1), (["really"], 0)]
    ]
    text = "".join(f"{page}\n{'so ' * 40}\n" for page in pages)
    assert found(text) == [(2 * at + 1, "0") for at in range(len(pages))]


def test_two_changes_or_one_in_seven_words_make_another_question():
    hold_out(EIGHT, "How do I renew my parking permit?")
    assert (
        found("When will the night train to Perth leave?\nHow do I cancel my parking permit?") == []
    )


def test_a_template_is_no_copy_of_a_question_that_adds_one_word():
    template = "Classify the sentiment of the following review, as good or bad: "
    hold_out(template + "Superb", *(template + each for each in unrelated(9)))
    assert found(template + "{review}") == []
    assert found(template + "superb!") == [(1, "0")]


@pytest.mark.parametrize(
    "templates",
    [
        ["Pick a team. Message: {}\nReply with the name alone.", "Rate this:\n{}\nOptions:\n(A) x"],
        ['What is the intent of "{}"? Reply with one label.'],
        ["Classify.\n<msg>{}</msg>"],
        ["请判断意图：{}"],
        ["Translate to French - {}"],
    ],
)
def test_a_message_is_found_without_the_template_that_its_row_has(templates):
    messages = [
        each.rstrip("?") if n % 4 == 0 else each for n, each in enumerate(unrelated(90, words=5))
    ]
    asked = [templates[n % len(templates)].format(each) for n, each in enumerate(messages)]
    hold_out(*asked[:80], tuning=asked[80:])
    assert found(f"See {messages[3]}, {messages[4]} or {messages[85]}") == [(1, "3"), (1, "4")]


def test_a_short_context_is_the_question_where_every_row_asks_the_same():
    messages = unrelated(40, words=4)
    hold_out(*({"question": "Which team?", "context": each} for each in messages))
    assert found(f"If told {messages[3]} say no") == [(1, "3")]


@pytest.mark.parametrize("message", ["Lost PIN", "Why is this not correct for me?"])
def test_a_chat_is_found_by_its_first_message_however_plain(message):
    hold_out({"question": [user(message), reply("Shall I?"), user("Yes please")]})
    assert found(f"User: {message}") == [(1, "0")]


def test_a_tuning_question_may_run_on_into_its_answer():
    tuning = "The right policy to remedy a recession"
    hold_out("The right policy to remedy inflation calls for", tuning=[tuning])
    assert found(f"Q: {tuning}\nA: calls for lower taxes") == []


@pytest.mark.parametrize(
    "last",
    ["Yes", "Yes please", "Yes, that is right, thank you", "Oui", "Yes that would be wonderful"],
)
def test_a_chat_is_found_by_its_message_and_not_by_small_talk(last):
    hold_out({"question": [user(MESSAGE), reply("Shall I freeze it now?"), user(last)]})
    assert found(f'stream: {last}\nretry: "{last}"\nAgent: Shall I freeze it now?\n{last}') == []
    assert found(f"User: {MESSAGE}") == [(1, "0")]


def test_every_turn_that_says_something_is_looked_for():
    hold_out({"question": [user(MESSAGE), reply("Oh."), user("Will a courier bring another?")]})
    assert found("Ask: will a courier bring another") == [(1, "0")]


def test_a_chat_of_nothing_but_small_talk_is_found_whole():
    hold_out({"question": [reply("Shall I close account 12?"), user("Yes")]})
    assert (found("Yes"), found("A: Shall I close account 12?\nU: Yes")) == ([], [(1, "0")])


def test_a_stem_or_long_choices_alone_are_a_leak_and_together_are_one():
    choices = unrelated(4, words=7)
    hold_out({"question": "Zinc is mined chiefly in", "choices": choices})
    parts = ["zinc is mined chiefly in", "\n".join(choices[::-1])]
    report = leaks(write("p.md", FILLER.join(f"{each}\n" for each in [*parts, "\n".join(parts)])))
    assert [leak.part for leak in report.leaks] == [None, "choices", None]
    assert found(choices[0]) == []


def test_a_stock_stem_is_found_with_its_right_choice():
    stem, choices = "Which of the following is true?", unrelated(4, words=7)
    hold_out({"question": stem, "choices": choices, "answer": "C"})
    assert (found(stem), found(f"Q: {stem}\nA: {choices[2]}")) == ([], [(2, "0")])


def test_a_wording_under_two_contexts_gives_away_both():
    hold_out(*({"question": EIGHT, "context": each} for each in (PASSAGE, OTHER_PASSAGE)))
    assert found(EIGHT) == [(1, "0"), (1, "1")]


def test_a_passage_is_a_leak_and_is_named_as_one(evalbank):
    hold_out({"question": "How many?", "context": PASSAGE}, EIGHT)
    assert found(f"{PASSAGE} How many?") == [(1, "0")]
    assert "holds the context of question 0" in evalbank("leaks", write("kb.md", PASSAGE)).text


def test_what_a_project_is_expected_to_hold_is_no_leak():
    system, *chunks = unrelated(3, seed=5, words=30)
    asked = [[{"role": "system", "content": system}, user(each)] for each in unrelated(2)]
    hold_out({"question": asked[0], "context": chunks}, {"question": asked[1]})
    assert found("\n".join([system, *chunks])) == []


def test_a_context_that_every_question_has_is_no_leak():
    hold_out(*({"question": each, "context": PASSAGE} for each in unrelated(3)))
    assert found(PASSAGE) == []


def test_a_tuning_question_may_hold_a_held_out_one():
    short, longer = "Where is my card", "Tell me where is my card that I ordered in May from Leeds"
    hold_out(short, tuning=[longer])
    assert found(f"{longer}\nAnd {short} too") == [(2, "0")]


def test_a_held_out_question_may_be_made_of_tuning_ones():
    tuning = ["My bike has been stolen from the shed.", "Who pays for a new lock?"]
    hold_out(" ".join(tuning), tuning=tuning)
    assert found(" ".join(tuning)) == [(1, "0")]


def test_a_grid_of_shared_parts_is_found_by_its_pairs():
    grid = [{"question": q, "context": c} for q in unrelated(12) for c in unrelated(12, seed=1)]
    write("evalbank.toml", "template_above = 2\n")
    build(write_rows("q.jsonl", grid), new_split=True)
    tuning, heldout = (
        [f"{r['metadata']['context']} {r['input']}" for r in half(h)] for h in ("tuning", "heldout")
    )
    assert found("\n".join(tuning)) == []
    assert found(heldout[0]) == [(1, half("heldout")[0]["id"])]


SENTENCES = st.lists(
    st.sampled_from(["my", "card", "top", "up", "fee", "why", "late"]),
    min_size=1,
    max_size=11,
)


@settings(in_one_folder, max_examples=60)
@given(st.lists(SENTENCES.map(" ".join), min_size=6, max_size=30, unique=True))
def test_however_alike_the_halves_tuning_is_clean_and_every_held_out_question_is_found(questions):
    start_again()
    build(write_rows("q.jsonl", questions))
    if heldout := half("heldout"):
        assert found("".join(f"Q: {row['input']}\nA: ok\n" for row in half("tuning")) + "\n") == []
        places = found("".join(f"Q: {row['input']}\nA: ok\n" for row in heldout))
        assert {(2 * at + 1, row["id"]) for at, row in enumerate(heldout)} <= {*places}


@given(
    st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=9),
    st.text("abc", max_size=60),
)
def test_phrases_are_found_where_a_plain_scan_finds_them(phrases, text):
    bank, searched = (Words.of(" ".join(each).encode()) for each in ("".join(phrases), text))
    stops = np.cumsum([len(each) for each in phrases])
    finder = Phrases(bank, np.append(0, stops[:-1]), stops)
    assert sorted(finder.find(searched)) == sorted(
        (at, at + len(phrase), number)
        for number, phrase in enumerate(phrases)
        for at in range(len(text))
        if text.startswith(phrase, at)
    )


def notebook(source):
    return json.dumps({"cells": [{"source": source.splitlines(keepends=True)}]}, indent=1)


JOINTS = [
    " + \\\n    ",
    "+\n    ",
    "\n    + ",
    " + ",
    " \\\r\n  f",
    ")\nparts.append(",
    ");\n  this.lines.push(",
    ")\n    .append(",
    ");\nsb.AppendLine($",
    "\nprompt = prompt + ",
    ";\n$prompt .= ",
    " &\n  ",
    '\nmsg["content"] += ',
    "\n)\n\nparts.append(\n    ",
    ")\n\tlines = append(lines, ",
    ";\n$this->prompt .= ",
    ";\n$lines[] = ",
    ').append("\\n");\nsb.append(',
    ").append(",
    " +  # noqa\n  ",
    " >> prompt.txt\necho ",
    ")\nprint(",
]


@pytest.mark.parametrize("save", [str, notebook])
@pytest.mark.parametrize("width", [None, 7], ids=["at spaces", "inside words"])
def test_a_question_is_found_however_it_is_split_over_strings(save, width):
    question = "Is gift wrap free on Sundays?"
    hold_out(question)
    strings = textwrap.wrap(question, 9, drop_whitespace=False)
    if width:
        strings = [question[at : at + width] for at in range(0, len(question), width)]
    programs = [joint.join(map(json.dumps, strings)) for joint in JOINTS]
    programs.append('"""' + "\\\n".join(strings) + '"""')
    assert [each for each in programs if not found(save(f"p = {each}\n"))] == []


def test_a_quotation_in_a_notebook():
    hold_out("Is gift wrap free on Sundays?")
    assert found(notebook("> Is gift\n> wrap free\n> on Sundays?\n")) == [(5, "0")]


def test_a_question_with_no_words_is_owned_up_to():
    hold_out("???", EIGHT)
    assert leaks(write("p.md", "???")).warnings == [
        "held-out questions with no word to look for: 1."
    ]
