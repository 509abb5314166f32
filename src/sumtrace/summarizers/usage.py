"""Adding up a system's tokens and cuts, without keeping its replies."""

from sumtrace.types.generation import Usage
from sumtrace.types.text import Reply, Truncation


class UsageTally:
    def __init__(self) -> None:
        self._replies = self._unfinished = self._prompt = self._completion = 0
        self._truncated: dict[str, Truncation] = {}

    def add(self, input_id: str, reply: Reply) -> None:
        self._replies += 1
        self._unfinished += reply.unfinished
        self._prompt += reply.prompt_tokens or 0
        self._completion += reply.completion_tokens or 0
        if reply.truncation:
            self._truncated[input_id] = reply.truncation

    def result(self) -> Usage:
        return Usage(
            replies=self._replies,
            prompt_tokens=self._prompt or None,
            completion_tokens=self._completion or None,
            unfinished=self._unfinished,
            truncated=self._truncated,
        )
