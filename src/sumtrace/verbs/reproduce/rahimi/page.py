"""Rahimi et al.'s tables and figures, in the paper's order."""

from collections import defaultdict

from sumtrace.reporting.outline import Notice, Page, Section
from sumtrace.reporting.parts import about
from sumtrace.verbs.reproduce.rahimi.figures import figures
from sumtrace.verbs.reproduce.rahimi.tables import corpus_tables, labelled_tables
from sumtrace.verbs.reproduce.result import RahimiRuns


def rahimi_page(runs: RahimiRuns) -> Page:
    tables, drawn = corpus_tables(runs), figures(runs)
    audits = {corpus: own.audit for corpus, own in runs.corpora.items()}
    signatures = [own.signature for own in runs.labelled.values()]
    signature, *_ = signatures + [audit.signature for audit in audits.values()]
    usage = {
        f"{name} on {corpus}": system.usage
        for corpus, audit in audits.items()
        for name, system in audit.systems.items()
    }
    skipped = [
        skip.model_copy(update={"id": f"{corpus}: {skip.id}"})
        for corpus, audit in audits.items()
        for skip in audit.skipped
    ]
    systems_under: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for corpus, audit in audits.items():
        for name, system in audit.systems.items():
            for caveat in system.caveats:
                if caveat.kind != "uncalibrated":  # the corrected measure, beside it, answers that
                    systems_under[corpus, caveat.text].append(name)
    caveats = [
        Notice(text, f"{', '.join(names)} on {corpus}")
        for (corpus, text), names in systems_under.items()
    ]
    caveats += [
        Notice("It failed on every document.", f"{name} on {corpus}")
        for corpus, audit in audits.items()
        for name in audit.failed
    ]
    extractive = f" They leave out {', '.join(runs.extractive)}." if runs.extractive else ""
    return Page(
        kind="Reproduction",
        headline="",
        lede=(
            f"Traced with the {signature.method} method. The corrected measure is `fast`, which "
            "weighs words and holds its own error in its intervals. The claims are judged on this "
            f"run's language models, which need not be the paper's.{extractive}"
        ),
        caveats=caveats,
        sections=[
            Section("attribution", "Attribution", [*labelled_tables(runs), drawn[1]]),
            Section("standard", "Standard documents", [tables[2], drawn[2], drawn[3]]),
            Section("order", "Document order", [tables[3], tables[4], drawn[4]]),
            Section("long", "Long documents", [tables[5], drawn[5], drawn[6]]),
            Section("several", "Several sources", [tables[6], drawn[7]]),
            Section("quality", "Quality", [tables[8], tables[9]]),
            Section("setting", "Corpora and systems", [tables[10], tables[11]]),
        ],
        details=[about(signature, skipped, usage)],
    )
