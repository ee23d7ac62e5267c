"""What ``.gitignore`` files say about a folder, according to git."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from heldout.evalbank.git import ask_git


def ignored_in(folder: Path) -> set[Path]:
    """The files and folders that match, tracked or not. Git enters no link or other repository.

    Rules from above the folder do not count, since whoever named it meant it to be searched.
    """
    if not shutil.which("git"):
        return set()
    # An empty repository stands in for the real one, so there need not be a real one.
    with TemporaryDirectory() as empty:
        ask_git(Path(empty), "init", "--bare", "--template=")
        which = ("--others", "--ignored", "--exclude-per-directory=.gitignore")
        listing = ask_git(folder, *_options(folder, empty), "ls-files", "-z", "--directory", *which)
    paths = set(_paths(folder, listing))
    # Git also lists a folder that merely holds nothing but ignored files.
    return paths - {path.parent for path in paths}


def tracked_though_ignored(folder: Path) -> list[Path]:
    """.gitignore has no say over a file that is already in git."""
    if not shutil.which("git"):
        return []
    listing = ask_git(folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    return [path for path in _paths(folder, listing) if path.is_file()]


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _options(top: Path, git_folder: str) -> list[str]:
    """Only .gitignore files count, so that one person's own settings cannot hide a leak."""
    return [
        *("--git-dir", git_folder, "--work-tree", str(top.resolve())),
        *("-c", f"core.excludesFile={os.devnull}", "-c", "core.ignoreCase=false"),
    ]


def _paths(folder: Path, listing: bytes | None) -> list[Path]:
    if listing is None:
        return []
    return [folder / os.fsdecode(name) for name in listing.split(b"\0") if name]
