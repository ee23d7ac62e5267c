"""Conversations, as OpenAI, Anthropic and others log them, in the one form that Inspect loads."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.questions import Messages
from heldout.evalbank.sources.values import plain, text

_SPEAKERS = {
    **{role: role for role in ("system", "user", "assistant", "tool")},
    "developer": "system",
    "human": "user",
    **dict.fromkeys(["ai", "gpt", "model"], "assistant"),
    "function": "tool",
}
_TEXTS = ("text", "input_text", "output_text")
_PRIVATE = ("thinking", "redacted_thinking")  # an earlier turn's reasoning, which no model is shown
_INSPECTS_OWN = ("image", "audio", "video", "document", "reasoning", "data")


def read_chat(turns: list[Any], place: Place) -> Messages:
    """Bare texts are the user's turns."""
    chat: Messages = []
    for number, turn in enumerate(turns, 1):
        try:
            chat += _messages(turn, place)
        except (LookupError, TypeError, AttributeError):
            problem = f"message {number} has a tool call or a part that is incomplete. Mend it."
            raise BadInput(problem, place) from None
        except ValueError as error:
            raise BadInput(f"message {number} {error}", place) from None
    return chat


def is_a_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return (
        "role" in value
        or "from" in value
        or ("content" in value and str(value.get("type")) in _SPEAKERS)
    )


def said(message: dict[str, Any]) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _messages(turn: Any, place: Place) -> Iterator[dict[str, Any]]:
    if isinstance(turn, list) or turn is None:
        raise ValueError("is neither text nor an object with a role and content. Mend it.")
    if not isinstance(turn, dict):
        turn = {"role": "user", "content": turn}
    if turn.get("type") == "function_call":  # the items of OpenAI's Responses
        turn = {"role": "assistant", "tool_calls": [turn | {"id": turn["call_id"]}]}
    elif turn.get("type") == "function_call_output":
        turn = {"role": "tool", "tool_call_id": turn["call_id"], "content": turn["output"]}
    elif "role" not in turn and "content" in turn:  # Ragas and LangChain
        turn = {"role": turn.get("type"), **turn}
    elif "role" not in turn and "value" in turn:  # ShareGPT
        turn = {"role": turn.get("from"), "content": turn["value"]}
    role = _SPEAKERS.get(str(turn.get("role")).strip().lower())
    if role is None:
        raise ValueError(
            "needs a role: system, developer, user, assistant or tool. If this list holds rows, "
            "and is no conversation, name it with --rows."
        )

    content: Any = turn.get("refusal") if turn.get("content") is None else turn["content"]
    calls = turn.get("tool_calls") or ([turn["function_call"]] if turn.get("function_call") else [])
    if content is None and not calls:
        raise ValueError("has no content. Fill it in, or delete the message.")
    results = []
    if isinstance(content, list | dict):
        blocks = content if isinstance(content, list) else [content]
        calls = [*calls, *(each for each in blocks if _type_of(each) == "tool_use")]
        results = [each for each in blocks if _type_of(each) == "tool_result"]
        content = _parts(blocks, place) or ""
    else:
        content = text(content, place)

    for result in results:  # which Anthropic puts in the user's turn
        reply = {"tool_call_id": result["tool_use_id"], "content": result.get("content") or ""}
        yield from _messages({"role": "tool", **reply}, place)
    if content or not results:
        rest = {key: v for key, v in turn.items() if key not in ("tool_calls", "function_call")}
        message = plain(rest, place) | {"role": role, "content": content}
        yield message | ({"tool_calls": [_call(c, place) for c in calls]} if calls else {})


def _type_of(block: Any) -> object:
    return block.get("type", "text") if isinstance(block, dict) else "text"


def _parts(blocks: list[Any], place: Place) -> list[dict[str, Any]]:
    parts = []
    for block in blocks:
        kind = _type_of(block)
        if kind in _TEXTS:
            fields = block if isinstance(block, dict) else {"text": block}
            parts.append(
                plain(fields, place) | {"type": "text", "text": text(fields["text"], place)}
            )
        elif kind in ("image_url", "input_image") or (kind == "image" and "source" in block):
            parts.append({"type": "image", "image": _address(block)})
        elif kind in _INSPECTS_OWN and kind in block:
            parts.append(plain(block, place))
        elif kind not in (*_PRIVATE, "tool_use", "tool_result"):
            raise ValueError(f"has a part of type {kind!r}. evalbank reads text, images and tools.")
    return parts


def _address(image: dict[str, Any]) -> str:
    source = image.get("image_url") or image["source"]
    if isinstance(source, str):
        return str(source)
    return str(source.get("url") or f"data:{source['media_type']};base64,{source['data']}")


def _call(call: dict[str, Any], place: Place) -> dict[str, Any]:
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = str(function.get("name") or function["function"])
    arguments = function.get("arguments") or function.get("input") or function.get("args") or {}
    with suppress(ValueError, RecursionError):
        while isinstance(arguments, str):  # OpenAI's are JSON text, at times twice over
            arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        raise ValueError(f"calls {name!r} with arguments that are not a JSON object. Mend them.")
    arguments = plain(arguments, place, keep_spelling=False)
    return {"id": str(call.get("id") or name), "function": name, "arguments": arguments}
