"""Brings a saved run of format 1 up to format 2 as it is read. Nothing else knows a run's age.

Two releases wrote format 1. The earlier one, whose audits and swaps have no `keep_text`, saved
less. The words and thresholds here are those of that time, so they never change.
"""

from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from sumtrace.stats.bootstrap import rate_estimate
from sumtrace.types.generation import Usage
from sumtrace.types.text import REFERENCE
from sumtrace.types.traced import TracedDocument

Fields = dict[str, Any]  # of a result, or of a part of one, as JSON gives them
Upgrade = Callable[[TracedDocument], TracedDocument]

_SELECTORS = {"fast": "threshold", "accurate": "threshold"}  # each method's own
_SELECTORS |= dict.fromkeys(("paper", "bertscore", "bigram"), "elbow")
# What `report` exported, which no list in the folder names.
_EXPORTS = """
    accuracy betas breakdown-[0-9] breakdowns by-sources coverage density differences documents
    histograms-[0-9] input-density local-density losses methods missed-points must-cover noise-floor
    order-effects paired-tests pooled positions probes-[0-9] quality quality-tests ranking
    rouge-[0-9] shares shifts signature skipped skipped-reasons slots sources subsets-[0-9]
    summaries swap-histograms thirds truncated usage
"""
_SUFFIXES = {"tables": ("csv", "md", "tex"), "figures": ("svg", "png", "pdf")}


def exports_of_format_1(folder: Path) -> Iterator[Path]:
    for kind, suffixes in _SUFFIXES.items():
        for name, suffix in product(_EXPORTS.split(), suffixes):
            yield from folder.glob(f"{kind}/{name}.{suffix}")


def from_format_1(kind: str, result: Fields, has_text: Callable[[], bool]) -> Upgrade | None:
    """Upgrade `result` in place, and return what upgrades its documents, if they need it."""
    if kind == "validation":
        for accuracy in (result, *result["compared"].values()):
            accuracy["intervals"].pop("raw_position_error", None)
    if kind not in ("audit", "swap"):
        return None
    earliest = "keep_text" not in result
    result["run_flags"] = _run_flags(result["signature"])
    if kind == "swap":
        result["verb_flags"] = _swap_flags(result["design"])
        for system in result["systems"].values() if earliest else ():
            system["caveats"] = [caveat["text"] for caveat in _cuts(system)]
        return None
    result["verb_flags"] = _audit_flags(result, saved_columns=not earliest)
    if not earliest:
        return None
    result["keep_text"] = has_text()
    result["signature"]["weighting"] = "by sentences"
    for name, profile in {REFERENCE: result["reference"], **result["systems"]}.items():
        if profile:
            _complete(profile, [s["reason"] for s in result["skipped"] if s["system"] == name])
    return _with_speakers_left_out


def _given(values: Fields, **defaults: object) -> Fields:
    changed = (name for name, default in defaults.items() if values.get(name) != default)
    return {f"--{name.replace('_', '-')}": [str(values[name])] for name in changed}


def _run_flags(signature: Fields) -> Fields:
    flags = _given(signature, language="en", seed=0)
    # Any other method needs a server or Python code, of which the run says nothing.
    if selector := _SELECTORS.get(signature["method"]):
        flags |= _given(signature, method="fast", selector=selector, support=None)
    return flags


def _swap_flags(design: Fields) -> Fields:
    pieces: Fields = {} if design["pieces"] == "documents" else {f"--{design['pieces']}": []}
    return pieces | _given(design, slots=2, repeats=20, margin=0.05)


def _audit_flags(audit: Fields, saved_columns: bool) -> Fields:
    usual = REFERENCE if audit["reference"] else "even coverage"
    flags = _given(audit, baseline=usual, margin=0.02, middle_margin=0.05)
    columns = [by for by in audit["breakdowns"] if by not in ("source length", "number of sources")]
    if columns and saved_columns:
        flags["--by"] = columns
    origins = {each["origin"] for s in audit["systems"].values() if (each := s.get("key_points"))}
    if named := origins - {
        "key_points",
        "must_cover",
        REFERENCE if audit["reference"] else "peers",
    }:
        flags["--key-points"] = list(named)
    return flags


def _complete(profile: Fields, reasons: list[str]) -> None:
    """Derive what the earliest release did not save. `reasons` are those of its skips."""
    documents, rate = profile["documents"], profile["unsupported_rate"]
    profile["summaries"] = documents + len(reasons)
    profile["caveats"] = [*_cuts(profile), *_losses(profile, reasons)]
    if rate and rate["high"] == 0:  # a count of zero had an interval of no width
        profile["unsupported_rate"] = rate_estimate(np.zeros(documents), np.ones(documents))
    for share in profile["shares"]:
        share["left_out_rate"] = {"value": share["left_out"], "low": None, "high": None}


def _cuts(system: Fields) -> Iterator[Fields]:
    if system.get("usage"):
        usage = Usage.model_validate(system["usage"])
        for note in usage.notes:
            yield {"kind": "cut" if note == usage.truncation_note else "unfinished", "text": note}


def _losses(profile: Fields, reasons: list[str]) -> Iterator[Fields]:
    total, sourceless = profile["summaries"], sum(r.startswith("unsupported") for r in reasons)
    for kind, count, what in (
        ("unsupported", sourceless, "have no source at all"),
        ("skipped", len(reasons) - sourceless, "were empty, refused or failed"),
    ):
        if count and len(reasons) > 0.05 * total:
            text = f"{count:,} of its {total:,} summaries ({count / total:.0%}) {what}"
            yield {"kind": kind, "text": f"{text}, and are left out."}
    if (rate := profile["unsupported_rate"]) and rate["value"] > 0.25:
        text = f"{rate['value']:.0%} of its sentences have no source."
        yield {"kind": "unsupported", "text": text}


def _with_speakers_left_out(document: TracedDocument) -> TracedDocument:
    speakers = dict.fromkeys(each.speaker for each in document.source if each.speaker)
    summaries = {}
    for name, summary in document.summaries.items():
        heard = {document.source[at].speaker for each in summary.sentences for at in each.sources}
        left_out = tuple(speaker for speaker in speakers if speaker not in heard)
        summaries[name] = summary.model_copy(update={"left_out": left_out})
    return document.model_copy(update={"summaries": summaries})
