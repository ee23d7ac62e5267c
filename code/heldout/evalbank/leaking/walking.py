"""Which files to search."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.leaking.ignoring import ignored_in, is_repository, tracked_though_ignored
from heldout.evalbank.leaking.report import Unread

_NO_TEXT = GitIgnoreSpec.from_lines(
    f"*.{suffix}"
    for suffixes in (
        "png jpg jpeg gif webp avif bmp ico tif tiff heic",
        "mp3 wav flac ogg mp4 mov webm woff woff2 ttf otf pyc ds_store",
    )
    for suffix in suffixes.split()
)


@dataclass
class Selection:
    files: list[Path]
    skipped: dict[str, list[str]]  # files and folders, by reason
    unread: list[Unread]


def select_files(named: Sequence[Path], bank_files: set[Path], exclude: Sequence[str]) -> Selection:
    """A file that is named is always searched. The rules apply to what is found in a folder."""
    walk = _Walk(bank_files)
    files: list[Path] = []
    for path in sorted(named, key=Path.is_dir):
        if not path.exists():
            raise BadInput("there is no such file or folder. Check it.", Place(str(path)))
        if path.is_dir():
            files += walk.tree(path, _Exclusions(exclude, path))
        elif walk.is_new(path):
            files.append(path)
    skipped = defaultdict(list)
    for path, reason in walk.skipped.items():
        if _real(path) not in walk.visited:  # it may have been reached another way
            skipped[reason].append(f"{path}{os.sep if path.is_dir() else ''}")
    return Selection(files, dict(skipped), [Unread(str(p), why) for p, why in walk.unread.items()])


class _Exclusions:
    """The ``--exclude`` patterns, which start from the named folder or else the current one."""

    def __init__(self, patterns: Sequence[str], folder: Path) -> None:
        self.spec = GitIgnoreSpec.from_lines([_checked(pattern) for pattern in patterns])
        self.starts = [_absolute(folder), _absolute(Path())]

    def match(self, path: Path) -> bool:
        absolute, ending = _absolute(path), "/" if path.is_dir() else ""
        for start in self.starts:
            if absolute.is_relative_to(start):
                name = absolute.relative_to(start).as_posix() + ending
                if (verdict := self.spec.check_file(name).include) is not None:
                    return verdict
        return False


@dataclass
class _Walk:
    bank_files: set[Path]  # its own files and its sources, resolved
    skipped: dict[Path, str] = field(default_factory=dict)
    unread: dict[Path, str] = field(default_factory=dict)
    visited: set[Path] = field(default_factory=set)  # resolved, as are the tops
    tops: set[Path] = field(default_factory=set)  # the folders that git was asked about

    def tree(self, top: Path, excluded: _Exclusions) -> Iterator[Path]:
        """The files below a folder that is named, is linked, or is a repository."""
        real = _real(top)
        if real in self.tops:
            return
        self.tops.add(real)
        try:
            ignored = ignored_in(top)
            tracked = tracked_though_ignored(top)
        except OSError:  # git could not start, as in a folder that is closed to us
            ignored, tracked = set(), []
        yield from self._folder(top, ignored, excluded)
        for path in tracked:
            if not self._reason_to_skip(path, set(), excluded) and self.is_new(path):
                yield path

    def is_new(self, path: Path) -> bool:
        """Links can lead to one file twice, or round in a circle."""
        real = _real(path)
        is_new = real not in self.visited
        self.visited.add(real)
        return is_new

    def _folder(self, folder: Path, ignored: set[Path], excluded: _Exclusions) -> Iterator[Path]:
        self.visited.add(_real(folder))  # it is entered again from a top, whose rules may differ
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            self.unread[folder] = error.strerror or str(error)
            return
        for path in entries:
            if path.name == ".git":
                continue
            if reason := self._reason_to_skip(path, ignored, excluded):
                self.skipped[path] = reason
            elif path.is_file():
                if self.is_new(path):
                    yield path
            elif not path.is_dir():
                self.unread[path] = "this is a broken link, a pipe or a device"
            elif path.is_symlink() or is_repository(path):
                yield from self.tree(path, excluded)
            else:
                yield from self._folder(path, ignored, excluded)

    def _reason_to_skip(self, path: Path, ignored: set[Path], excluded: _Exclusions) -> str | None:
        if excluded.match(path):
            return "excluded"
        if path in ignored:
            return "ignored by git"
        if _real(path) in self.bank_files and not path.is_symlink():
            return "the bank's own"
        if _NO_TEXT.match_file(path.name.lower()) and path.is_file():
            return "images and the like"
        return None


def _checked(pattern: str) -> str:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        raise BadInput(
            f"--exclude {pattern} is not a pattern that .gitignore could hold."
        ) from None
    return pattern.removeprefix("./")


def _real(path: Path) -> Path:
    """Unlike ``Path.resolve``, this does not fail on a link to itself."""
    return Path(os.path.realpath(path))


def _absolute(path: Path) -> Path:
    """Without following links, since patterns match the names that a user sees."""
    return Path(os.path.normpath(path.absolute()))
