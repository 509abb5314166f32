"""Attribution methods against labels."""

from sumtrace.reporting.charts import Curve, Curves
from sumtrace.reporting.outline import Chart, Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import P_VALUE, PLAIN, SIGNED, SIGNED_PERCENT, Number, Rows, Table
from sumtrace.verbs.validate.result import Accuracy, Validation


def _form(score: str, otherwise: str) -> str:
    """An error in position has the unit that an audit gives it: a share of the source's length."""
    return SIGNED_PERCENT if "position_error" in score else otherwise


def validation_page(result: Validation) -> Page:
    first = result.signature.method
    label = f"{first}:{result.signature.selector}" if first in result.compared else first
    methods: dict[str, Accuracy] = {
        f"{label} (first)" if label in result.compared else label: result
    }
    methods |= result.compared
    labels = Curve(result.label_histogram, "muted")
    figure = Chart(
        "methods",
        "Where each method finds the sources, against the labels",
        [Curves(name, [Curve(m.histogram), labels], shares=True) for name, m in methods.items()],
        "The share of picked sentences in each tenth of the source, as in Figure 1 of Rahimi et "
        "al. A method that strays from the labels here would fake a shift in an audit.",
        {"main": "the method's picks", "muted": "the labels"},
    )
    scores: Rows = tuple(
        {
            "method": name,
            **{
                key.replace("_", " "): Number.of(estimate, _form(key, PLAIN))
                for key, estimate in each.intervals.items()
            },
            "emd": Number(each.emd),
        }
        for name, each in methods.items()
    )
    note = (
        "Precision is the share of picks that are labelled, recall the share of labels that are "
        "picked, and F1 their harmonic mean. NDCG scores the ranking. Position error is the mean "
        "position that an audit would report, minus the labels'. EMD is the distance between the "
        "two histograms. Brackets hold 95% intervals."
    )
    gaps: Rows = tuple(
        {
            "method": name,
            "score": key.replace("_", " "),
            "difference": Number.of(gap, _form(key, SIGNED)),
            "p": Number(gap.p, P_VALUE),
        }
        for name, rival in result.compared.items()
        for key, gap in rival.differences.items()
    )
    tables = [
        Table("accuracy", "Scores", scores, note, brief=True),
        Table(
            "differences",
            f"Each method minus {label}",
            gaps,
            "p is adjusted over the methods.",
            brief=True,
        ),
    ]
    rivals = ((f"compared: {name}", rival.signature) for name, rival in result.compared.items())
    return Page(
        kind="Validation",
        headline=f"The {first} method finds the labelled sources with an F1 of {result.f1:.2f}",
        lede=(
            f"On {counted(result.rows, 'summary sentence')} of "
            f"{counted(result.articles, 'article')}, {result.precision:.0%} of its picks are "
            f"labelled sources, and it finds {result.recall:.0%} of them. An audit would place "
            f"them {abs(result.position_error):.1%} of the source's length too "
            f"{'late' if result.position_error > 0 else 'early'}."
        ),
        warnings=result.warnings,
        sections=[Section("accuracy", "Accuracy", [figure, *tables])],
        details=[about([*result.signature, *rivals], result.skipped)],
    )
