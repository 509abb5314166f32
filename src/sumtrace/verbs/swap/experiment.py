"""Running systems on every order of some groups, and tracing what each summary drew on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from sumtrace.attribution.attributor import Attributor, warnings_of
from sumtrace.attribution.records import traced_sentences
from sumtrace.attribution.spans import link
from sumtrace.errors import DocumentError
from sumtrace.protocols import Progress
from sumtrace.summarizers.calls import Answer
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.usage import UsageTally
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Skipped
from sumtrace.types.text import Reply, Source, Summary
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.swap.designs import joined
from sumtrace.verbs.swap.exchange import StoredReplies
from sumtrace.verbs.swap.groups import PieceGroup
from sumtrace.verbs.swap.orders import order_name
from sumtrace.verbs.swap.outcomes import GroupOutcome, SourceUse, source_use

_Key = tuple[str, str]  # a system, and the id of an input
_NO_SOURCE = "no sentence of a summary has a source"
_LABEL = re.compile(
    r"\A[\s*_#]*(?:article|document|text|source|paper|report) ?\d+[*_]*(?: ?:|\.?\Z)[\s*_]*",
    re.IGNORECASE,
)


class Experiment:
    """Takes groups batch by batch, hands back their summaries, and keeps only numbers."""

    def __init__(
        self,
        systems: Mapping[str, Runner],
        stored: StoredReplies | None,
        attributor: Attributor,
        progress: Progress | None,
        total: int | None,
        keep_text: bool,
    ) -> None:
        self._systems = {name: (system, system.again()) for name, system in systems.items()}
        self._stored, self._attributor, self._progress = stored, attributor, progress
        self._total, self._keep_text = total, keep_text
        self._done: dict[str, int] = defaultdict(int)
        self.usage = {name: UsageTally(s.spec, s.flags) for name, s in systems.items()}
        self.outcomes: dict[str, list[GroupOutcome]] = {
            name: [] for name in (*systems, *(stored.systems if stored else ()))
        }
        self.skipped: list[Skipped] = []
        self.warnings: dict[str, None] = {}

    def add(self, groups: Sequence[PieceGroup]) -> list[TracedDocument]:
        """Run and trace `groups`, and return a record of each that counts for a system."""
        documents = []
        language = self._attributor.method.language
        answers = {name: self._answers(name, groups) for name in self.outcomes}
        for group in groups:
            summaries = {
                (name, input_id): _claims(answers[name][input_id], source, language)
                for name in answers
                for input_id, source in group.inputs.items()
            }
            source, traced, uses = self._trace(group, summaries)
            saved: dict[str, TracedSummary] = {}
            for name in answers:
                replies = (answers[name][input_id] for input_id in group.inputs)
                cut = any(isinstance(reply, Reply) and reply.truncation for reply in replies)
                own = [uses[name, each] for each in group.inputs]
                if not (outcome := self._record(name, group, own, cut)):
                    continue
                for order, input_id in enumerate(islice(group.inputs, len(group.pieces))):
                    reply = answers[name][input_id]
                    known = {
                        "shift": outcome.effect,
                        "truncation": getattr(reply, "truncation", None),
                    }
                    saved[order_name(name, order)] = traced[name, input_id].model_copy(update=known)
            if saved:
                blank = {} if self._keep_text else {"text": "", "speaker": None, "section": None}
                sentences = tuple(each.model_copy(update=blank) for each in source.sentences)
                documents.append(TracedDocument(id=group.id, source=sentences, summaries=saved))
        return documents

    def _trace(
        self, group: PieceGroup, summaries: Mapping[_Key, Summary | str]
    ) -> tuple[Source, dict[_Key, TracedSummary], dict[_Key, SourceUse | str]]:
        """Give the source, each summary's record, and what it drew on or why it cannot be used.

        Every order is traced to the pieces in one fixed order, so that a method which reads a
        sentence's neighbours treats all orders alike, and the sentences are encoded once.
        """
        whole = joined(group.pieces)
        kept = _without_labels(whole)
        source = replace(whole, sentences=tuple(whole.sentences[index] for index in kept))
        texts, speakers = source.texts, tuple(sentence.speaker for sentence in source.sentences)
        usable = {key: each for key, each in summaries.items() if isinstance(each, Summary)}
        pairs = [Pairs(summary.texts, texts, speakers) for summary in usable.values()]
        attributions = self._attributor.attribute(pairs)
        self.warnings |= dict.fromkeys(warnings_of(attributions))
        sizes = [len(piece.sentences) for piece in group.pieces]
        language = self._attributor.method.language
        uses: dict[_Key, SourceUse | str] = {
            key: reason for key, reason in summaries.items() if isinstance(reason, str)
        }
        traced = {}
        for (key, summary), attribution in zip(usable.items(), attributions, strict=True):
            weights = np.zeros((len(summary.sentences), sum(sizes)))
            links = link(summary, source, attribution, language)
            weights[:, kept] = links.words
            sentences = traced_sentences(summary, attribution, links, self._keep_text)
            traced[key] = TracedSummary(sentences=sentences, position=links.position, shift=None)
            uses[key] = source_use(weights, sizes) if weights.any() else _NO_SOURCE
        return source, traced, uses

    def _record(
        self, name: str, group: PieceGroup, uses: Sequence[SourceUse | str], cut: bool
    ) -> GroupOutcome | None:
        """Count a group only with all its orders, since without one the slots are unequal."""
        orders, repeat = uses[: len(group.pieces)], uses[len(group.pieces) :]
        if reasons := [use for use in orders if isinstance(use, str)]:
            self.skipped.append(Skipped(id=group.id, system=name, reason=reasons[0]))
            return None
        again = repeat[0] if repeat else None
        if isinstance(again, str):
            self.skipped.append(Skipped(id=f"{group.id}/again", system=name, reason=again))
            again = None
        usable = tuple(use for use in orders if isinstance(use, SourceUse))
        self.outcomes[name].append(GroupOutcome(usable, again, cut))
        return self.outcomes[name][-1]

    def _answers(self, name: str, groups: Sequence[PieceGroup]) -> dict[str, Answer]:
        if self._stored and name not in self._systems:
            return {i: self._stored.get(name, i) for group in groups for i in group.inputs}
        orders: dict[str, Source] = {}
        repeats: dict[str, Source] = {}
        for group in groups:
            inputs = iter(group.inputs.items())
            orders.update(islice(inputs, len(group.pieces)))
            repeats.update(inputs)
        system, again = self._systems[name]
        return dict((*self._run(name, system, orders), *self._run(name, again, repeats)))

    def _run(
        self, name: str, system: Runner, inputs: Mapping[str, Source]
    ) -> Iterator[tuple[str, Answer]]:
        def report(done: int) -> None:
            if self._progress:
                self._progress(f"Summarizing with {name}", self._done[name] + done, self._total)

        answers = system.run(list(inputs.values()), report, self._attributor.method.language)
        self._done[name] += len(answers)
        for input_id, answer in zip(inputs, answers, strict=True):
            if isinstance(answer, Reply):
                self.usage[name].add(input_id, answer)
            yield input_id, answer


def _claims(answer: Answer, source: Source, language: str) -> Summary | str:
    """Return a summary's sentences without their labels, or else why it cannot be used."""
    if isinstance(answer, DocumentError):
        return str(answer)
    summary = split_summary(answer.text, language, source)
    claims, plain = [], []
    for sentence, matched in zip(summary.sentences, summary.texts, strict=True):
        if text := _LABEL.sub("", sentence.text):
            start = sentence.end - len(text)
            claims.append(sentence.model_copy(update={"text": text, "start": start}))
            plain.append(_LABEL.sub("", matched) or text)
    if not claims:
        return summary.unusable or "empty apart from its labels"
    return replace(summary, sentences=tuple(claims), plain=tuple(plain))


def _without_labels(source: Source) -> list[int]:
    """List the sentences that can be a source: a label such as "Article 1:" cannot."""
    kept = [index for index, text in enumerate(source.texts) if _LABEL.sub("", text).strip()]
    return kept or list(range(len(source.sentences)))
