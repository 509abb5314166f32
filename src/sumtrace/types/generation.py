"""How summarizers are run, and what running them took."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from sumtrace.errors import InputError
from sumtrace.types.base import Record
from sumtrace.types.text import Truncation

_AT_LEAST = {"sentences": 1, "max_words": 1, "temperature": 0, "top_k": 1, "max_tokens": 1}
_AT_LEAST |= {"concurrency": 1, "retries": 0}


@dataclass(frozen=True)
class Generation:
    """Options for the systems that sumtrace runs. None leaves a choice to the preset or model."""

    prompt: str | None = None  # a template, or the name of one of the paper's presets
    sentences: int | None = None  # how many to extract, and a template's {sentences}
    max_words: int | None = None  # cut longer inputs, and record the cut
    temperature: float | None = None
    top_k: int | None = None
    max_tokens: int | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)  # passed to the model as is
    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"  # the variable's name, so that settings hold no secret
    concurrency: int | None = None  # None: 8 requests to a server, 1 call of a function
    requests_per_minute: float | None = None
    retries: int = 4
    timeout: float = 300  # seconds for each attempt
    system_prompt: str | None = None

    def __post_init__(self) -> None:
        for name, least in _AT_LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise InputError(f"{name} must be {least} or more, not {value}.")
        for name in ("requests_per_minute", "timeout"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"{name} must be more than 0, not {value}.")
        try:
            json.dumps(dict(self.parameters), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"parameters must be values that JSON can hold: {error}") from error


class Usage(Record):
    """What one system's replies took, whether they came now or from the cache."""

    replies: int
    prompt_tokens: int | None  # None from a system that counts no tokens
    completion_tokens: int | None
    unfinished: int  # replies that stopped at the token limit
    truncated: dict[str, Truncation]  # by the input's id

    @property
    def truncation_note(self) -> str | None:
        """The sentence that goes before any verdict on a system that saw cut input."""
        if not self.truncated:
            return None
        cuts = self.truncated.values()
        causes = " and ".join(sorted({cut.cause for cut in cuts}))
        kept = sum(cut.kept for cut in cuts) / len(cuts)
        return (
            f"{len(cuts):,} of {self.replies:,} inputs were cut by {causes}, "
            f"to {kept:.0%} of their length on average."
        )

    @property
    def notes(self) -> list[str]:
        """Whatever limited the system, and so may explain a bias."""
        notes = [self.truncation_note] if self.truncation_note else []
        if self.unfinished:
            notes.append(
                f"{self.unfinished:,} of {self.replies:,} replies stopped at the token limit, "
                "which loses what they would have said last. Raise --max-tokens."
            )
        return notes
