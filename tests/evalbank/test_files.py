"""From a file to rows with named columns: headers, quotes, packing, Parquet and nested fields."""

import datetime
import gzip
import io
import json
import re
import shlex
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from banks import half, rows, write, write_rows
from heldout.evalbank import BadInput, Options, build, check, errors
from heldout.evalbank.config import Source
from heldout.evalbank.sources import read_table
from heldout.evalbank.zstandard import ZstdFile


def table(name, content=None, also=(), **keys):
    if content is not None:
        write(name, json.dumps(content, indent=1) if isinstance(content, dict | list) else content)
    return read_table(Path(name), Source(name, **keys), errors.MAX_ROWS, also)


def read(*arguments, **keys):
    return [row for _, row in table(*arguments, **keys).rows]


def pairs(*arguments, **keys):
    return [tuple(row.values()) for row in read(*arguments, **keys)]


def follow(evalbank, name, *options):
    """Paste these options from the refusal, and return the questions and answers."""
    refusal = evalbank("build", name)
    assert refusal.status == 2
    pasted = [re.findall(rf"{option} (?:'[^']*'|\S+)", refusal.text)[-1] for option in options]
    assert evalbank("build", name, *shlex.split(" ".join(pasted))).status == 0
    assert check().ok
    return sorted((row["input"], row["target"]) for row in rows())


