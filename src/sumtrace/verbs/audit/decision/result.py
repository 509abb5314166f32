"""What an audit decides, and what it advises for each system."""

from typing import Literal

from sumtrace.types.base import Estimate, Record
from sumtrace.types.points import Quote

Answer = Literal["winner", "same", "trade", "cannot tell"]
Action = Literal["ship", "add line", "repair", "balance", "swap", "drop", "fix run", "look"]


class Match(Record):
    """Two systems, compared on the documents that both have. Differences are first - second.

    The intervals hold the method's own error, so a difference is shown just when its interval
    leaves out 0.

    Attributes:
        coverage: The difference in the share of key points covered.
        errors: The difference in the share of summaries with an error, less false alarms. Where
            summaries are so long that most true ones would be flagged, it is of sentences.
        length: The first's words for each word of the second's.
        reason: Why, in a sentence.
    """

    first: str
    second: str
    documents: int
    answer: Answer
    winner: str | None = None
    coverage: Estimate | None = None
    errors: Estimate | None = None
    length: float | None = None
    reason: str


class Advice(Record):
    """One system's worst finding, and the one step that follows from it.

    Attributes:
        action: "ship" it and gate it; "add line" to its prompt; "repair" its drafts; "balance" its
            input; "swap" to test whether position is the cause; "drop" it; "fix run", as it lacks
            summaries; or "look" further, as nothing is shown.
        finding: In a sentence.
        step: In a sentence or two, with its cost in calls.
        kind: The kind of fact that the finding is about, if it is about one.
        prompt_line: For "add line", the line.
        examples: Up to two real cases of the finding.
    """

    action: Action
    finding: str
    step: str
    kind: str | None = None
    prompt_line: str | None = None
    examples: tuple[Quote, ...] = ()
