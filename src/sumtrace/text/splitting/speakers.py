"""Who speaks on each line of a dialogue."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
# A chat's stamp, which is no place in a recording.
_OF_DAY = rf"\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}},? {_CLOCK}(?:\s?[AaPp][Mm])?|{_CLOCK}\s?[AaPp][Mm]"
_PLAIN_NAME = r"#?[^\W\d_][\w.'’#&-]{0,30}(?: [\w.'’#&-]{1,30}| \([\w .'’#&-]{1,60}\)){0,6}?"
# What people type into a meeting: "Oro, Ben (he/him) | Sales", an address, a phone number.
_DISPLAY_NAME = r"""(?![-*•>"“|] ?|\d+[.)] )(?:\([^()]{1,40}\)|[^:：(]){1,80}?"""
_TURN = re.compile(
    rf"\s{{0,8}}(?:[\[(]?(?:{_OF_DAY}|(?P<before>{_CLOCK})(?: ?(?:-->|[-–]) ?{_CLOCK})?)"
    r"[\])]? {1,2}(?:- )?)?\*{0,2}"
    rf"(?:(?P<bracket>\[)?(?P<name>{_PLAIN_NAME})(?(bracket)\])|(?P<display>{_DISPLAY_NAME}))"
    rf"(?: (?:[\[(]|- )(?:{_OF_DAY}|(?P<after>{_CLOCK}))[\])]?)?\*{{0,2}} ?"
    r"(?::(?!//|\d)|：|(?(bracket)(?<=\w\w\] )(?![:：])|(?!)))"  # "[nurse] hello" needs no colon
)
_AFTER_THE_NAME = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?: [-–—/@] |\|).*")
_SENTENCE_END = re.compile(r"(?:[a-z]{3}\.|[?!。])(?: |$)(?<!Prof\. )")
# Labels that open the lines of abstracts, letters and forms.
_FIELDS = re.compile(
    r"abstract|aims?|background|cc|conclusions?|date|discussion|from|introduction|methods?|note"
    r"|objectives?|purpose|results?|sent|source|subject|summary|title|to",
    re.IGNORECASE,
)
_ABOUT_A_MEETING = re.compile(
    r"[\s*]{0,8}(?:agenda|attendees|call id|duration|location|meeting|participants|time|topic)\**:"
    r"|.{0,200} [-–] Transcript\**\s*$",  # Google Meet's title
    re.IGNORECASE,
)
_LOOSE_CLOCK = r"\d{1,2}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"  # Teams writes 0:0:3.50
_STAMP = (
    rf"[\[(]?(?P<clock>{_LOOSE_CLOCK})(?: ?(?:-->|[-–]) ?{_LOOSE_CLOCK})?"
    r"(?P<of_day> ?[AaPp][Mm])?[\])]?"
)
_HEADERS = (
    re.compile(rf"(?P<name>)(?P<gap>)(?:#{{1,6}} )?\**{_STAMP}\**(?: \{{#[^{{}}]*\}})?"),
    re.compile(
        rf"(?P<name>\S.{{0,80}}?)(?P<gap>:?\s{{1,12}}(?:[-–—|•·]\s{{1,4}})?){_STAMP}[:*]{{0,3}}"
    ),
    re.compile(rf"{_STAMP}(?P<gap>\s{{1,12}}(?:[-–—|•·]\s{{1,4}})?)(?P<name>\S.{{0,80}}?):?"),
)
_BEFORE_A_TIME = re.compile(r"(?i)\b(?:at|by|to|till|until|from|after|before|about|around|is|s)$")
_HAS_CLOCK = re.compile(r"\d:\d")
_NOTICE = re.compile(r".{1,80} (?:started|stopped) transcription")
_ENDED = re.compile(rf"[#* ]*(?:Transcription|Meeting) ended after {_CLOCK}\W*")  # Google Meet
_OPENING_TIME = re.compile(rf"(?:[-*] )?\**{_STAMP}\**:?\s+\S")
_ZOOM_CHAT = re.compile(r"^From +(.+?) +[Tt]o +.+")
_LONGEST_HEADER = 120


class Turn(NamedTuple):
    speaker: str | None
    time: float | None


def turns(lines: Sequence[str]) -> list[Turn | None]:
    """Return the turn that each line opens. Prose with a colon here and there has none."""
    named = _named_turns(lines)
    return named if any(named) else _timed_lines(lines)


def _timed_lines(lines: Sequence[str]) -> list[Turn | None]:
    """Return a turn of nobody's for each line of notes or speech that starts with its time."""
    stamps = (_OPENING_TIME.match(line) if ":" in line[:16] else None for line in lines)
    found = [
        Turn(None, seconds(stamp["clock"])) if stamp and not stamp["of_day"] else None
        for stamp in stamps
    ]
    times = [turn.time or 0 for turn in found if turn]
    most = len(times) >= max(2, 0.3 * sum(1 for line in lines if line.strip()))
    return found if most and _run_forward(times) and not _are_round(times) else [None] * len(lines)


def _run_forward(times: Sequence[float]) -> bool:
    return sum(earlier > later for earlier, later in pairwise(times)) <= 0.1 * len(times)


def _are_round(times: Sequence[float]) -> bool:
    """Return whether these are an agenda's hours and minutes, and no places in a recording."""
    return all(time >= 120 and time % 5 == 0 for time in times)


def _named_turns(lines: Sequence[str]) -> list[Turn | None]:
    found = [opening[0] if (opening := opening_turn(line)) else None for line in lines]
    spoken = Counter(turn.speaker for turn in found if turn)
    written = sum(1 for line in lines if line.strip() and not _ABOUT_A_MEETING.match(line))
    if spoken.total() >= max(2, 0.6 * written):
        return found
    # Turns run over several lines here, so only a name that comes back counts as a speaker.
    regulars = {name for name, count in spoken.items() if count > 1}
    if len(regulars) > 1 and sum(spoken[name] for name in regulars) >= 0.15 * written:
        return [
            turn if turn and (turn.speaker in regulars or _is_title_case(turn.speaker)) else None
            for turn in found
        ]
    return [None] * len(lines)


def opening_turn(line: str) -> tuple[Turn, int] | None:
    """Return the turn that a line such as "Ida: Hello" may open, and where its words start."""
    found = _TURN.match(line) if ":" in line or "：" in line or line[:1] == "[" else None
    if not found or _FIELDS.fullmatch(found["name"] or "") or _ABOUT_A_MEETING.match(line):
        return None
    if found["display"] and not _is_name(found["display"]):
        return None
    clock = found["before"] or found["after"]
    name = found["name"] or found["display"].strip()
    return Turn(name, seconds(clock) if clock else None), found.end()


def turn_headers(lines: Sequence[str]) -> dict[int, Turn]:
    """Return, by index, the lines that hold only the name or time of the turn below them."""
    filled = [index for index, line in enumerate(lines) if line]
    short = [i for i in filled if len(lines[i]) < _LONGEST_HEADER and _HAS_CLOCK.search(lines[i])]
    if not short:
        return {}
    ended = {index: Turn(None, None) for index in short if _ENDED.fullmatch(lines[index])}
    short = [index for index in short if index not in ended]
    found = max((_headers(lines, short, form) for form in _HEADERS), key=len)
    following = dict(pairwise(filled))
    above_words = sum(following.get(index, index) not in found for index in found)
    times = [turn.time for turn in found.values() if turn.time is not None]
    alone = len(short) == 1 and short[0] == filled[0] and "  " in lines[short[0]]
    if ended and not any(turn.speaker for turn in found.values()):
        return found | ended
    if above_words < max(2 - alone, 0.8 * len(found)) or not _run_forward(times):
        return {}
    names = {turn.speaker for turn in found.values()}
    if names == {None}:
        found |= _names_beside(lines, found, following)
    elif len(names) == len(found) and _are_round(times):
        return {}  # an agenda, in which no name comes back
    notices = (i for i in (*filled[:9], filled[-1]) if _NOTICE.fullmatch(lines[i]))
    return found | dict.fromkeys(notices, Turn(None, None))


def seconds(clock: str) -> float:
    """Return the seconds in H:MM:SS.mmm, MM:SS or a plain number."""
    fields = reversed(clock.replace(",", ".").split(":"))
    return float(sum(float(field) * 60**place for place, field in enumerate(fields)))


def _headers(
    lines: Sequence[str], indices: Sequence[int], form: re.Pattern[str]
) -> dict[int, Turn]:
    """Return the lines among `indices` that are headers of this form."""
    sure, doubtful = {}, {}
    for index in indices:
        if found := form.fullmatch(lines[index]):
            name = _ZOOM_CHAT.sub(r"\1", found["name"].strip("*"))
            name = name[1:-1] if name.startswith("[") and name.endswith("]") else name
            turn = Turn(name or None, None if found["of_day"] else seconds(found["clock"]))
            # "See you at 10:30" is speech, but a wide gap sets any name apart.
            if not name or _is_title_case(name) or (len(found["gap"]) > 1 and _is_name(name)):
                sure[index] = turn
            elif name.count(" ") < 2 and not _BEFORE_A_TIME.search(name):
                doubtful[index] = turn
    timed = {index: turn for index, turn in sure.items() if turn.time is not None}
    if 2 * len(timed) <= len(sure):
        return sure
    # Among times into a recording, a time of day is the meeting's date, and a name in lower case
    # counts if its time fits.
    order = list(timed)
    for index, turn in doubtful.items() if len(timed) > 1 else ():
        place = bisect_left(order, index)
        around = [timed[i].time or 0 for i in order[max(0, place - 1) : place + 1]]
        if turn.time is not None and min(around) - 60 <= turn.time <= max(around) + 120:
            timed[index] = turn
    return dict(sorted(timed.items()))


def _names_beside(
    lines: Sequence[str], times: dict[int, Turn], following: dict[int, int]
) -> dict[int, Turn]:
    """Return the headers of a transcript with each name on a line above or below its time."""
    preceding = {after: before for before, after in following.items()}
    for beside in (following, preceding):
        names = {index: lines[beside[index]] if index in beside else "" for index in times}
        if len(set(names.values())) < len(names) and all(map(_is_title_case, names.values())):
            named = {index: Turn(names[index], turn.time) for index, turn in times.items()}
            return named | {beside[index]: turn for index, turn in named.items()}
    return {}


def _is_name(text: str) -> bool:
    """Return whether `text` could be a display name, and is not the start of a sentence."""
    words = _AFTER_THE_NAME.sub(" ", text).split()
    is_sentence = bool(_SENTENCE_END.search(text))
    return 0 < len(words) <= 8 and sum(map(str.islower, words)) <= 2 and not is_sentence


def _is_title_case(name: str | None) -> bool:
    words = _AFTER_THE_NAME.sub(" ", name or "").split()
    ends = words[:1] + words[-1:]
    return _is_name(name or "") and not any(end.islower() or ":" in end for end in ends)
