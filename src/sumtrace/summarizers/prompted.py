"""A language model as a summarizer."""

from bisect import bisect_left
from dataclasses import dataclass

from sumtrace.backends.language_model import LanguageModel
from sumtrace.cache import digest
from sumtrace.errors import InputError
from sumtrace.summarizers.prompts import DEFAULT, render
from sumtrace.types.generation import Generation
from sumtrace.types.text import Reply, Source, Truncation


@dataclass(frozen=True)
class Prompted:
    model: LanguageModel
    generation: Generation
    seed: int

    def summarize(self, source: Source) -> Reply:
        template = self.generation.prompt
        if template is None:
            prefix = self.model.task_prefix()
            template = DEFAULT if prefix is None else prefix + "{document}"

        def prompt(end: int) -> str:
            return render(template, source, self.generation.sentences, end)

        end = whole = len(source.text)
        if not self.model.fits(prompt(whole)):
            # The document is cut, not the prompt, so an instruction after it survives.
            end = bisect_left(range(whole), True, key=lambda n: not self.model.fits(prompt(n))) - 1
            if end < 1:
                raise InputError(
                    f"The prompt and --max-tokens leave no room for a document in the model's "
                    f"{self.model.window():,}-token window. Shorten one of them."
                )
        # Seeded by the input, so a reply does not depend on which ran before it.
        seed = int.from_bytes(digest(self.seed, source.text)[:4])
        reply = self.model.complete(prompt(end), seed).reply
        if end == whole:
            return reply
        cut = Truncation(
            cause=f"the model's {self.model.window():,}-token window", kept=end / whole
        )
        return reply.model_copy(update={"truncation": cut})