def workbook(*lines, number_format=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    if number_format:
        book.active["B2"].number_format = number_format
    book.save(file)
    return file.getvalue()


# Titles and headers


def test_titles_are_counted_and_not_quoted():
    found = table("q.csv", "Xyzzy desk\nAny good?\n\nquestion,answer\nWhy?,So\n")
    assert len(found.rows) == 1
    assert "skipped 2 lines above the header on line 4" in found.warnings[0]
    assert "Xyzzy" not in found.warnings[0]
    assert not table("q.csv", "sep=;\nquestion;answer\nWhy?;So\n").warnings


@pytest.mark.parametrize(
    "content",
    [
        "How do I close it?\nquestion\nWhere is it?\n",
        "Why?,So\n\nquestion,answer\nHow?,Thus\n",
        "".join(f"order {n}\n" for n in range(6)) + "text\norder more\n",
    ],
)
def test_rows_above_the_header_are_refused(content):
    with pytest.raises(BadInput, match=r"q\.csv:1: this looks like a row of data"):
        table("q.csv", content)


SUMS = [("A barn cost $2,000, its roof $500. Total?", "2500"), ("If one, then two?", "3")]
SUMS += [("Of four, take one?", "3"), ("Of five, take one?", "4")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.tsv", "".join(f"{q}\t{a}\n" for q, a in SUMS)),
        ("tabs.csv", "".join(f"{q}\t{a}\n" for q, a in SUMS)),
        ("q.csv", "".join(f'{a},"{q}"\n' for q, a in SUMS)),
        ("q.xlsx", workbook(*SUMS)),
        ("q.json", json.dumps(SUMS)),
        ("q.jsonl", "\n".join(map(json.dumps, SUMS))),
        ("q.yaml", yaml.safe_dump(SUMS)),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_cells_with_no_names_are_told_how_to_get_them(evalbank, name, content):
    assert follow(evalbank, write(name, content), "--columns") == sorted(SUMS)


def test_a_table_of_choices_with_no_header(evalbank):
    write("q.csv", "____ is a tree.,oak,cod,tin,ink,A\nAnd a fish?,elm,eel,tin,ink,B\n")
    assert "no header" in evalbank("build", "q.csv").text
    assert len(follow(evalbank, "q.csv", "--columns")) == 2
    assert ["elm", "eel", "tin", "ink"] in [row["choices"] for row in rows()]


def test_a_list_of_questions_with_no_header_keeps_its_commas(evalbank):
    write("q.txt", "Why?\nIf so, how?\nWhen?\n")
    assert follow(evalbank, "q.txt", "--columns") == [
        ("If so, how?", ""),
        ("When?", ""),
        ("Why?", ""),
    ]


def test_columns_never_make_a_row_of_a_header():
    names = ["question", "answer"]
    assert pairs("q.csv", "Question,Answer\nWhy?,So\n", columns=names) == [("Why?", "So")]
    assert pairs("q.json", [names, ["Why?", "So"]], columns=names) == [("Why?", "So")]
    with pytest.raises(BadInput, match="--columns ''"):
        table("q.csv", "prompt,label\nWhy?,So\n", columns=names)
    assert pairs("q.csv", columns=[]) == [("Why?", "So")]


@pytest.mark.parametrize(
    ("name", "content"),
    [("q.csv", "Why?,So,1\n"), ("q.tsv", "If so, why?\tSo\t1\n"), ("q.jsonl", '["Why?", "So", 1]')],
)
def test_columns_must_all_be_named(name, content):
    with pytest.raises(BadInput, match=r":1: this row has 3 \w+, but --columns names 2"):
        table(name, content, columns=["question", "answer"])


# Quotes

STRAY = [
    [('"Good day is said when?', "early"), ("Legs?", "four"), ('Which is 12"', "a rule")],
    [("Open?", '"so'), ("Long?", '12"')],
    [('"Hello" means what?', "a greeting"), ('"Quoted"', "kept")],
    [('"Never closed', "so"), ("Why?", "thus")],
    [('"One line', '12"'), ("Why?", "thus")],
    [("Open?", '"so'), ('Which is 12"', "a rule")],
]


@pytest.mark.parametrize("lines", STRAY)
def test_a_tsv_needs_no_quoting(lines):
    body = "".join(f"{q}\t{a}\n" for q, a in lines)
    assert pairs("q.tsv", "question\tanswer\n" + body) == lines
    assert pairs("q.tsv", body, columns=["question", "answer"]) == lines


@pytest.mark.parametrize("lines", STRAY[:4])
def test_a_stray_quote_in_a_csv_is_refused_with_advice_that_works(evalbank, lines):
    write("q.csv", "question,answer\n" + "".join(f"{q},{a}\n" for q, a in lines))
    assert re.search(r"q.csv:2: a quote.*--no-quotes", evalbank("build", "q.csv").text)
    assert evalbank("build", "q.csv", "--no-quotes").status == 0
    assert sorted((row["input"], row["target"]) for row in rows()) == sorted(lines)
    assert check().ok


@pytest.mark.parametrize(
    "content",
    [
        'question\n"Good day\nWhich is 12"\n',
        'question,answer\n"Good day,early\nWhich is 12",rule\n"Two\nlines?",yes\n',
    ],
)
def test_a_join_that_may_be_meant_is_reported(content):
    assert "q.csv:2: quotes join" in table("q.csv", content).warnings[0]
    assert not table("q.csv", quotes=True).warnings


@pytest.mark.parametrize(("name", "separator"), [("q.csv", ","), ("q.tsv", "\t")])
@pytest.mark.parametrize(
    "cell", ['Say "hi"', '"Hi"', "Two\nlines", "a\tb", "Yes\nand, no", "def f():\n\treturn 1"]
)
def test_what_pandas_quotes_is_read_back(name, separator, cell):
    for lines in ([(cell, "So")], [("Why?", cell)]):
        frame = pd.DataFrame(lines, columns=["question", "answer"])
        frame.to_csv(name, sep=separator, index=False)
        assert (pairs(name), table(name).warnings) == (lines, [])


def test_a_quoted_tsv_with_one_slip_is_refused():
    with pytest.raises(BadInput, match=r"q\.tsv:3: a quote"):
        table("q.tsv", 'question\tanswer\n"Say ""hi"""\thi\n"Slip\tso\n')


# Workbooks


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (2.5, "0", "3"),
        (-2.5, "0", "-3"),
        (0.125, "0%", "13%"),
        (0.125, "0.00", "0.13"),
        (1.005, "0.00", "1.01"),
        (0.145, "0%", "15%"),
        (1234.5, "#,##0", "1,235"),
        (-0.2, "0", "0"),
        (-5, "000", "-005"),
        (1e30, "0.0", "1" + "0" * 30 + ".0"),
    ],
)
def test_numbers_round_as_excel_shows_them(value, number_format, shown):
    content = workbook(["question", "answer"], ["Q", value], number_format=number_format)
    assert pairs("q.xlsx", content) == [("Q", shown)]


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#REF!"])
def test_an_error_cell_is_no_answer(error):
    assert pairs("q.xlsx", workbook([error], ["question", "answer"], ["Q", "A"])) == [("Q", "A")]
    with pytest.raises(BadInput, match=r"q\.xlsx:3: the cell B3 holds an error"):
        table("q.xlsx", workbook(["question", "answer"], ["Q", "A"], ["R", error]))


