"""The one rule for whether two quantities agree, which marks and coverage both use."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from sumtrace.text.quantities.numerals import han_numerals, lower_in_place
from sumtrace.text.quantities.quantity import MONTHS, NAMED_KINDS, Quantity, Unit
from sumtrace.text.quantities.reading import quantities
from sumtrace.text.quantities.units import kind_of, spellings

_CONVERTED = 0.05  # how far off a value may be in another unit, as 6 miles is from 10 km
_ORDINAL_OF = ({"ordinal", "date"}, {"ordinal", "duration"})  # the 31st; the 15th minute
_BARE = frozenset(["number", "year", "code"])
_IN_A_RUN, _LONGEST_RUN = (" ", "-", ", ", "–", "/"), 12
_SAID_WITHOUT_A_NUMBER = re.compile(
    r"[ (\"“](?=[ahmn])(?:(half an?|an?|a couple(?: of)?)[ -]"
    r"(minute|hour|day|week|fortnight|month|year|decade|century|mile)s?( and a half)?"
    r"|half|a quarter|noon|midday|midnight)\b"
)


def agree(claimed: Quantity, given: Quantity) -> bool:
    """Say whether a summary's quantity can be the one that a source or a key point gives.

    It may be written another way, converted, or left without its unit. It may be rounded if it
    says so: "about 4,200" agrees with a given 4,180, but 4,180 is more than "about 4,200" gives.
    """
    if not claimed.others and not given.others:
        return _agree(claimed, given)
    return any(_agree(a, b) for a in (claimed, *claimed.others) for b in (given, *given.others))


@lru_cache(maxsize=2048)
def implied_quantities(text: str, language: str = "en") -> tuple[Quantity, ...]:
    """Find a text's quantities, and those that it only implies, which may overlap.

    "An hour" implies 60 minutes, "May 31" May, and "twelve fifty" 12.50. They can bear out
    another text's quantity, but are too unsure to be claims themselves.
    """
    stated = quantities(text, language)
    found = [*stated, *_run_together(stated, text), *_without_numbers(lower_in_place(text))]
    found += [Quantity(each.start, each.end, "number", each.value) for each in han_numerals(text)]
    for start, end, kind, _, unit, *_ in stated:
        if kind == "date":
            found.append(Quantity(start, end, "month", MONTHS.index(unit.name), Unit(unit.name)))
    return tuple(found)


def _agree(claimed: Quantity, given: Quantity) -> bool:
    if claimed.kind != given.kind:
        return _agree_across_kinds(claimed, given)
    ours, theirs = claimed.unit, given.unit
    if ours.measures and theirs.measures and ours.measures.isdisjoint(theirs.measures):
        return False
    if ours.size != theirs.size:
        value = (given.value - theirs.zero) * theirs.size / ours.size + ours.zero
        slack = 1e-9 if claimed.kind == "money" else _CONVERTED
        return abs(claimed.value - value) <= slack * abs(value) or _rounds_to(claimed, value)
    return claimed.value == given.value or _rounds_to(claimed, given.value)


def _agree_across_kinds(claimed: Quantity, given: Quantity) -> bool:
    """People leave units unsaid: "85" may be dollars, "at three" a time, "the 31st" a date."""
    kinds = {claimed.kind, given.kind}
    if not kinds.isdisjoint(NAMED_KINDS):
        return False
    if "time" in kinds:
        time, other = (claimed, given) if claimed.kind == "time" else (given, claimed)
        hour, minute = divmod(time.value, 60)
        clock = round(100 * other.value) if other.value <= 24 else other.value  # 7.30 or 1930
        return other.kind in _BARE and clock % 1200 == 100 * hour + minute
    if kinds.isdisjoint(_BARE) and kinds not in _ORDINAL_OF:
        return False
    return claimed.value == given.value or _rounds_to(claimed, given.value)


def _rounds_to(claimed: Quantity, value: float) -> bool:
    """A rounded figure is good to its last digit that is not a zero, and to a fifth at worst."""
    if not claimed.rounded or abs(claimed.value - value) >= value / 5:
        return False
    digits, _, power = f"{claimed.value:.11e}".partition("e")
    step = 10.0 ** (int(power) - len(digits.rstrip("0").partition(".")[2]))
    is_finer = round(value / step, 6) % 1 != 0
    return is_finer and abs(claimed.value - value) < step


def _run_together(stated: Sequence[Quantity], text: str) -> Iterator[Quantity]:
    """Read "twelve fifty" as 12.50 and 1250, "four, one, five" as 415 and "2014-15" as 2015."""
    run: list[str] = []
    for first, second in pairwise(stated):
        are_counts = first.kind in _BARE and not first.value % 1 and not second.value % 1
        between = text[first.end : second.start]
        if not are_counts or second.kind in NAMED_KINDS or between not in _IN_A_RUN:
            run = []
            continue
        run = [*(run or [f"{first.value:.0f}"]), f"{second.value:.0f}"][-_LONGEST_RUN:]
        whole = Quantity(first.start, second.end, "number", 0)
        yield from (whole._replace(value=float("".join(run[at:]))) for at in range(len(run) - 1))
        if first.kind == "year" and second.value < 100:
            yield whole._replace(kind="year", value=first.value // 100 * 100 + second.value)
        elif second.value < 100:
            yield whole._replace(value=round(first.value + second.value / 100, 2))


def _without_numbers(lowered: str) -> Iterator[Quantity]:
    for said in _SAID_WITHOUT_A_NUMBER.finditer(f" {lowered}"):
        span, words = (said.start(), said.end() - 1), said[0][1:]
        if said[2]:
            count = 0.5 if "half" in said[1] else 2 if "couple" in said[1] else 1
            (unit, *_), _ = spellings("en").after(said[2], 0)
            yield Quantity(*span, kind_of(unit), count + 0.5 * bool(said[3]), unit)
        elif words in ("half", "a quarter"):
            yield Quantity(*span, "percent", 50 if words == "half" else 25, Unit("percent"))
        else:
            yield Quantity(*span, "time", 0, Unit.named("am" if words == "midnight" else "pm"))


def in_terms_of(text: str, other: str, language: str = "en") -> str:
    """Write each of a text's quantities as `other` does, where the two agree.

    A model that reads both then need not know that 2 g is 2,000 mg.
    """
    given = quantities(other, language)
    for own in reversed(quantities(text, language) if given else ()):
        same = [each for each in given if each.kind == own.kind != "code" and agree(own, each)]
        if same and own.kind not in ("number", "year") and not own.rounded:
            text = text[: own.start] + other[same[0].start : same[0].end] + text[own.end :]
    return text
