"""Files of results, for `compare`."""

from banks import write_rows


def run(name, scores):
    pairs = scores.items() if isinstance(scores, dict) else enumerate(scores)
    return write_rows(name, [{"id": id, "score": score} for id, score in pairs])


def runs(both=0, only_a=0, only_b=0, neither=0):
    a = [1] * both + [1] * only_a + [0] * only_b + [0] * neither
    b = [1] * both + [0] * only_a + [1] * only_b + [0] * neither
    return run("a.csv", a), run("b.csv", b)


def gaining(ids, tuning, heldout, name="b.csv"):
    """A run with this many right in each half."""
    right = {*ids["tuning"][:tuning], *ids["heldout"][:heldout]}
    return run(name, {id: int(id in right) for id in ids["tuning"] + ids["heldout"]})
