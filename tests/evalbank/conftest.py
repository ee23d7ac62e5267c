import os
import shutil
from collections import namedtuple
from pathlib import Path

import pytest

from banks import half, unrelated, write_rows
from heldout.evalbank import build
from heldout.evalbank.cli import main

Result = namedtuple("Result", "status text")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


@pytest.fixture
def evalbank(capsys):
    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, "".join(capsys.readouterr()))

    return run


@pytest.fixture(scope="session")
def public():
    folder = os.environ.get("HELDOUT_PUBLIC_DATA")
    if not folder:
        pytest.skip("set HELDOUT_PUBLIC_DATA to a folder of the public data sets")
    return Path(folder)


@pytest.fixture
def client(root):
    def find(name):
        path = shutil.which(name, path=f"{root}/.clients/bin:{root}/.clients/node_modules/.bin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("run `make clients` first")
        return path

    return find


@pytest.fixture
def ids():
    """Those of each half, in a bank of 80."""
    build(write_rows("q.jsonl", unrelated(80)))
    return {name: [row["id"] for row in half(name)] for name in ("tuning", "heldout")}
