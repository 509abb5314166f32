"""What was left out of a system's figures. It is said before the verdict."""

from collections.abc import Iterator

from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED, TOO_LITTLE_LEFT
from sumtrace.types.generation import Usage
from sumtrace.verbs.audit.result import Caveat, Profile


def losses(profile: Profile, sourceless: int, whose: str = "its") -> Iterator[Caveat]:
    """Say how much adds no position. `sourceless` summaries have no sentence with a source."""
    total = profile.summaries
    unusable = total - profile.documents - sourceless
    if (unusable + sourceless) / total > MOST_SKIPPED:
        for kind, count, what in (
            ("unsupported", sourceless, "have no source at all"),
            ("skipped", unusable, "were missing, empty, refused or failed"),
        ):
            if count:
                text = f"{count:,} of {whose} {total:,} summaries ({count / total:.0%}) {what}"
                yield Caveat(kind=kind, text=f"{text}, and are left out.")
    rate = profile.unsupported_rate.value if profile.unsupported_rate else 0
    by_labels = profile.raw_unsupported_rate != profile.unsupported_rate
    if rate > MOST_UNSUPPORTED:
        text = f"{rate:.0%} of {whose} sentences have no source."
        yield Caveat(kind="unsupported", text="By the labels, " * by_labels + text)


def too_little_left(profile: Profile) -> bool:
    rates = profile.skipped_rate, profile.unsupported_rate
    return any(rate and rate.value > TOO_LITTLE_LEFT for rate in rates)


def cuts(usage: Usage | None) -> Iterator[Caveat]:
    """Say what limited a system that was run here, and so may explain a bias."""
    for note in usage.notes if usage else ():
        assert usage
        yield Caveat(kind="cut" if note == usage.truncation_note else "unfinished", text=note)


def copies(documents: int, distinct: int) -> Iterator[Caveat]:
    if 1 - distinct / documents > MOST_SKIPPED:
        text = f"Its {documents:,} documents hold only {distinct:,} distinct texts"
        yield Caveat(kind="copies", text=f"{text}, and copies count once.")


def uncalibrated(method: str) -> Caveat:
    text = (
        f"The method {method} is not calibrated: its error is unknown, so its mistakes on "
        "reworded sentences could cause or hide a shift."
    )
    return Caveat(kind="uncalibrated", text=text)
