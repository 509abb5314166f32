"""Adding up a system's calls, tokens and cuts, without keeping its replies."""

from collections import Counter
from collections.abc import Sequence

from sumtrace.types.generation import Usage
from sumtrace.types.text import Reply, Truncation


def costing(reply: Reply, made_from: Sequence[Reply]) -> Reply:
    """Return `reply` with the calls and tokens of all the replies that went into it."""
    cost = {
        "calls": sum(each.calls for each in made_from),
        "prompt_tokens": sum(each.prompt_tokens or 0 for each in made_from) or None,
        "completion_tokens": sum(each.completion_tokens or 0 for each in made_from) or None,
    }
    return reply.model_copy(update=cost)


class UsageTally:
    """`spec` and `flags` say how to run the system again."""

    def __init__(self, spec: str | None = None, flags: tuple[str, ...] = ()) -> None:
        self._spec, self._flags = spec, flags
        self._replies = self._calls = self._unfinished = self._prompt = self._completion = 0
        self._truncated: dict[str, Truncation] = {}
        self._repairs = Counter[str]()

    def add(self, input_id: str, reply: Reply) -> None:
        self._replies += 1
        self._calls += reply.calls
        self._unfinished += reply.unfinished
        self._prompt += reply.prompt_tokens or 0
        self._completion += reply.completion_tokens or 0
        self._repairs.update([reply.repair] if reply.repair else [])
        if reply.truncation:
            self._truncated[input_id] = reply.truncation

    def result(self) -> Usage:
        return Usage(
            replies=self._replies,
            prompt_tokens=self._prompt or None,
            completion_tokens=self._completion or None,
            unfinished=self._unfinished,
            truncated=self._truncated,
            calls=self._calls,
            spec=self._spec,
            flags=self._flags,
            repairs=self._repairs,
        )
