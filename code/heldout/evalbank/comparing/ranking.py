"""Many runs, best first, and which of them cannot be told from the leader."""

from heldout import stats
from heldout.evalbank.comparing.evidence import Evidence
from heldout.evalbank.comparing.report import Ranked


def rank(evidence: Evidence, names: list[str]) -> tuple[list[Ranked], int]:
    """The ranking, and the position of its leader among the runs as they were given."""
    scores = [evidence.score(run) for run in range(len(names))]
    leader, *others = sorted(
        range(len(names)), key=lambda run: -evidence.upwards * scores[run].value
    )
    p_values = [1.0, *stats.holm([evidence.p(leader, run) for run in others]).tolist()]
    ranking = [
        Ranked(
            names[run], run + 1, scores[run].value, scores[run].low, scores[run].high, p, p >= 0.05
        )
        for run, p in zip([leader, *others], p_values, strict=True)
    ]
    return ranking, leader
