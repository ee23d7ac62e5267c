"""What ``compare`` found. ``--json`` prints exactly this."""

from typing import Literal

from msgspec import Struct

from heldout.evalbank.bank import Looks

Gate = Literal["worse", "not-within"]
Verdict = Literal["better", "worse", "cannot tell"]


class Rate(Struct):
    value: float
    low: float
    high: float
    n: int


class Judge(Struct, kw_only=True):
    """How one run's judge does against people's marks."""

    marks: int
    score: float  # its own, uncorrected
    weight: float  # in the correction. At 0, the marks stand alone.
    false_passes: Rate | None = None  # among the answers that people failed
    false_fails: Rate | None = None  # among those that they passed


class HalfResult(Struct, kw_only=True):
    """One half's scores. ``low`` and ``high`` bound B minus A or, for a single run, A."""

    n: int
    families: int  # counting a question with no relative as one
    rows: int  # more than n, if questions were repeated
    a: float
    a_low: float
    a_high: float
    b: float | None = None
    b_low: float | None = None
    b_high: float | None = None
    difference: float | None = None
    low: float
    high: float
    p: float | None = None
    verdict: Verdict | None = None
    worst_loss: float | None = None  # allowing for rare, large ones that were not seen
    needed: int | None = None  # questions that would tell, when these cannot
    needed_for: float | None = None  # the difference that they would show
    wins: int | None = None  # questions on which B did better
    losses: int | None = None
    method: str
    judges: list[Judge] = []  # one for each run, if there are marks


class Slice(Struct, kw_only=True):
    """As for a half, but ``p`` and the interval allow for the number of slices."""

    half: str
    name: str
    n: int
    a: float
    b: float | None = None
    difference: float | None = None
    low: float
    high: float
    p: float | None = None
    verdict: Verdict | None = None


class Ranked(Struct):
    run: str
    number: int  # for --runs
    score: float
    low: float
    high: float
    p: float  # against the leader, after Holm's correction
    tied: bool  # whether it cannot be told from the leader, as the leader itself cannot


class Gap(Struct):
    """The gain on the tuning half, less the gain on the held-out half."""

    difference: float
    low: float
    high: float


class Changed(Struct):
    id: str
    a: float
    b: float
    text: str | None


class Comparison(Struct, kw_only=True):
    """The outcome of ``compare``. ``ok`` is false only when a ``fail_on`` gate fails."""

    ok: bool = True
    finding: str = ""  # in one sentence
    runs: list[str]
    score: str
    lower_is_better: bool = False
    shares: bool = True  # whether every score lies between 0 and 1
    halves: dict[str, HalfResult] = {}  # in a ranking, the leader's
    ranking: list[Ranked] = []
    by: str | None = None
    slices: list[Slice] = []
    gap: Gap | None = None
    overfitted: bool = False
    gate: Gate | None = None
    margin: float | None = None
    failed: list[str] = []  # the halves that failed the gate
    changed: list[Changed] = []  # never in the held-out half
    looks: Looks | None = None
    warnings: list[str] = []

    def text(self) -> str:
        """The report, as the command prints it."""
        from heldout.evalbank.comparing.printing import for_terminal

        return "\n".join(line.text for line in for_terminal(self))

    def markdown(self) -> str:
        """The report, as ``--markdown`` prints it."""
        from heldout.evalbank.comparing.printing import for_pull_request

        return "\n".join(line.text for line in for_pull_request(self))
