"""A question, and what makes two questions the same."""

import json
from typing import Any, Literal

import msgspec
from msgspec import Struct

from heldout.evalbank.errors import Place
from heldout.evalbank.text import as_text, digest, normalise

Half = Literal["tuning", "heldout"]
HALVES: tuple[Half, Half] = ("tuning", "heldout")
Messages = list[dict[str, Any]]


class Sample(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A row of a built half, in the form that Inspect loads."""

    id: str
    input: str | Messages
    target: str | list[str]
    choices: list[str] | None = None
    metadata: dict[str, Any]


_SAMPLES = msgspec.json.Decoder(Sample)


class Question(Struct, gc=False):
    sample: Sample
    place: Place
    key: str  # a digest of all that the model sees, ignoring case and spacing
    identity: str  # what duplicates share: the key, unless case matters
    names: list[str]  # what the lock knows it by: its key, and any ids and groups
    line: bytes  # as written in its half
    required: Half | None = None  # by --seen, --split or release
    stratum: str = ""

    @property
    def id(self) -> str:
        return self.sample.id

    @property
    def text(self) -> str:
        """The question itself, for a person to recognise."""
        asked = _asked(self.sample)[0]
        parts = asked if isinstance(asked, list) else [asked]  # a message may hold text and images
        return " ".join(as_text(p.get("text", p) if isinstance(p, dict) else p) for p in parts)


def make_question(sample: Sample, place: Place, case_sensitive: bool = False) -> Question:
    """A sample without an id gets one from its content, so it survives edits to the answer."""
    key = _key(sample, keep_case=False)
    identity = _key(sample, keep_case=True) if case_sensitive else key
    names = [f"key {key}"]
    if sample.id and sample.id != identity:
        names.append(id_name(sample.id))
    sample.id = sample.id or identity
    return Question(sample, place, key, identity, names, json_line(sample))


def read_sample(line: bytes) -> Sample | None:
    """A line of a built half, unless it is damaged or is a conflict marker."""
    try:
        sample = _SAMPLES.decode(line)
    except (ValueError, RecursionError):
        return None
    chat = sample.input
    is_whole = isinstance(chat, str) or (chat and all({"role", "content"} <= {*m} for m in chat))
    return sample if is_whole else None


def read_back(line: bytes, place: Place) -> Question | None:
    return make_question(sample, place) if (sample := read_sample(line)) else None


def id_name(id: str) -> str:
    return f"id {json.dumps(id)}"


def group_name(column: str, value: object) -> str | None:
    """An empty cell is in no group."""
    folded = "" if value is None else normalise(value)
    return f"group {digest(column.strip().lower() + chr(0) + folded)}" if folded else None


def tuning_wins(a: Half | None, b: Half | None) -> Half | None:
    return "tuning" if a == "tuning" or b == "tuning" else a or b


def json_line(value: object) -> bytes:
    line = msgspec.json.format(msgspec.json.encode(value), indent=0)
    if not line.isascii():
        # JSON allows these raw, but many readers take them for the end of a line.
        for character in "\x85\u2028\u2029":
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line


def _asked(sample: Sample) -> tuple[object, Messages]:
    """The question, and the messages around it. A lone user message is just a question."""
    messages = sample.input
    if isinstance(messages, str):
        return messages, []
    users = [each for each in messages if each["role"] == "user"] or messages
    around = [{} if each is users[-1] else each for each in messages]
    return users[-1]["content"], around if len(messages) > 1 else []


def _background(sample: Sample) -> list[object]:
    extras: list[object] = [*_asked(sample)[1]]
    if "context" in sample.metadata:
        extras.append(sample.metadata["context"])
    if isinstance(variables := sample.metadata.get("vars"), dict):
        extras += [{key: each} for key, each in sorted(variables.items()) if each != sample.input]
    return extras


def _key(sample: Sample, keep_case: bool) -> str:
    """A digest of all that the model sees. It is the id of a row that has none."""
    seen = normalise(_asked(sample)[0], keep_case)
    # Normalising turns these separators into spaces, so no text can imitate them.
    if sample.choices:
        seen = "\x1f".join([seen, *(normalise(each, keep_case) for each in sample.choices)])
    if sample.metadata or not isinstance(sample.input, str):
        seen = "\x1e".join([seen, *(normalise(each, keep_case) for each in _background(sample))])
    return digest(seen)
