import html
import re
import subprocess
import sys

import pytest

import sumtrace
from sumtrace.reporting.charts import Curve, Curves
from sumtrace.reporting.html import result_html
from sumtrace.reporting.outline import Chart, outline
from sumtrace.verbs.swap.settings import Design

CHEAP = {"method": "bigram", "cache": False}


def drawn(result):
    """Its figures by name, once the whole page has been made."""
    page, figures = result_html(result), {f.name: f for f in outline(result).figures}
    assert page.count("<svg") == sum(len(figure.panels) for figure in figures.values())
    assert not re.search(r"\b(None|nan)\b", page)
    return figures


def findings(result):
    return {finding.name: finding for finding in outline(result).sections[0].findings}


def test_density_is_drawn_against_the_reference(audited):
    audit = sumtrace.load(audited)
    figure = next(figure for figure in outline(audit).figures if figure.name == "density")
    own, other = next(panel for panel in figure.panels if panel.title == "tail-3").curves
    assert own.values == audit.systems["tail-3"].density.values
    assert other.band == (audit.reference.density.low, audit.reference.density.high)


def test_a_spike_does_not_flatten_the_other_panels():
    panels = [Curves("", [Curve([top, 0])]) for top in (2, 3, 20)]
    assert [Chart("", "", panels).span(panel)[1] for panel in panels] == [3, 3, 20]


def test_one_document_with_no_reference(calls):
    audit = sumtrace.audit([{"document": calls[0]["document"]}], ["lead-3"], **CHEAP)
    assert set(drawn(audit)["density"].panels[0].curves[1].values) == {1}
    assert "no interval" in findings(audit)["lead-3"].remarks[0].words


def test_references_alone(calls):
    rows = [{key: row[key] for key in ("document", "reference")} for row in calls[:2]]
    audit = sumtrace.audit(rows, **CHEAP)
    assert outline(audit).headline == "There is no system to judge"
    assert set(drawn(audit)) == {"density", "thirds"}


def test_several_sources_quality_and_a_system_as_baseline(calls):
    rows = [
        {"documents": [a["document"], b["document"]], "reference": a["reference"]}
        | {"must_cover": [b["key_points"][0]]}
        for a, b in zip(calls[:3], calls[4:], strict=False)
    ]
    more = {"comparison": sumtrace.Comparison(baseline="lead-3"), "quality": sumtrace.Scoring()}
    audit = sumtrace.audit(rows, ["lead-3", "tail-3"], **more, **CHEAP)
    figures = drawn(audit)
    local = audit.systems["tail-3"].several_sources.local_density.values
    assert {p.title: p for p in figures["local-density"].panels}["tail-3"].curves[0].values == local
    assert [name for name, _ in figures["shifts"].panels[0].rows] == ["tail-3"]
    assert findings(audit)["lead-3"].verdict == "The baseline for position"
    assert sumtrace.dataframes(audit)["must-cover"].set_index("system").missed["lead-3"] == 1
    assert [panel.title for panel in figures["quality"].panels] == list(audit.quality.scores)
    assert outline(audit.quality).headline.startswith("Highest on rouge1: ")


@pytest.mark.parametrize("slots", [2, 3])
def test_a_swap(calls, slots):
    swap = sumtrace.swap(calls[:6], ["lead-3"], design=Design(slots=slots), **CHEAP)
    figures = drawn(swap)
    assert [round(s.value, 9) for s in figures["slots"].panels[0].shares] == [1] + [0] * (slots - 1)
    assert ("swap-histograms" in figures) == (slots == 2)
    assert list(sumtrace.dataframes(swap)["slots"].slot) == list(range(1, slots + 1))
    assert len(figures["order-effects"].panels) == slots - 1


def test_a_validation_draws_each_method_against_the_labels():
    source = ["The gate shut at noon.", "Rain fell on the quay.", "A dog ran home."]
    rows = [{"document_sentences": source, "summary_sentence": source[2], "sources": [0]}]
    result = sumtrace.validate(rows, compare=["bigram:p75"], **CHEAP)
    panels = drawn(result)["methods"].panels
    assert [panel.title for panel in panels] == ["bigram", "bigram:p75"]
    assert [c.values for c in panels[0].curves] == [result.histogram, result.label_histogram]
    assert result.histogram != result.label_histogram


def test_an_evaluation_draws_each_extractor_against_the_oracle(calls):
    result = sumtrace.evaluate(calls[:4], ["tail-3"], sumtrace.Trial(probe=False))
    (corpus,) = result.corpora.values()
    panel = drawn(result)["histograms-1"].panels[-1]
    histograms = [corpus.systems[name].histogram for name in ("tail-3", "oracle")]
    assert [curve.values for curve in panel.curves] == histograms


def test_every_result_shows_itself(audited, tmp_path):
    from sumtrace.types.base import Result
    from sumtrace.types.training import Architecture, Epoch, Provenance, Trained

    class Other(Result):
        answer: str

    sizes = dict.fromkeys(("layers", "heads", "width", "inner_width"), 2)
    trained = Trained(
        version="0",
        architecture=Architecture(vectors="lexical", encoder="feedforward", **sizes),
        recipe=Provenance(strategy="basic", preset="small", documents=9, documents_seen=9, seed=0),
        history=(Epoch(phase="pretrain", loss=0.125),),
    )
    for result, words in [
        (Other(answer="<b>"), "&lt;b&gt;"),
        (trained, "0.125"),
        (sumtrace.summarize("The gate shut. A dog ran.", "lead-1"), "The gate shut."),
        (sumtrace.check(audited, sumtrace.Limits(max_shift=0.1)), "outside the limit"),
        (sumtrace.Report(page=audited / "report.html"), 'id="explorer"'),
    ]:
        assert words in html.unescape(result._repr_html_())


def test_a_trace_shows_itself_however_it_was_imported_and_needs_no_charts():
    script = """
import sys
import sumtrace.cli.trace
from sumtrace.verbs.trace.run import trace
result = trace("The gate shut. A dog ran.", "A dog ran.", method="bigram")
assert "jinja2" not in sys.modules
assert "A dog ran." in result._repr_html_()
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_report_that_cannot_be_drawn_leaves_the_run(calls, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("sumtrace.reporting.html.run_html", lambda run: 1 / 0)
    result = sumtrace.audit(calls[:2], out=tmp_path, **CHEAP)
    assert sumtrace.load(tmp_path) == result
    assert "its report is not: division by zero" in caplog.text
    assert not (tmp_path / "report.html").exists()


def test_no_text_reaches_the_report_the_exports_the_run_or_the_cache(tmp_path, own_cache):
    turns = ["Quorra: The zanzibar deal closes in May.", "Bexley: Keep the zanzibar price quiet."]
    row = {"document": "\n".join(turns * 2), "reference": "The zanzibar deal closes in May."}

    def written(folder, keep_text):
        sumtrace.audit([row], ["lead-1"], out=folder, keep_text=keep_text)
        sumtrace.report(folder, tables="csv")
        paths = [path for root in (folder, own_cache) for path in root.rglob("*.*")]
        return {p.name for p in paths if re.search(b"(?i)zanzibar|quorra|bexley", p.read_bytes())}

    assert written(tmp_path / "private", False) == set()
    assert {"report.html", "documents.sqlite"} <= written(tmp_path / "open", True)