# gzip and Zstandard


def zstandard(content):
    with ZstdFile(file := io.BytesIO(), "w") as packed:
        packed.write(content)
    return file.getvalue()


PACKERS = pytest.mark.parametrize(("suffix", "pack"), [(".gz", gzip.compress), (".zst", zstandard)])


@PACKERS
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", "question,answer\nCafé?,Yes\n".encode("utf-16")),
        ("q.jsonl", '{"question": "Café?", "answer": "Yes"}'.encode()),
        ("q.yaml", "- {question: 'Café?', answer: Yes}".encode()),
        ("q.xlsx", workbook(["question", "answer"], ["Café?", "Yes"])),
    ],
    ids=["csv", "jsonl", "yaml", "xlsx"],
)
def test_every_stream_of_a_packed_source_is_read(suffix, pack, name, content):
    assert pairs(name + suffix, pack(content[:20]) + pack(content[20:])) == [("Café?", "Yes")]
    assert pairs(name + suffix, content) == [("Café?", "Yes")]


@PACKERS
def test_a_cut_or_damaged_archive_is_refused(suffix, pack):
    whole = pack(b"question\n" + b"Why?\n" * 50)
    for content in (whole[:-3], whole + b"more", whole[:4] + b"\xff" * 40):
        with pytest.raises(BadInput, match="cannot be unpacked"):
            build(write("q.csv" + suffix, content))


@PACKERS
def test_the_limits_count_unpacked_bytes(monkeypatch, suffix, pack):
    monkeypatch.setattr(errors, "MAX_BANK_BYTES", 3000)
    content = b"question\nWhy?" + b"\n" * 2000
    build(write("a.csv" + suffix, pack(content)))
    with pytest.raises(BadInput, match="takes the sources past the limit"):
        build(write("b.csv" + suffix, pack(content)))
    with pytest.raises(BadInput, match="unpacked, this file is over the limit"):
        table("c.csv" + suffix, pack(content * 2))


# Parquet


def test_parquet_gives_what_json_would():
    columns = {
        "question": pa.array(["Why?"]).dictionary_encode(),
        "answer": pa.array([0.1], pa.float32()),
        "choices": [["a", "b"]],
        "about": [{"tags": [{"n": 1}], "gap": float("nan"), "ok": True}],
        "map": pa.array([[("k", 0.5)]], pa.map_(pa.string(), pa.float64())),
        "day": [datetime.date(2024, 1, 2)],
        "price": [Decimal("1.10")],
    }
    pq.write_table(pa.table(columns), "q.parquet")
    about = {"tags": [{"n": 1}], "gap": None, "ok": True}
    assert pairs("q.parquet") == [
        ("Why?", "0.1", ["a", "b"], about, {"k": "0.5"}, "2024-01-02", "1.10")
    ]


