"""The AMI and ICSI meeting corpora, from their NXT archives to a row for each meeting.

A unit is a dialogue act. A claim is a sentence of the meeting's abstract, which annotators linked
to the acts that it rests on.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from sumtrace.reading.datasets.labelled import Rows

_NITE = "{http://nite.sourceforge.net/}"
_ACTS = re.compile(r"(\w+)\.([A-Z])\.dialog(?:-act|ue-acts)\.xml")
_ROLES = {
    "PM": "Project Manager",
    "ME": "Marketing Expert",
    "UI": "User Interface Designer",
    "ID": "Industrial Designer",
}
# A word that takes no space before it, and a hyphen, which takes none after it either
_CLOSED_UP = re.compile(r" (?=[.,?!;:]|'s\b)| (?=-)|(?<=-) ")


class _Archive:
    """NXT files point at each other by their names alone, whatever folders they are in."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.paths = {PurePosixPath(path).name: path for path in archive.namelist()}

    def root(self, name: str) -> Element:
        return ElementTree.fromstring(self._archive.read(self.paths[name]))


def meetings(path: Path, split: str) -> Rows:
    """Yield each meeting that has links and whose id matches `split`."""
    with ZipFile(path) as opened:
        archive = _Archive(opened)
        roles = _roles(archive)
        for name in sorted(archive.paths):
            meeting = name.removesuffix(".summlink.xml")
            if re.fullmatch(r"\w+", meeting) and meeting != name and re.match(split, meeting):
                yield _meeting(archive, meeting, roles)


def _roles(archive: _Archive) -> dict[tuple[str, str], str]:
    """Return the role of each speaker in each meeting, which only AMI gives."""
    listed = archive.root("meetings.xml") if "meetings.xml" in archive.paths else Element("none")
    return {
        (meeting.get("observation", ""), speaker.get("nxt_agent", "")): _ROLES[role]
        for meeting in listed
        for speaker in meeting
        if (role := speaker.get("role", "")) in _ROLES
    }


def _meeting(archive: _Archive, meeting: str, roles: dict[tuple[str, str], str]) -> dict[str, Any]:
    acts: list[tuple[float, str, str]] = []
    for name in sorted(archive.paths):
        if (match := _ACTS.fullmatch(name)) and match[1] == meeting:
            speaker = roles.get((meeting, match[2]), f"Speaker {match[2]}")
            words = archive.root(f"{meeting}.{match[2]}.words.xml")
            acts += _acts(archive.root(name), words, speaker)
    acts.sort(key=lambda act: act[0])
    index = {act_id: number for number, (_, act_id, _) in enumerate(acts)}
    linked: dict[str, set[int]] = {}
    for link in archive.root(f"{meeting}.summlink.xml"):
        ends = {pointer.get("role"): _targets(pointer)[0] for pointer in link}
        if ends["extractive"] in index:  # or else the act has no words, as a laugh has none
            linked.setdefault(ends["abstractive"], set()).add(index[ends["extractive"]])
    claims = [
        {
            "summary_sentence": " ".join(sentence.text.split()),
            "sources": sorted(linked.get(sentence.get(f"{_NITE}id", ""), ())),
            "section": section.tag,
        }
        for section in archive.root(f"{meeting}.abssumm.xml")
        for sentence in section
        if sentence.text and sentence.text.strip()
    ]
    return {
        "document_id": meeting,
        "document_sentences": [text for _, _, text in acts],
        "claims": [claim for claim in claims if claim["sources"]],
        "unlinked_claims": [claim for claim in claims if not claim["sources"]],
    }


def _acts(acts: Element, words: Element, speaker: str) -> Iterator[tuple[float, str, str]]:
    """Yield the start, id and text of each of one speaker's acts that has words."""
    index = {word.get(f"{_NITE}id"): number for number, word in enumerate(words)}
    start = 0.0
    for act in acts:
        spans = map(_targets, act.iter(f"{_NITE}child"))
        spoken = [word for ids in spans for word in words[index[ids[0]] : index[ids[-1]] + 1]]
        times = (each.get("starttime") for each in (act, *spoken))
        start = float(next(filter(None, times), start))
        text = " ".join(word.text.strip() for word in spoken if word.tag == "w" and word.text)
        if any(map(str.isalnum, text)):
            text = text.replace("_", "")  # AMI spells out an abbreviation's letters, as in T_V_
            yield start, act.get(f"{_NITE}id", ""), f"{speaker}: {_CLOSED_UP.sub('', text)}"


def _targets(pointer: Element) -> list[str]:
    """Return the id in an address such as `a.xml#id(x)`, or both in `a.xml#id(x)..id(y)`."""
    return re.findall(r"id\(([^)]+)\)", pointer.get("href", ""))
