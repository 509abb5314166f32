"""A language model as a summarizer."""

import logging
from bisect import bisect_left
from dataclasses import dataclass, field

from sumtrace.backends.asking import answer_text
from sumtrace.backends.completion import TooLongError
from sumtrace.backends.language_model import LanguageModel
from sumtrace.errors import InputError
from sumtrace.store.cache import digest
from sumtrace.summarizers.prompts import DEFAULT, instruction, render
from sumtrace.summarizers.usage import costing
from sumtrace.types.generation import Generation
from sumtrace.types.text import Reply, Source, Truncation

_REMINDER = "\n\nThe instructions for the text above are:\n"
_MOST_OF_A_WINDOW = 0.25  # a longer reminder would push the document out
_TOKENS_TO_REASON = 8192
log = logging.getLogger(__name__)


@dataclass
class Prompted:
    model: LanguageModel
    generation: Generation
    seed: int
    may_reason: bool = False  # the token limit is a preset's, which allows for the summary alone
    _reasons: bool = field(default=False, init=False)

    def fits(self, source: Source, end: int | None = None) -> bool:
        """Tell whether the model's window holds the prompt for `source.text[:end]`."""
        return self.model.fits(self._prompt(source, end))

    def summarize(self, source: Source) -> Reply:
        # Seeded by the input, so a reply does not depend on which ran before it.
        seed = int.from_bytes(digest(self.seed, source.text)[:4])
        if self.fits(source):
            return self._complete(self._prompt(source), seed)
        # The document is cut, not the prompt, so an instruction after it survives.
        whole = len(source.text)
        end = bisect_left(range(whole), True, key=lambda n: not self.fits(source, n)) - 1
        window = f"the model's {self.model.window():,}-token window"
        if end < 1:
            raise InputError(
                f"The prompt and --max-tokens leave no room for a document in {window}. "
                "Shorten one of them."
            )
        reply = self._complete(self._prompt(source, end), seed)
        return reply.model_copy(update={"truncation": Truncation(cause=window, kept=end / whole)})

    def revise(self, source: Source, note: str) -> Reply:
        """Ask with the same prompt, and `note` after it."""
        if not self.model.fits(prompt := self._prompt(source) + note):
            raise TooLongError(f"too long for the model's {self.model.window():,}-token window")
        return self._ask(prompt, int.from_bytes(digest(self.seed, prompt)[:4]))

    def _complete(self, prompt: str, seed: int) -> Reply:
        """Ask, and if the server cut the prompt, ask again with the instruction after it too.

        Ollama drops the start of a long prompt, so its first reply may be no summary at all.
        """
        first = self._ask(prompt, seed)
        lost = instruction(self._template(), self.generation)
        room = first.truncation.kept * len(prompt) if first.truncation else 0
        if not lost or len(_REMINDER + lost) > _MOST_OF_A_WINDOW * room:
            return first
        second = self._ask(prompt + _REMINDER + lost, seed)
        return costing(second, [first, second]).model_copy(update={"truncation": first.truncation})

    def _ask(self, prompt: str, seed: int) -> Reply:
        """Ask, and once a model has spent a preset's tokens on reasoning, leave room for that."""
        limit, spent = self.generation.max_tokens or 0, []
        if not self._reasons:
            completion = self.model.complete(prompt, seed)
            # A token has a byte at least, so a cut reply with fewer bytes has hidden some.
            shown = len(answer_text(completion).encode())
            if not (self.may_reason and completion.reply.unfinished and shown < limit):
                return completion.reply
            spent.append(completion.reply)
        try:
            reply = self.model.complete(prompt, seed, max_tokens=limit + _TOKENS_TO_REASON).reply
        except TooLongError:  # some servers count the reply's limit against the window
            if not spent:
                raise
            return spent[0]
        if not self._reasons:
            self._reasons = True
            log.warning(
                "A model spent the preset's %d tokens on reasoning, so it now gets %d more, and "
                "its summaries may be longer than the paper's. --max-tokens sets a firm limit.",
                *(limit, _TOKENS_TO_REASON),
            )
        return costing(reply, [*spent, reply])

    def _template(self) -> str:
        if self.generation.prompt is not None:
            return self.generation.prompt
        prefix = self.model.task_prefix()
        return DEFAULT if prefix is None else prefix + "{document}"

    def _prompt(self, source: Source, end: int | None = None) -> str:
        return render(self._template(), source, self.generation.sentences, end)
