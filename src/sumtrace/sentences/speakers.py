"""Who speaks on each line of a dialogue."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_TURN = re.compile(
    rf"\s{{0,8}}(?:[\[(]?(?P<before>{_CLOCK})[\])]? (?:- )?)?\*{{0,2}}"
    r"(?P<name>#?[^\W\d_][\w.'’#&-]{0,30}(?: [\w.'’#&()-]{1,30}){0,6}?)"
    rf"(?: [\[(](?P<after>{_CLOCK})[\])])?\*{{0,2}} ?(?::(?!//|\d)|：)"
)
# Labels that open the lines of abstracts, letters and forms.
_FIELDS = re.compile(
    r"abstract|aims?|background|cc|conclusions?|date|discussion|from|introduction|methods?|note"
    r"|objectives?|purpose|results?|sent|source|subject|summary|title|to",
    re.IGNORECASE,
)


class Turn(NamedTuple):
    speaker: str
    time: float | None


def turns(lines: Sequence[str]) -> list[Turn | None]:
    """The turn that each line opens. Prose with a colon here and there has none."""
    found = [_turn(line) for line in lines]
    spoken = Counter(turn.speaker for turn in found if turn)
    written = sum(1 for line in lines if line.strip())
    if spoken.total() >= max(2, 0.6 * written):
        return found
    # Turns run over several lines here, so only a name that comes back counts as a speaker.
    regulars = {name for name, count in spoken.items() if count > 1}
    if len(regulars) > 1 and sum(spoken[name] for name in regulars) >= 0.15 * written:
        return [
            turn if turn and (turn.speaker in regulars or turn.speaker.istitle()) else None
            for turn in found
        ]
    return [None] * len(lines)


def _turn(line: str) -> Turn | None:
    found = _TURN.match(line)
    if not found or _FIELDS.fullmatch(found["name"]):
        return None
    clock = found["before"] or found["after"]
    return Turn(found["name"], seconds(clock) if clock else None)


def seconds(clock: str) -> float:
    """Seconds from H:MM:SS.mmm, MM:SS or a plain number."""
    fields = reversed(clock.replace(",", ".").split(":"))
    return float(sum(float(field) * 60**place for place, field in enumerate(fields)))
