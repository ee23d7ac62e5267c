"""Parquet as text: a line for each row, with a tab between its strings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from heldout.evalbank.arrays import Indices
from heldout.evalbank.leaking.wrapping import BREAK


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def row_groups(path: Path) -> int:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        return int(file.num_row_groups)


def lines(path: Path, groups: range | None) -> Iterator[bytes]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        for batch in file.iter_batches(256, row_groups=groups, use_threads=False):
            cells: list[list[bytes]] = [[] for _ in range(batch.num_rows)]
            for column in batch.columns:
                for row, string in _strings(column, np.arange(batch.num_rows)):
                    cells[row].append(string)
            yield b"".join(b"\t".join(row).replace(b"\n", BREAK) + b"\n" for row in cells)


def _strings(array: Any, rows: Indices) -> Iterator[tuple[int, bytes]]:
    """Each string and its row, however deep. Other values, such as times, are never converted."""
    import pyarrow as pa
    from pyarrow.compute import list_value_length

    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        yield from _strings(array.storage, rows)
    elif pa.types.is_dictionary(kind):
        yield from _strings(array.dictionary_decode(), rows)
    elif pa.types.is_struct(kind):
        for field in array.flatten():
            yield from _strings(field, rows)
    elif pa.types.is_map(kind):
        yield from _strings(array.cast(pa.list_(kind.field(0).type)), rows)
    elif pa.types.is_nested(kind):  # some sort of list
        lengths = list_value_length(array).fill_null(0).to_numpy()
        yield from _strings(array.flatten(), np.repeat(rows, lengths))
    elif "string" in str(kind) or "binary" in str(kind):
        strings = zip(rows.tolist(), array.cast(pa.large_binary()).to_pylist(), strict=True)
        is_text = "string" in str(kind)  # but some writers store text as bytes, beside images
        yield from (
            (row, each) for row, each in strings if each and (is_text or 0 not in each[:100])
        )
