"""Sharing out the pieces of files: to this process, to every core, or to a Dask cluster.

joblib is imported late, because that is slow and a small scan has no need of it.
"""

from collections.abc import Iterator
from dataclasses import replace

from heldout.evalbank.errors import BadInput, needs_extra
from heldout.evalbank.leaking.index import Index
from heldout.evalbank.leaking.pieces import PieceResult, search_piece
from heldout.evalbank.leaking.streams import PIECE_BYTES, Piece

Batch = list[Piece]

_COST_OF_A_FILE = 20_000  # opening one takes about as long as searching this many bytes
_worker_index: Index  # set only in a worker process, as it starts


def search_all(pieces: list[Piece], index: Index, scheduler: str | None) -> Iterator[PieceResult]:
    """A result for each piece, in order."""
    batches = _batches(pieces)
    if scheduler and not _has_pipe(pieces):
        yield from _search_on_cluster(batches, index, scheduler)
    elif len(batches) > 1 and not _has_pipe(pieces) and _can_start_workers():
        yield from _search_on_every_core(batches, index)
    else:
        for piece in pieces:
            yield search_piece(piece, index)


def _batches(pieces: list[Piece]) -> list[Batch]:
    """Small files travel together, so that each task is worth sending."""
    batches: list[Batch] = []
    room = 0
    for piece in pieces:
        if room <= 0:
            batches.append([])
            room = PIECE_BYTES
        absolute = replace(piece, path=piece.path.absolute())  # a worker has its own folder
        batches[-1].append(absolute)
        room -= piece.size + _COST_OF_A_FILE
    return batches


def _has_pipe(pieces: list[Piece]) -> bool:
    """A pipe can be read only by the process that was given it."""
    return not all(piece.path.is_file() for piece in pieces)


def _can_start_workers() -> bool:
    """If not, as on one core, joblib would run the tasks here, and without their initializer."""
    import joblib

    with joblib.parallel_config("loky"):
        return bool(joblib.effective_n_jobs(-1) > 1)


def _search_on_every_core(batches: list[Batch], index: Index) -> Iterator[PieceResult]:
    """Each worker is given the index once. A new index gets new workers."""
    from joblib import Parallel, delayed

    parallel = Parallel(
        n_jobs=-1,
        backend="loky",
        return_as="generator",
        batch_size=1,
        initializer=_start_worker,
        initargs=(index,),
    )
    for results in parallel(delayed(_search_in_worker)(batch) for batch in batches):
        yield from results


def _start_worker(index: Index) -> None:
    global _worker_index
    _worker_index = index


def _search_in_worker(batch: Batch) -> list[PieceResult]:
    return _search_batch(batch, _worker_index)


def _search_on_cluster(batches: list[Batch], index: Index, scheduler: str) -> Iterator[PieceResult]:
    """An index that is scattered goes to each worker only once."""
    with needs_extra("--scheduler", "dask"):
        from distributed import Client
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"no Dask scheduler answers at {scheduler}: {error}.") from None
    with client:
        try:
            shared = client.scatter(index, hash=False, timeout=60)
        except TimeoutError:
            raise BadInput(f"the cluster at {scheduler} has no workers. Start some.") from None
        for task in client.map(_search_batch, batches, index=shared, pure=False):
            yield from task.result()


def _search_batch(batch: Batch, index: Index) -> list[PieceResult]:
    return [search_piece(piece, index) for piece in batch]
