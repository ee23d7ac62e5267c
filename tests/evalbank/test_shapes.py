"""Chats, RAG sets and benchmarks, in the shapes that their own tools write."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banks import half, rows, unrelated, where, write, write_rows
from heldout.evalbank import BadInput, Options, build, check
from heldout.evalbank.sources.cells import unpacked
from shapes import PLANETS, POINTING, SHAPES, SYSTEM, reply, user


def built(*given, name="q.jsonl", **options):
    build(write_rows(name, given), options=Options(**options))
    assert check().ok
    return [{key: v for key, v in row.items() if v and key != "id"} for row in rows()]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_known_shape_needs_no_option(shape):
    given, expected = SHAPES[shape]
    assert built(given) == [expected]


@pytest.mark.parametrize("shape", ["OpenAI", "turns", "Ragas", "SQuAD", "TriviaQA"])
@pytest.mark.parametrize("spell", [json.dumps, repr, lambda value: str(as_arrays(value))])
def test_the_same_shape_in_a_table(shape, spell):
    given, expected = SHAPES[shape]
    cells = {key: v if isinstance(v, str) else spell(v) for key, v in given.items()}
    assert built(cells, name="q.csv") == [expected]


def as_arrays(value):
    if isinstance(value, dict):
        return {key: as_arrays(each) for key, each in value.items()}
    return np.array(value, dtype=object) if isinstance(value, list) else value


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), max_size=30
    )
)
def test_any_list_of_texts_survives_each_spelling(texts):
    for spelt in (json.dumps(texts), repr(texts), str(np.array(texts)), str(as_arrays(texts))):
        assert unpacked(spelt) == texts


def test_an_answer_that_only_looks_like_a_list_stays_text():
    given = [{"question": "Sort", "answer": "[1, 2]"}, {"question": "Fill", "answer": '{"a": "b"}'}]
    assert [row["target"] for row in built(*given, name="q.csv")] == ['{"a": "b"}', "[1, 2]"]


def test_a_list_that_numpy_cut_short_is_refused():
    with pytest.raises(BadInput, match="none left out"):
        built({"question": "Pick", "choices": str(np.arange(2000).astype(str))}, name="q.csv")
    with pytest.raises(BadInput, match="not whole"):
        built({"question": "Say", "answer": str(np.arange(2000).astype(str))}, name="r.csv")


def test_a_saved_source_keeps_its_columns():
    write("evalbank.toml", '[[source]]\npath = "q.jsonl"\nquestion = "question"\n')
    extras = {"options": ["a", "b"], "passage": "Here", "gold": "B"}
    build(write_rows("q.jsonl", [{"question": "Pick"} | extras]), new_split=True)
    assert [row["metadata"] for row in rows()] == [extras]


@pytest.mark.parametrize("way", POINTING)
def test_an_answer_points_at_its_choice(way):
    expected = {"input": "Largest?", "target": "B", "choices": PLANETS}
    assert built({"question": "Largest?"} | POINTING[way]) == [expected]


@pytest.mark.parametrize("options", [[], ["--question", "question.stem"]])
def test_a_nested_question_brings_the_choices_beside_it(evalbank, options):
    choices = [{"label": "A", "text": "oak"}, {"label": "B", "text": "cod"}]
    write_rows("q.jsonl", [{"question": {"stem": "A fish?", "choices": choices}, "answerKey": "B"}])
    if options:
        evalbank("build", "q.jsonl", *options)
    else:
        following_the_advice(evalbank, "build", "q.jsonl")
    assert [(r["input"], r["choices"], r["target"]) for r in rows()] == [
        ("A fish?", ["oak", "cod"], "B")
    ]
    assert check().ok


def numbered(*answers, choices=PLANETS):
    return [
        {"question": f"Q{'x' * n}", "choices": choices, "answer": a} for n, a in enumerate(answers)
    ]


@pytest.mark.parametrize(
    ("answers", "letters"), [((0, 1), "AB"), ((3, 1), "CA"), ((2.0, 0.0), "CA")]
)
def test_an_index_is_read_from_where_it_must_start(answers, letters):
    assert [row["target"] for row in built(*numbered(*answers))] == [*letters]


def test_an_index_that_could_start_at_0_or_1_is_asked_about_once():
    with pytest.raises(BadInput, match="--answer-is from-0 or --answer-is from-1"):
        built(*numbered(1, 2))
    assert [row["target"] for row in built(*numbered(1, 2), answer_is="from-1")] == [*"AB"]
    with pytest.raises(BadInput, match=r"q\.jsonl:3: .* points at none of its choices"):
        built(*numbered(1, 2, 0))


@pytest.mark.parametrize(("answers", "choices"), [((0, 1), [2, 1, 0]), ("AB", ["O", "A", "B"])])
def test_an_answer_that_could_be_its_own_text_is_asked_about(answers, choices):
    with pytest.raises(BadInput, match="--answer-is text"):
        built(*numbered(*answers, choices=choices))


def test_a_saved_sources_answers_change_only_when_it_is_named():
    write("evalbank.toml", '[[source]]\npath = "q.jsonl"\nquestion = "question"\n')
    write_rows("q.jsonl", numbered(0, 1))
    assert "not the letter of one of its choices" in build(new_split=True).warnings[0]
    before = rows()
    assert [row["target"] for row in before] == ["0", "1"]
    build("q.jsonl")
    assert rows() == [row | {"target": letter} for row, letter in zip(before, "AB", strict=True)]


def test_mmlus_answers_are_the_choices_that_pandas_finds(public):
    path = public / "mmlu/test/elementary_mathematics_test.csv"
    build(path)
    table = pd.read_csv(path, dtype=str, keep_default_na=False).map(str.strip)
    expected = {(row[0], row[1 + int(row[5])]) for row in table.to_numpy()}
    assert {
        (r["input"].strip(), r["choices"]["ABCD".index(r["target"])]) for r in rows()
    } == expected


def following_the_advice(evalbank, *command):
    status, said = evalbank(*command)
    assert status in (1, 2) or "Both are kept" in said
    options = re.search(r"""(?:as in|add) (--\S+ (?:'[^']*'|[\w,]+)(?: --\S+ '[^']*')?)""", said)
    assert evalbank(*command, *shlex.split(options[1])).status == 0, said
    return said


@pytest.mark.parametrize("answers", ["3 4 5", "3 3 3"], ids=["disagreeing", "agreeing"])
def test_rows_that_differ_in_a_passage_are_neither_merged_nor_a_conflict(evalbank, answers):
    write("evalbank.toml", 'conflicts = "drop"\n')
    given = zip(unrelated(3), answers.split(), strict=True)
    write_rows("q.jsonl", [{"Body": b, "Question": "How many?", "Answer": a} for b, a in given])
    said = following_the_advice(evalbank, "build", "q.jsonl", "--new-split")
    assert ("differ in the column 'Body'" in said, len(rows())) == (True, 3)


def test_rows_that_differ_in_a_word_of_their_own_are_not_merged(evalbank):
    write("q.csv", "question,answer,word\nA noun?,yes,cat\nA noun?,yes,dog\n")
    following_the_advice(evalbank, "build", "q.csv")
    assert len(rows()) == 2


def test_rows_that_agree_but_may_differ_are_all_kept_in_one_half_with_a_warning():
    given = [{"question": "Which?", "w": w, "x": x} for w, x in ["ab", "cd", "ef", "cd"]]
    report = build(write_rows("q.jsonl", [*given, *unrelated(3)]), options=Options(answer=""))
    assert (report.kept, len(report.dropped), check().ok) == (6, 1, True)
    assert "add --choices w,x or --context w,x" in report.warnings[0]
    ids = {row["id"] for row in rows() if row["input"] == "Which?"}
    assert (len(ids), len({where("id")[id] for id in ids})) == (3, 1)
    write_rows("q.jsonl", [*given[::-1], *unrelated(3)])
    assert check().ok


def test_copies_may_differ_in_a_serial_number():
    given = [{"text": q, "ref": f"r{n}"} for n, q in enumerate(unrelated(3) * 2)]
    assert len(built(*given)) == 3


def test_copies_that_differ_in_a_category_are_all_kept(evalbank):
    given = [{"text": q, "tongue": t} for q in unrelated(9) for t in ("French", "Welsh")]
    said = evalbank("build", write_rows("q.jsonl", given)).text
    assert ("add --context tongue" in said, len(rows())) == (True, 18)


@pytest.mark.parametrize("options", ["oak|cod|elm", "a ) oak , b ) cod", "oak\ncod", "oak; cod"])
def test_options_that_are_not_a_list_are_refused(evalbank, options):
    write_rows("q.csv", [{"question": "A fish?", "options": options, "answer": "cod"}])
    assert "must be a list" in evalbank("build", "q.csv").text
    evalbank("build", "q.csv", "--choices", "", "--context", "options")
    assert rows()[0]["metadata"] == {"context": options}


def test_a_reply_that_must_not_be_learnt_is_no_answer():
    (row,) = built({"messages": [user("Open?"), reply("Go away", weight=0)]})
    assert row == {"input": [user("Open?")], "metadata": {"last_reply": "Go away"}}


@pytest.mark.parametrize("chat", [[user(" ")], [SYSTEM, user("")], [user(""), reply("Hello")]])
def test_a_chat_in_which_the_user_says_nothing_is_refused(chat):
    with pytest.raises(BadInput, match="user's turns are empty"):
        built({"messages": chat})


def test_a_table_of_one_column_needs_no_option():
    build(write("q.csv", "\n".join(["body", *unrelated(3)])))
    assert sorted(row["input"] for row in rows()) == sorted(unrelated(3))


def test_the_first_of_a_list_of_words_is_not_taken_for_a_header():
    with pytest.raises(BadInput, match="--columns"):
        build(write("q.txt", "cat\ndog\nguinea pig\n"))


def test_a_column_of_chats_that_numpy_wrapped_is_not_taken_for_stray_quotes():
    chats = [as_arrays([SYSTEM, user(each), reply("Yes")]) for each in unrelated(3)]
    pd.DataFrame({"messages": chats}).to_csv("q.csv", index=False)
    assert (build("q.csv").warnings, len(rows())) == ([], 3)


def test_a_variable_that_is_a_template_of_another_is_refused():
    with pytest.raises(BadInput, match="'question' is a template that uses 'town'"):
        built({"vars": {"question": "Is {{ town | upper }} far?", "town": "Ely"}})


def test_a_promptfoo_test_with_no_variables_is_refused_by_name():
    config = {"prompts": ["Hi"], "tests": [{"assert": [{"type": "contains", "value": "x"}]}]}
    with pytest.raises(BadInput, match="this test has no vars"):
        build(write("c.json", json.dumps(config)))


def test_chats_that_end_in_different_calls_are_a_conflict():
    calls = [reply(None, function_call={"name": name}) for name in ("rise", "land")]
    assert build(write_rows("q.jsonl", [{"messages": [user("Up"), c]} for c in calls])).conflicts


def test_a_nested_chat_brings_its_system_prompt():
    params = {"system": "Be brief.", "messages": [user("Open?"), reply("No")]}
    (row,) = built({"params": params, "ideal": "Yes"}, question="params.messages")
    assert row["input"] == [SYSTEM, user("Open?")]


def test_an_object_in_a_table_is_reached_by_its_fields(evalbank):
    question = {"stem": "A fish?", "choices": {"text": ["oak", "cod"], "label": ["A", "B"]}}
    write_rows("q.csv", [{"question": str(as_arrays(question)), "answerKey": "B"}])
    following_the_advice(evalbank, "build", "q.csv")
    assert [(r["input"], r["choices"]) for r in rows()] == [("A fish?", ["oak", "cod"])]


def test_a_title_is_not_taken_for_the_header_by_one_of_the_other_names():
    build(write("q.csv", "Problem,Billing\n\nquestion,answer\nWho?,Ann\n"))
    assert [row["input"] for row in rows()] == ["Who?"]


def test_a_second_column_can_join_the_context(evalbank):
    write_rows(
        "q.jsonl", [{"question": "So?", "context": "Here", "facts": f} for f in unrelated(2)]
    )
    evalbank("build", write_rows("first.jsonl", [{"question": "Why?", "context": "There"}]))
    following_the_advice(evalbank, "build", "q.jsonl")
    assert [sorted(row["metadata"]["context"]) for row in rows()[:2]] == [["context", "facts"]] * 2


def test_a_column_can_be_declared_a_note(evalbank):
    write_rows("q.jsonl", [{"question": "So?", "remark": each} for each in unrelated(2)])
    line = re.search(r"notes = \[.*?\]", evalbank("build", "q.jsonl").text)[0]
    write("evalbank.toml", f"{line}\n{Path('evalbank.toml').read_text()}")
    assert build().kept == 1


def test_a_conflict_names_a_short_column_that_tells_its_rows_apart(evalbank):
    write("q.csv", "question,answer,language\nSay hi,Salut,French\nSay hi,Hallo,German\n")
    assert "They differ in language" in following_the_advice(evalbank, "build", "q.csv")


def test_promptfoo_tests_that_run_differently_are_not_merged():
    with pytest.raises(BadInput, match="differ in their prompts"):
        built(*({"vars": {"question": "Hi"}, "prompts": [each]} for each in "ab"))


def test_a_promptfoo_tests_only_variable_is_its_question():
    assert built({"vars": {"subject": "kettles"}})[0]["input"] == "kettles"


def test_a_default_variable_is_not_the_question():
    config = {"defaultTest": {"vars": {"prompt": "Rhyme"}}, "tests": [{"vars": {"topic": "tea"}}]}
    build(write("c.json", json.dumps(config)))
    assert [row["input"] for row in rows()] == ["tea"]


def test_the_most_varied_variable_is_suggested(evalbank):
    write_rows("q.jsonl", [{"vars": {"accent": "Welsh", "body": body}} for body in unrelated(3)])
    assert "are: body, accent." in following_the_advice(evalbank, "build", "q.jsonl")
    assert [row["input"] for row in rows()] == sorted(unrelated(3))


def test_promptfoos_own_spacing_is_kept():
    write("t.yaml", "- vars:\n    question: |\n      Hello\n")
    write("t.csv", 'question,__prefix,__expected\nWhy?,"Be brief. ",So\n')
    build("t.yaml", "t.csv", options=Options(exports=["promptfoo"]))
    tests = {t["vars"]["question"]: t for t in half("tuning.promptfoo") + half("heldout.promptfoo")}
    assert (set(tests), tests["Why?"]["options"]["prefix"]) == ({"Hello", "Why?"}, "Be brief. ")


def test_a_variable_that_loads_a_file_is_refused():
    with pytest.raises(BadInput, match="'question' loads a file"):
        built({"vars": {"question": "file://" + write("cat.txt", "Miaow")}})


def test_choices_after_z_are_numbered_as_inspect_numbers_them():
    many = [f"option {n}" for n in range(30)]
    assert built({"question": "Pick", "choices": many, "answer": "option 28"})[0]["target"] == "3"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            {"question": "Who?", "answer": {"name": "Ann", "value": 3}},
            "--answer 'answer.name' or --answer 'answer.value'",
        ),
        ({"question": "Who?", "answer": [["a"], ["b"]]}, "list of lists"),
        ({"question": "Who?", "choices": [{"name": "a"}, {"name": "b"}]}, "a choice is not text"),
        ({"messages": [user("Hi"), {"role": "assistant"}]}, "message 2 has no content"),
        ({"messages": [user([{"type": "input_file"}])]}, "message 1 has a part of type"),
        ({"messages": [reply("Hello")]}, "no user's turn"),
        ({"vars": {"question": ["a", "b"]}}, "makes a test of each item"),
    ],
)
def test_what_cannot_be_read_is_named(row, message):
    with pytest.raises(BadInput, match=message):
        built(row)


def test_the_first_build_of_a_source_shows_how_it_was_read(evalbank):
    given = [
        {
            "question": q,
            "passage": f"On {q[:6]}",
            "options": ["x", p],
            "answerKey": "B",
            "part": p,
        }
        for q, p in zip(unrelated(2, words=2), ["test", "train"], strict=True)
    ]
    said = evalbank("build", write_rows("q.jsonl", given), "--split", "part").text
    assert said.startswith(
        "Columns of q.jsonl: question = question, answer = answerkey, choices = options, "
        "context = passage\nThe model will not see: part\nOne of its tuning rows:\n"
        f"  context: {given[1]['passage']}\n  question: {given[1]['question']}\n"
        "  A: x\n  B: train\n  answer: B\n\n"
    )
    assert "Columns" not in evalbank("build", "q.jsonl").text
    assert 'answer_is = "letter"' in Path("evalbank.toml").read_text()


def test_a_misspelt_label_and_a_repeated_option_are_pointed_out():
    labels = ["card_arival", "refund", "plan 2", *["card_arrival", "plan 1"] * 10]
    given = [
        {"question": q, "label": a, "part": "train"}
        for q, a in zip(unrelated(23), labels, strict=True)
    ]
    warnings = build(write_rows("q.jsonl", given), options=Options(split="part")).warnings
    assert [each for each in warnings if "rare" in each] == [
        "q.jsonl:1: the answer 'card_arival' is rare, and resembles 'card_arrival', which 10 rows "
        "have. Is it a slip?"
    ]
    warnings = build(
        write("more.csv", "question,A,B,C\nFish?,cod,elm,oak\nTree?,oak,cod,oak\n")
    ).warnings
    assert "rows that give one option twice: 1, starting at more.csv:3." in warnings


@pytest.mark.parametrize(
    "given",
    [
        {"ans0": "oak", "ans1": "cod", "label": 1},
        {"answerA": "oak", "answerB": "cod", "correct": "B"},
        {"sol1": "oak", "sol2": "cod", "label": 2},
    ],
)
def test_numbered_answers_are_choices_when_the_answer_points_at_one(given):
    way = "from-0" if "ans0" in given else None
    expected = {"input": "A fish?", "choices": ["oak", "cod"], "target": "B"}
    assert built({"question": "A fish?"} | given, answer_is=way) == [expected]


def test_other_right_answers_and_a_flag_are_neither_choices_nor_the_answer():
    (row,) = built({"question": "A fish?", "answer1": "cod", "answer2": "eel", "correct": True})
    assert sorted(row) == ["input", "metadata"]


def test_a_recorded_reply_is_not_the_answer_of_a_deepeval_conversation():
    (row,) = built({"turns": [user("Open?"), reply("No")], "Expected Outcome": "Yes"})
    assert (row["input"], row["target"]) == ([user("Open?")], "Yes")


def test_ragas_messages_in_a_table():
    chat = [{"content": "Open?", "type": "human"}, {"content": "No", "type": "ai"}]
    (row,) = built({"user_input": repr(chat), "reference": "Yes"}, name="q.csv")
    assert ([m["content"] for m in row["input"]], row["target"]) == (["Open?"], "Yes")


def test_a_reply_to_a_system_prompt_alone_and_arguments_encoded_twice():
    call = {"function": {"name": "land", "arguments": json.dumps(json.dumps({"at": "home"}))}}
    (row,) = built({"messages": [SYSTEM, reply("Down", tool_calls=[call])]})
    assert (row["input"], row["target"]) == ([SYSTEM], "Down")
    assert row["metadata"]["last_tool_calls"][0]["arguments"] == {"at": "home"}


def test_a_file_of_one_line_is_one_row():
    with pytest.raises(BadInput, match="Its columns are: ctx, endings"):
        built({"ctx": "He", "endings": ["ran", "sat"]})


@pytest.mark.parametrize("orient", ["columns", "list", "split", "index", "records", "table"])
def test_each_layout_of_pandas_takes_one_try_at_most(evalbank, orient):
    table = pd.DataFrame({"question": unrelated(3), "answer": ["x", "y", "z"]})
    write(
        "q.json",
        json.dumps(table.to_dict(orient)) if orient == "list" else table.to_json(orient=orient),
    )
    status, said = evalbank("build", "q.json")
    if status:
        assert (
            evalbank("build", "q.json", *shlex.split(re.search("--rows .*", said)[0])).status == 0
        )
    assert {r["input"]: r["target"] for r in rows()} == dict(table.to_numpy())


def test_rows_keyed_by_id_keep_it():
    write("q.json", json.dumps({"sets": {"k1": {"question": "Who?"}, "k2": {"question": "Why?"}}}))
    build("q.json", options=Options(rows=["sets.*"]))
    assert [row["id"] for row in rows()] == ["k1", "k2"]


def test_lone_variables_may_differ_in_name():
    given = [{"vars": {"company": "Acme"}}, {"vars": {"city": "Lima"}}]
    assert [row["input"] for row in built(*given)] == ["Acme", "Lima"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"prompts": ["Hi"], "targets": [{"id": "echo", "label": "bot"}]}, "has no tests"),
        ({"providers": [{"id": "echo"}], "redteam": {}}, "has no tests"),
        ({"tests": "file://t.csv"}, "column __expected"),
        ({"prompts": ["Hi"], "tests": [{"path": "file://t.py:make"}]}, "runs no generator"),
        ([{"vars": {"topic": "owls"}}, {"vars": "v.yaml"}], "load vars from a file"),
        ([{"vars": {"article": "file://*.json"}}], "loads a file"),
    ],
)
def test_what_promptfoo_would_fetch_is_refused_by_name(config, cause):
    with pytest.raises(BadInput, match=cause):
        build(write("c.json", json.dumps(config)))


def test_a_table_whose_variables_promptfoo_would_lose_is_pointed_out():
    write("t.csv", "name,body\nBo,Where is my order?\n")
    report = build("t.csv", options=Options(question="body", exports=["promptfoo"]))
    assert any("column __expected" in warning for warning in report.warnings)
