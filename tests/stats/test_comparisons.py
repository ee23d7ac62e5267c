import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats as scipy
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from heldout.stats import gain, gap, holm, p_of_gain, questions_needed, score, wilson
from simulated_runs import GRADED


def scores(wins, losses, ties):
    return [0] * wins + [1] * losses + [1] * ties, [1] * wins + [0] * losses + [1] * ties


@given(st.integers(0, 40), st.integers(0, 40), st.integers(0, 60))
def test_p_is_exact_mcnemar_and_the_interval_agrees(wins, losses, ties):
    ties += not wins + losses
    result = gain(*scores(wins, losses, ties))
    interval = result.estimate
    assert result.p == pytest.approx(mcnemar([[ties, wins], [losses, 0]], exact=True).pvalue)
    assert (result.p < 0.05) == (interval.low > 0 or interval.high < 0)
    assert -1 <= interval.low <= interval.value <= interval.high <= 1
    assert interval.low < interval.high


@pytest.mark.parametrize(("wins", "losses", "n"), [(8, 1, 100), (9, 2, 44), (209, 152, 1319)])
def test_the_melded_interval_is_its_definition_by_simulation(wins, losses, n):
    rng, changed = np.random.default_rng(0), wins + losses

    def limit(ahead, behind):
        won = rng.beta(ahead, behind + 1, 10**6)
        more = np.quantile(won, 0.025) < 0.5
        return np.quantile(
            rng.beta(changed + more, n - changed + 1 - more, 10**6) * (2 * won - 1), 0.025
        )

    interval = gain(*scores(wins, losses, n - changed)).estimate
    assert (interval.low, interval.high) == pytest.approx(
        (limit(wins, losses), -limit(losses, wins)), abs=1e-3
    )


SCORE = st.sampled_from([0, 0.5, 1, 7.5]) | st.floats(-5, 5, width=16)


@given(st.lists(st.tuples(SCORE, SCORE, st.integers(0, 12)), min_size=1, max_size=40))
def test_any_scores_in_any_families_get_an_interval_that_agrees_with_p(rows):
    a, b, families = zip(*rows, strict=True)
    result, swapped = gain(a, b, families), gain(b, a, families)
    interval = result.estimate
    assert (result.p < 0.05) == (interval.low > 0 or interval.high < 0)
    assert interval.low <= interval.value <= interval.high
    assert interval.low < interval.high
    assert (swapped.p, swapped.estimate.low) == pytest.approx((result.p, -interval.high), abs=1e-9)
    assert score(a, families).low < score(a, families).high


def test_without_families_it_is_a_t_test_with_two_more_differences():
    a, b = np.random.default_rng(0).integers(1, 4, (2, 30))
    result = gain(a, b)
    for estimate, imagined in (result.estimate, 2), (result.cautious, 3):
        expected = scipy.ttest_1samp([*(b - a), -imagined, imagined], 0)
        assert (estimate.low, estimate.high) == pytest.approx(expected.confidence_interval())
    assert (
        result.p == p_of_gain(a, b) == pytest.approx(scipy.ttest_1samp([*(b - a), -2, 2], 0).pvalue)
    )


@pytest.mark.parametrize("kind", ["continuous", "heavy-tailed", "ratings", "rare changes"])
@pytest.mark.parametrize("n", [100, 400])
def test_graded_scores_have_nearly_the_power_of_a_t_test(kind, n):
    rng = np.random.default_rng(0)
    equal, apart = ([GRADED[kind](rng, n, size) for _ in range(4000)] for size in (0, 2.4 / n**0.5))
    by_t = scipy.ttest_rel(*np.transpose(apart, (1, 0, 2)), axis=1).pvalue
    assert np.mean([p_of_gain(*runs) < 0.05 for runs in equal]) <= 0.055
    assert np.mean([p_of_gain(*runs) < 0.05 for runs in apart]) >= np.mean(by_t < 0.05) - 0.1


def test_the_cautious_interval_allows_for_a_rare_large_loss():
    rng, covered = np.random.default_rng(0), []
    for _ in range(1000):
        a = rng.uniform(0.8, 0.9, 100)
        b = np.where(rng.random(100) < 0.02, 0, a + rng.normal(0, 0.005, 100))
        covered.append(gain(a, b).cautious.low <= -0.02 * 0.85)
    assert np.mean(covered) >= 0.95


@pytest.mark.parametrize("n", [20, 100])
def test_one_runs_interval_covers_for_skewed_scores(n):
    intervals = map(score, np.random.default_rng(0).beta(8, 1, (2000, n)))
    assert np.mean([each.low <= 8 / 9 <= each.high for each in intervals]) >= 0.94


@settings(max_examples=20)  # statsmodels collects garbage at each call
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_holm_is_statsmodels(p):
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def test_with_many_families_it_nears_the_cluster_robust_interval():
    a, b, families = simulate(np.random.default_rng(0), 4000, "large", shift=0.05)
    fit = sm.OLS(b - a, np.ones(len(a))).fit(cov_type="cluster", cov_kwds={"groups": families})
    interval = gain(a, b, families).estimate
    assert (interval.low, interval.high) == pytest.approx(fit.conf_int()[0], abs=0.002)


def test_the_gap_between_two_shares_is_newcombes():
    between = gap(wilson(56, 70), wilson(48, 80))
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert (between.low, between.high) == pytest.approx(expected)


def test_millers_power_example():
    assert questions_needed(0.03, 1 / 9) == 969


SIZES = {"none": [1], "small": [1, 1, 1, 2, 3], "large": [1, 1, 1, 1, 2, 5, 10]}


def simulate(rng, n, families, shift, accuracy=0.7, repeats=1):
    """A family is right or wrong together, mostly, and that is the worst case for an interval."""
    labels = np.repeat(np.arange(n), rng.choice(SIZES[families], n))[:n]

    def luck():
        shared = rng.random((n, repeats))[labels]
        return np.where(rng.random((n, repeats)) < 0.8, shared, rng.random((n, repeats)))

    first = luck()
    second = np.where(rng.random(n)[labels, None] < 0.5, first, luck())
    return (first < accuracy).mean(axis=1), (second < accuracy + shift).mean(axis=1), labels


@pytest.mark.parametrize("n", [20, 100, 1000])
@pytest.mark.parametrize("families", SIZES)
@pytest.mark.parametrize(
    ("shift", "accuracy", "repeats"), [(0, 0.7, 1), (0.15, 0.7, 1), (0.04, 0.95, 1), (0, 0.5, 3)]
)
def test_intervals_cover_and_equal_prompts_are_seldom_called_different(
    n, families, shift, accuracy, repeats
):
    rng = np.random.default_rng(0)
    # Nearest to the limit, the simulation's own error must be small beside a point.
    trials = 10_000 if (n, shift) == (1000, 0) else 2000
    samples = (simulate(rng, n, families, shift, accuracy, repeats) for _ in range(trials))
    intervals = (gain(*sample).estimate for sample in samples)
    covered = np.mean([each.low <= shift <= each.high for each in intervals])
    assert covered >= (0.93 if shift else 0.94)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("accuracy", [0.5, 0.95])
def test_one_runs_interval_covers_with_families(n, accuracy):
    rng = np.random.default_rng(0)
    samples = (simulate(rng, n, "large", 0, accuracy) for _ in range(2000))
    intervals = (score(a, families) for a, _, families in samples)
    assert np.mean([each.low <= accuracy <= each.high for each in intervals]) >= 0.93
