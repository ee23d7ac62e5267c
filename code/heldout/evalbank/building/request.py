"""What a command was asked to do, and the config that results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from heldout.evalbank import config as configs
from heldout.evalbank.bank import Folder
from heldout.evalbank.config import Config, Options, Source
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.progress import Progress
from heldout.evalbank.questions import HALVES

Paths = Sequence[str | Path]


@dataclass
class Request:
    config: Path
    progress: Progress
    sources: Paths = ()
    seen: Paths = ()
    options: Options = field(default_factory=Options)
    new_split: bool = False
    only_checking: bool = False
    release: Sequence[str] = ()
    release_all: bool = False


def configure(request: Request, saved: Config | None) -> tuple[Config, dict[int, dict[str, Any]]]:
    """The config with this run's sources and settings, and the options for each source named."""
    config = configs.updated(saved or Config(), request.options)
    given = request.options.given(Source)
    named = set()
    for path, seen in [*((p, False) for p in request.sources), *((p, True) for p in request.seen)]:
        for number in _find_or_add(config, configs.relative(path, request.config), given):
            config.sources[number].seen |= seen
            named.add(number)
    if not config.sources and saved is None:
        raise configs.missing(request.config)
    if not config.sources:
        problem = "this lists no sources. Add some with: evalbank build FILE..."
        raise BadInput(problem, Place(str(request.config)))
    return config, dict.fromkeys(named or range(len(config.sources) if given else 0), given)


def _find_or_add(config: Config, path: str, given: dict[str, Any]) -> list[int]:
    # Each sheet of a workbook is a source of its own.
    sheet = given.get("sheet") if path.lower().endswith(".xlsx") else None
    found = [
        number
        for number, source in enumerate(config.sources)
        if source.path == path and (sheet is None or source.sheet in (None, sheet))
    ]
    if not found:
        config.sources.append(Source(path, sheet=sheet))
    return found or [len(config.sources) - 1]


def require_a_safe_start(
    request: Request,
    saved: Config | None,
    config: Config,
    folder: Folder,
    on_disk: dict[Path, bytes],
) -> None:
    if saved is None and on_disk:
        # The folder may be another bank's, or hold someone's own files under our names.
        others = [
            path
            for path in request.config.parent.glob("*.toml")
            if _builds_into(path, config.folder)
        ]
        if others or folder.lock not in on_disk:
            owner = (
                f"belongs to {others[0]}" if others else "holds files that a build would replace"
            )
            raise BadInput(
                f"this folder {owner}. Choose another with --folder.", Place(str(folder.path))
            )
    evidence = [folder.lock, *map(folder.half, HALVES)]
    if saved and saved.folder != config.folder:
        former = Folder.of(request.config, saved)
        if former.read() and former.path.resolve() != folder.path.resolve():
            raise BadInput(
                f"the split is here, and must not be left behind. Move this folder to "
                f"{folder.path}, and run the command again.",
                Place(str(former.path)),
            )
    if saved and not request.new_split and not any(path in on_disk for path in evidence):
        raise BadInput(
            "the lock and both halves are missing, and a new split could hold out questions that "
            "were tuned on. Restore them from git or, if there never was one, use --new-split.",
            Place(str(folder.lock)),
        )


def _builds_into(path: Path, folder: str) -> bool:
    try:
        other = configs.load(path)
    except BadInput:
        return False
    return bool(other.sources) and other.folder == folder
