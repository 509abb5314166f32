"""Quality scores, alone or inside an audit."""

from sumtrace.reporting.charts import Intervals
from sumtrace.reporting.outline import Chart, Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, P_VALUE, SIGNED, Number, Rows, Table
from sumtrace.verbs.quality.result import Quality

_GLOSSES = {
    "rouge1": "ROUGE is the overlap in words with the reference, from 0 to 1.",
    "bertscore": "BERTScore is the overlap in meaning with the reference, up to 1.",
    "geval": "G-Eval and its five parts are a language model's marks, from 1 to 5.",
}


def quality_page(quality: Quality) -> Page:
    means = {
        name: system.scores[quality.scores[0]].value
        for name, system in quality.systems.items()
        if quality.scores and quality.scores[0] in system.scores
    }
    title = "Summary quality"
    if len(means) > 1:
        best = [name for name, mean in means.items() if mean == max(means.values())]
        title = f"Highest on {quality.scores[0]}: {', '.join(best)}"
    return Page(
        kind="Quality",
        headline=title,
        lede=(
            f"Mean scores over {counted(quality.documents, 'document')}. A higher mean may be "
            "chance: the paired tests below say which differences hold."
        ),
        warnings=quality.warnings,
        sections=[quality_section(quality)],
        details=[about(quality.signature.items(), quality.skipped, quality.usage)],
    )


def quality_section(quality: Quality) -> Section:
    systems = quality.systems.items()
    panels = [
        Intervals(score, [(n, Number.of(s.scores[score])) for n, s in systems if score in s.scores])
        for score in quality.scores
    ]
    glosses = " ".join(words for score, words in _GLOSSES.items() if score in quality.scores)
    figure = Chart(
        "quality",
        "Mean scores",
        [panel for panel in panels if panel.rows],
        f"{glosses} The thin lines are 95% intervals.",
        one_scale=False,
    )
    scores: Rows = tuple(
        {
            "system": name,
            "documents": Number(s.documents, COUNT),
            "words": Number(s.words, ".1f"),
            **{score: Number.of(s.scores.get(score)) for score in quality.scores},
        }
        for name, s in systems
    )
    differences: Rows = tuple(
        {
            "score": each.score,
            "system": each.system,
            "minus": each.baseline,
            "documents": Number(each.documents, COUNT),
            "difference": Number.of(each.difference, SIGNED),
            "p": Number(each.difference.p, P_VALUE),
        }
        for each in quality.comparisons
    )
    note = "On the documents that both cover. p is adjusted over each score's comparisons."
    tests = Table(
        "quality-tests",
        "Paired tests",
        differences,
        note,
        len(differences) > 12,
        brief=len(differences) <= 12,
    )
    return Section(
        "quality", "Quality", [figure, Table("quality", "Scores", scores, brief=True), tests]
    )