def test_a_bank_from_pandas_parquet():
    frame = pd.DataFrame({"question": ["Why?", "How?", "Who?"], "answer": [1, 2, 3], "p": 0.5})
    frame.iloc[[2, 0, 1]].to_parquet("q.parquet", row_group_size=2)
    assert [place.line for place, _ in table("q.parquet").rows] == [1, 2, 3]
    build("q.parquet")
    assert {row["input"]: (row["target"], row["metadata"]) for row in rows()}["Who?"] == (
        "3",
        {"p": 0.5},
    )
    assert check().ok


def test_parquet_is_refused_clearly(monkeypatch):
    pq.write_table(
        pa.table({"question": ["A", "B"], "image": [None, {"bytes": b"x"}]}), "q.parquet"
    )
    with pytest.raises(BadInput, match=r"q\.parquet:2: the column 'image' holds bytes"):
        table("q.parquet")
    with pytest.raises(BadInput, match="cannot be read as Parquet"):
        table("fake.parquet", "question\nWhy?\n")
    pq.write_table(pa.table({"question": ["x" * 1000] * 1000}), "q.parquet")
    monkeypatch.setattr(errors, "MAX_BANK_BYTES", 100_000)
    with pytest.raises(BadInput, match="over the limit"):
        table("q.parquet")
    monkeypatch.delitem(sys.modules, "heldout.evalbank.sources.parquet_files")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(BadInput, match=r"needs pyarrow.* pip install \"pyarrow"):
        table("q.parquet")


# Dotted names


def test_a_field_is_lifted_out_of_its_parent():
    row = {"Q": {"Stem": "Why?", "options": [{"text": "a", "n": 1}, {"n": 2}], "topic": "t"}}
    assert read("q.json", row, ["q.topic"], question="q.stem", choices=["q.options.text"]) == [
        {"Q": {"options": [{"n": 1}, {"n": 2}]}}
        | {"q.stem": "Why?", "q.options.text": ["a", None], "q.topic": "t"}
    ]


def test_a_column_with_a_dot_in_its_name_wins():
    row = {"a": {"b": "nested"}, "a.b": "literal"}
    assert read("q.json", [row], question="a.b") == [row]


def test_positions_in_a_list():
    assert read("q.json", [{"t": ["a", "b", "c"]}], question="t.0", answer="t.-1", id="t.9") == [
        {"t": ["b"], "t.0": "a", "t.-1": "c"}
    ]


def test_rows_that_share_a_parent_each_get_its_field():
    content = "- {in: &a {text: Why}, id: a}\n- {in: *a, id: b}\n"
    assert pairs("q.yaml", content, question="in.text") == [("a", "Why"), ("b", "Why")]


def test_lifting_takes_nothing_from_what_the_model_sees():
    row = {"question": "Why?", "context": {"title": "Mill", "body": "Red"}}
    assert read("q.json", row, ["context.title"]) == [row | {"context.title": "Mill"}]


def test_a_nested_question_is_pointed_out(evalbank):
    write_rows(
        "q.jsonl", [{"in": {"query": q}, "answer": a, "docs": [{"text": "x"}]} for q, a in SUMS]
    )
    option = re.search(r"give (--question \S+)", evalbank("build", "q.jsonl").text)[1]
    assert evalbank("build", "q.jsonl", *option.split()).status == 0
    assert sorted((row["input"], row["target"]) for row in rows()) == sorted(SUMS)
    assert check().ok


# Rows in nested lists

