"""Running systems on every order of some groups, and tracing what each summary drew on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.errors import DocumentError
from sumtrace.protocols import Progress
from sumtrace.sentences.cleaning import split_summary
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.usage import UsageTally
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Skipped
from sumtrace.types.text import Reply, Source
from sumtrace.verbs.swap.effects import Drawn, Trial, drawn
from sumtrace.verbs.swap.exchange import StoredReplies
from sumtrace.verbs.swap.groups import Group

_Answer = Reply | DocumentError
_LABEL = re.compile(
    r"\A[\s*_#]*(?:article|document|text|source|paper|report) ?\d+[*_]*(?: ?:|\.?\Z)[\s*_]*",
    re.IGNORECASE,
)


class Trials:
    """Takes groups batch by batch, and keeps only numbers."""

    def __init__(
        self,
        systems: Mapping[str, Runner],
        stored: StoredReplies | None,
        attributor: Attributor,
        progress: Progress | None,
        total: int | None,
    ) -> None:
        self._systems = {name: (system, system.again()) for name, system in systems.items()}
        self._stored, self._attributor, self._progress = stored, attributor, progress
        self._total = total
        self._done: dict[str, int] = defaultdict(int)
        self.usage = {name: UsageTally(s.spec, s.flags) for name, s in systems.items()}
        self.by_system: dict[str, list[Trial]] = {
            name: [] for name in (*systems, *(stored.systems if stored else ()))
        }
        self.skipped: list[Skipped] = []

    def add(self, groups: Sequence[Group]) -> None:
        answers = {name: self._answers(name, groups) for name in self.by_system}
        sources = {group.id: _sources(group) for group in groups}
        cases = [
            (name, group, [self._claims(answers[name][input_id]) for input_id in group.inputs])
            for group in groups
            for name in answers
        ]
        # Every order is traced to the pieces in one order, so their sentences are encoded once.
        pairs = [
            Pairs(claims, tuple(sources[group.id].values()))
            for _, group, summaries in cases
            for claims in summaries
            if isinstance(claims, tuple)
        ]
        traced = (attribution.weights for attribution in self._attributor.attribute(pairs))
        for name, group, summaries in cases:
            sizes = [len(piece.sentences) for piece in group.pieces]
            outcomes: list[Drawn | str] = []
            for claims in summaries:
                if isinstance(claims, str):
                    outcomes.append(claims)
                    continue
                weights = np.zeros((len(claims), sum(sizes)))
                weights[:, list(sources[group.id])] = next(traced)
                none = "no sentence of a summary has a source"
                outcomes.append(drawn(weights, sizes) if weights.any() else none)
            replies = (answers[name][input_id] for input_id in group.inputs)
            cut = any(isinstance(reply, Reply) and reply.truncation for reply in replies)
            self._record(name, group, outcomes, cut)

    def _record(self, name: str, group: Group, outcomes: Sequence[Drawn | str], cut: bool) -> None:
        """A group counts only with all its orders, since without one it is not balanced."""
        orders, repeat = outcomes[: len(group.pieces)], outcomes[len(group.pieces) :]
        if reasons := [outcome for outcome in orders if isinstance(outcome, str)]:
            self.skipped.append(Skipped(id=group.id, system=name, reason=reasons[0]))
            return
        again = repeat[0] if repeat else None
        if isinstance(again, str):
            self.skipped.append(Skipped(id=f"{group.id}/again", system=name, reason=again))
            again = None
        usable = tuple(outcome for outcome in orders if isinstance(outcome, Drawn))
        self.by_system[name].append(Trial(usable, again, cut))

    def _answers(self, name: str, groups: Sequence[Group]) -> dict[str, _Answer]:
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
    ) -> Iterator[tuple[str, _Answer]]:
        def report(done: int) -> None:
            if self._progress:
                self._progress(f"Summarizing with {name}", self._done[name] + done, self._total)

        answers = system.run(list(inputs.values()), report, self._attributor.method.language)
        self._done[name] += len(answers)
        for input_id, answer in zip(inputs, answers, strict=True):
            if isinstance(answer, Reply):
                self.usage[name].add(input_id, answer)
            yield input_id, answer

    def _claims(self, answer: _Answer) -> tuple[str, ...] | str:
        """A summary's sentences without their labels, or else why it cannot be used."""
        if isinstance(answer, DocumentError):
            return str(answer)
        summary = split_summary(answer.text, self._attributor.method.language)
        claims = tuple(filter(None, (_LABEL.sub("", text) for text in summary.texts)))
        return claims or summary.unusable or "empty apart from its labels"


def _sources(group: Group) -> dict[int, str]:
    """The sentences that can be a source, by index: a label such as "Article 1:" cannot."""
    texts = [text for piece in group.pieces for text in piece.texts]
    sources = {index: text for index, text in enumerate(texts) if _LABEL.sub("", text).strip()}
    return sources or dict(enumerate(texts))
