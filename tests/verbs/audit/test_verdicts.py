"""Plausible data that must not get a confident wrong verdict."""

import numpy as np
import pytest

import sumtrace
from sumtrace.stats.bootstrap import t_interval, with_method_reach
from sumtrace.stats.decisions import decide
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures

INVENTED = "Parliament voted to abolish inheritance tax."


def drawn(k):
    return lambda rng: rng.sample(range(12), k)


def audited(rows, method="bigram"):
    return sumtrace.audit(rows, method=method).systems["mine"]


def test_lead_k_is_lead_3_at_equal_length(copying):
    system = audited(copying(120, reference=range(3), mine=lambda rng: range(rng.randint(2, 8))))
    assert system.verdict == "later"
    assert system.length_matched_shift.value == pytest.approx(0, abs=0.01)
    assert "length explains" in system.explanation


def test_random_6_is_random_3_at_equal_length(copying):
    system = audited(copying(200, reference=drawn(3), mine=drawn(6)))
    matched = system.length_matched_shift
    assert matched.low <= system.shift.low < 0 < system.shift.high <= matched.high
    assert matched.value == pytest.approx(0, abs=0.02)


def test_a_wordier_copy_has_no_shift_at_any_length(copying):
    rows = copying(40, reference=drawn(3))
    for row in rows:
        wordy = [f"It is worth noting that, in fact, {text}" for text in row["reference"]]
        row["summaries"]["mine"] = wordy
    system = audited(rows, "fast")
    assert system.verdict == "equivalent"
    assert system.length_matched_shift.value == pytest.approx(0, abs=0.005)


def test_lengths_that_do_not_overlap_are_neither_blamed_nor_cleared(copying):
    system = audited(copying(reference=range(2), mine=range(6)))
    assert (system.verdict, system.length_matched_shift) == ("later", None)
    assert "run it at that length" in system.explanation
    assert "explains" not in system.explanation


def test_a_real_shift_is_not_blamed_on_length(copying):
    late = lambda rng: rng.sample(range(6, 12), rng.randint(2, 5))  # noqa: E731
    system = audited(copying(80, reference=drawn(3), mine=late))
    assert system.length_matched_shift.value == pytest.approx(0.25, abs=0.05)
    assert "explains" not in system.explanation


def test_copies_of_a_document_are_one_unit(copying):
    rows = copying(10, reference=drawn(3), mine=lambda rng: rng.sample(range(5), 3))
    many = [
        row | {"id": f"{row['id']}-{n}", "document_sentences": [*row["document_sentences"], f"{n}"]}
        for row in rows
        for n in range(5)
    ]
    system, alone = audited(many), audited(many[::5])
    assert (system.documents, system.paired, system.verdict) == (50, 10, "inconclusive")
    assert system.shift.error == pytest.approx(alone.shift.error)
    assert system.caveats[0].kind == "copies"


def test_invented_summaries_are_said_first_and_leave_no_match(copying):
    rows = copying(36, reference=(1, 5), mine=(1, 5))
    for row in rows[::3]:
        row["summaries"]["mine"] = INVENTED
    result = sumtrace.audit(rows)
    system = result.systems["mine"]
    assert system.explanation.startswith("12 of its 36 summaries (33%) have no source at all")
    assert result.warnings[0].startswith("mine: 12 of its 36")
    assert (system.verdict, system.skipped_rate.value) == ("inconclusive", pytest.approx(1 / 3))
    assert system.finding.startswith("What remains")


def test_a_baselines_losses_are_said_too(copying):
    rows = copying(30, reference=(1, 5), mine=(9,))
    for row in rows[:6]:
        row["reference"] = INVENTED
    assert audited(rows, "fast").explanation.startswith("6 of the baseline's 30 summaries")


@pytest.mark.parametrize(("method", "kinds"), [("bigram", ["uncalibrated"]), ("fast", [])])
def test_an_uncalibrated_method_warns_of_paraphrase(copying, method, kinds):
    system = audited(copying(reference=(1,), mine=(9,)), method)
    assert [caveat.kind for caveat in system.caveats] == kinds


def test_the_methods_error_follows_the_difference_in_paraphrase(sample):
    rows = [row | {"summaries": {"twin": row["reference"]}} for row in sample]
    result = sumtrace.audit(rows, ["lead-3"])
    twin, copier = result.systems["twin"], result.systems["lead-3"]
    assert twin.position.method_error > 0.005
    assert (twin.shift.method_error, copier.position.method_error) == (None, None)
    assert copier.shift.method_error == pytest.approx(twin.position.method_error, rel=0.1)


def test_no_number_of_documents_outgrows_the_methods_error():
    sampling, fixed = t_interval(0.03, 0.02, 100), t_interval(0.03, 0.002, 100, method_error=0.02)
    assert [each.units_needed for each in decide([sampling], [100], 0.02)] == [349]
    assert [each.units_needed for each in decide([fixed], [100], 0.02)] == [None]


@pytest.mark.parametrize(
    ("pull", "drift", "finding"),
    [(-0.1, 0.05, "below"), (0.1, 0, "inconclusive"), (-0.1, 0.1, "inconclusive")],
)
def test_a_verdict_must_survive_the_error_in_its_direction(pull, drift, finding):
    shift = with_method_reach(t_interval(-0.1, 0.01, 100), pull, drift, 100, (-1, 1))
    assert decide([shift], [100], 0.02)[0].finding == finding
    assert (shift.high < 0) == (finding == "below")


def test_systems_that_word_alike_are_told_apart_and_others_are_not():
    def worded(position, doubt, paraphrase):
        columns = DocumentColumns()
        for number in range(50):
            columns.add(number, at=position + number % 5 / 100, risks=np.array([doubt, paraphrase]))
        return Figures.of(columns, "at")

    estimator, loose = Estimator(0, np.arange(50)), worded(0.42, 0.25, 0.8)
    assert estimator.difference(worded(0.37, 0.25, 0.8) - loose).high < 0
    assert estimator.difference(worded(0.3, 0.15, 0.6) - loose).high > 0
    early = estimator.share(worded(0.2, 0.25, 0.6))
    assert early.value - early.low > 1.5 * (early.high - early.value)


def test_a_count_that_is_out_of_reach_is_not_advised():
    (decision,) = decide([t_interval(0.01, 0.3, 100)], [100], 0.02)
    assert (decision.finding, decision.units_needed) == ("inconclusive", None)
