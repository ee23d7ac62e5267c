"""``evalbank leaks``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from heldout.evalbank.cli.responses import BAD_INPUT, CLEAN, FINDING, Response
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.leaking import MODEL, SIMILARITY, Leak, Scan, leaks
from heldout.evalbank.lines import Line, abridged, count, warned
from heldout.evalbank.progress import Progress

_MOST_NAMED = 5


def add_arguments(command: ArgumentParser) -> None:
    command.usage = "%(prog)s PATH [PATH ...] [options]"
    add = command.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file or folder to search")
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="in folders, skip what this matches, as .gitignore would; may be repeated",
    )
    add("--paraphrases", action="store_true", help="find rewordings too; far slower")
    add("--model", metavar="NAME", help=f"its model or folder; default: {MODEL}")
    add(
        "--similarity", type=float, metavar="LEAST", help=f"for a paraphrase; default: {SIMILARITY}"
    )
    add("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")
    add("--as-built", action="store_true", help="do not compare the bank with its sources")


def run(arguments: Namespace, progress: Progress) -> Scan:
    model, similarity = arguments.model, arguments.similarity
    if (model is not None or similarity is not None) and not arguments.paraphrases:
        raise BadInput("--model and --similarity are for --paraphrases. Add that.")
    return leaks(
        *arguments.paths,
        exclude=arguments.exclude,
        paraphrases=arguments.paraphrases,
        model=MODEL if model is None else model,
        similarity=SIMILARITY if similarity is None else similarity,
        scheduler=arguments.scheduler,
        as_built=arguments.as_built,
        config=arguments.config,
        progress=progress,
    )


def respond(report: Scan, arguments: Namespace) -> Response:
    return Response(_describe(report), _status(report))


def _status(report: Scan) -> int:
    if report.leaks:
        return FINDING
    return CLEAN if report.ok else BAD_INPUT


def _describe(report: Scan) -> Iterator[Line]:
    size = f"{report.bytes / 1e6:,.1f} MB" if report.bytes >= 1e5 else count(report.bytes, "byte")
    wanted = count(report.questions, "held-out question")
    yield Line(f"Searched {count(report.files, 'file')} ({size}) for {wanted}.")
    for why, paths in report.skipped_paths.items():
        more = report.skipped[why] - _MOST_NAMED
        names = ", ".join(paths[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        yield Line(f"Skipped ({why}): {names}")
    yield from abridged(_leak(leak) for leak in report.leaks)
    yield from abridged(
        Line(f"  {each.path} was not read: {each.reason}", "error", Place(each.path))
        for each in report.unread
    )
    if report.leaks:
        leaked = len({leak.id for leak in report.leaks})
        yield Line(f"Found {leaked:,} of them, in {count(len(report.leaks), 'place')}.")
        yield Line("Take them out. If a prompt was tuned with one, also: evalbank release ID")
        if any(leak.part == "context" for leak in report.leaks):
            yield Line("If a file is meant to hold contexts, as a knowledge base is, --exclude it.")
    if report.stale:
        yield Line("Not clean: the sources may have questions that were not looked for.")
    if report.unread:
        yield Line(
            f"Not clean: {count(len(report.unread), 'file')} could not be read. Mend or --exclude."
        )
    if report.ok:
        yield Line("No leak found.")
    yield from warned(report.warnings)


def _leak(leak: Leak) -> Line:
    place = Place(leak.path, leak.line)
    part = f"the {leak.part} of " if leak.part else ""
    what = (
        f"holds {part}question {leak.id}"
        if leak.similarity is None
        else f"resembles question {leak.id} ({leak.similarity:.2f})"
    )
    return Line(f"  {place} {what}", "error", place)