QAS = [{"id": "a", "question": "Colour?", "answers": [{"text": "red"}, {"text": "pink"}]}]
QAS += [{"id": "b", "question": "Size?", "answers": [{"text": "big"}]}]
ARTICLE = {"title": "Mill", "paragraphs": [{"id": "p", "context": "A big red mill.", "qas": QAS}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.json", json.dumps({"version": "one", "data": [ARTICLE]}, indent=1)),
        ("list.json", json.dumps([ARTICLE])),
        ("q.jsonl", json.dumps(ARTICLE) + "\n" + json.dumps(ARTICLE | {"paragraphs": []})),
        ("q.yaml", yaml.safe_dump({"my data": [ARTICLE]})),
        ("q.parquet", None),
    ],
    ids=["json", "list", "jsonl", "yaml", "parquet"],
)
def test_nested_rows_are_pointed_out_and_inherit(evalbank, name, content):
    if content is None:
        pq.write_table(pa.Table.from_pylist([ARTICLE]), name)
    else:
        write(name, content)
    option = re.search(r"give (--rows .*)", evalbank("build", name).text)[1]
    assert evalbank("build", name, *shlex.split(option), "--answer", "answers.text").status == 0
    row = next(row for row in rows() if row["id"] == "a")
    assert (row["input"], row["target"]) == ("Colour?", ["red", "pink"])
    inherited = {"title": "Mill", "context": "A big red mill.", "paragraphs.id": "p"}
    assert row["metadata"].items() >= inherited.items()
    assert check().ok


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.json", '{"data": [{"qas": [\n{"text": "A"},\n\n{"text": "B"}]}, {}]}'),
        ("q.yaml", "data: [{qas: [\n{text: A},\n\n{text: B}]}, {}]"),
    ],
)
def test_nested_rows_know_their_lines_and_none_is_lost_in_silence(name, content):
    found = table(name, content, rows=["data.qas"])
    assert [place.line for place, _ in found.rows] == [2, 4]
    assert "no 'data.qas', and so gave no rows: 1" in found.warnings[0]


def test_rows_do_not_inherit_other_rows():
    document = {"train": ["A"], "test": ["B"], "notes": ["n"], "name": "x"}
    assert read("q.json", document, rows=["train"]) == [{"question": "A", "name": "x"}]
    assert read("q.json", rows=["train"], context="notes")[0]["notes"] == ["n"]


def test_several_lists_can_be_the_split(evalbank):
    lists = {"train": [["book a table", "booking"]], "test": [["cancel my seat", "cancel"]]}
    advice = evalbank("build", write("q.json", json.dumps(lists))).text
    options = re.findall(r"--\w+ \S+", advice)
    assert evalbank("build", "q.json", *" ".join(options).split()).status == 0
    assert [(row["input"], row["target"]) for row in half("heldout")] == [tuple(lists["test"][0])]
    assert check().ok


def test_a_list_is_known_by_what_sets_it_apart():
    document = {"data": {"train": {"rows": ["A"]}, "test": {"rows": ["B"]}}}
    names = ["data.train.rows", "data.test.rows"]
    assert pairs("q.json", document, rows=names) == [("A", "train"), ("B", "test")]


def test_a_misspelt_list_is_refused():
    write("q.json", json.dumps({"data": [ARTICLE]}))
    with pytest.raises(BadInput, match=r"no list 'data.qas'.* Try --rows data.paragraphs.qas"):
        build("q.json", options=Options(rows=["data.qas"]))


def test_a_holder_with_a_question_of_its_own():
    document = {"prompt": "Answer these.", "examples": [{"input": "Why?"}, {"input": "How?"}]}
    assert "--rows examples" in table("q.json", document).warnings[0]
    assert pairs("q.json", question="input") == [("Why?",), ("How?",)]


KEYS = st.sampled_from(["a", "A", "a.b", "b", "0", "", "text", "list", "tests", "vars", "role"])
NAMES = st.lists(KEYS, min_size=1, max_size=3).map(".".join)
DOCUMENTS = st.recursive(
    st.sampled_from([None, 1, "", "Why?"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["q.json", "q.yaml"]),
    DOCUMENTS,
    st.lists(NAMES, max_size=2),
    st.lists(KEYS, max_size=2),
    st.none() | NAMES,
)
def test_any_document_is_read_or_refused(name, document, lists, columns, question):
    with suppress(BadInput):
        table(name, json.dumps(document), rows=lists, columns=columns, question=question)
