"""What a model that writes text gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

from sumtrace.backends.jobs import QuotingError
from sumtrace.types.text import Reply

ALTERNATIVES = 20  # the most that OpenAI gives for a token


class TooLongError(QuotingError):
    """The prompt does not fit the model's window."""


@dataclass(frozen=True)
class Form:
    """The JSON that a reply should be, stated for servers and for local models."""

    schema: Mapping[str, object]  # a JSON Schema
    pattern: str  # a regular expression


@dataclass(frozen=True)
class Token:
    text: str
    alternatives: tuple[tuple[str, float | None], ...]  # the likeliest tokens here, and logprobs


@dataclass(frozen=True)
class Completion:
    reply: Reply
    tokens: tuple[Token, ...] = ()  # empty unless logprobs were asked for and given
