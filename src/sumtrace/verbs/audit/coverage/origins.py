"""Where an audit's key points come from."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from sumtrace.coverage.kinds.facts import usual_sentences
from sumtrace.errors import InputError
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.specs import Spec
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.points import FACTS, KEY_POINTS, MUST_COVER, PEERS
from sumtrace.types.text import REFERENCE, Document

NONE = "none"
_FIRST_DOCUMENTS = 200  # these choose the origin, so that all rows have the same one
# In order of preference. Systems that are alike outvote the rest, so PEERS is never the default.
NAMED_ORIGINS = (KEY_POINTS, MUST_COVER, REFERENCE, FACTS, PEERS)


@dataclass(frozen=True)
class Origin:
    """Where key points come from. It pickles, for Ray's workers."""

    name: str | None = None  # one of NAMED_ORIGINS or a SPEC; None for no key points
    system: Runner | None = None  # the SPEC, loaded
    chosen: bool = False  # by default, and not by the user
    kinds: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the user's own
    usual: frozenset[str] = frozenset()  # sentences that many of the first documents have


def offered(document: Document, running: Collection[str]) -> list[str]:
    """List the origins that one document has, best first."""
    peers = len(document.summaries) + len(running) > 1
    has = document.key_points, document.must_cover, document.reference, True, peers
    return [name for name, given in zip(NAMED_ORIGINS, has, strict=True) if given]


def choose_origin(
    asked: Spec | None,
    documents: Iterable[Document],
    running: Collection[str],
    load: Callable[[Spec], Mapping[str, Runner]],
    language: str,
) -> tuple[Origin, Iterator[Document]]:
    """Return the origin `asked` for, or else the best that the first documents have.

    Those have then been read, so all the `documents` are returned too.
    """
    rest = iter(documents)
    if asked == NONE:
        return Origin(), rest
    if asked is not None and asked not in NAMED_ORIGINS:
        return _of_system(asked, load), rest
    first = list(islice(rest, _FIRST_DOCUMENTS))
    found = {name for document in first for name in offered(document, running)}
    name = asked if isinstance(asked, str) else next((n for n in NAMED_ORIGINS if n in found), None)
    if asked and asked not in found and 0 < len(first) < _FIRST_DOCUMENTS:
        raise InputError(lacking(str(asked)))
    finds_facts = name in (REFERENCE, PEERS, FACTS)
    usual = usual_sentences(split_source(each, language) for each in first if finds_facts)
    return Origin(name, chosen=asked is None, usual=usual), chain(first, rest)


def _of_system(spec: Spec, load: Callable[[Spec], Mapping[str, Runner]]) -> Origin:
    try:
        ((name, system),) = load(spec).items()
    except InputError as error:
        raise InputError(
            f"--key-points takes reference, peers, facts, {NONE} or a system's SPEC, and your own "
            f"points go in a key_points column. As a SPEC: {error}"
        ) from error
    return Origin(f"{name}()" if name in NAMED_ORIGINS else name, system)


def lacking(origin: str) -> str:
    """Say that no row has what `origin` needs."""
    needs = {REFERENCE: "a reference", PEERS: "the summaries of two systems"}
    return f"--key-points {origin}: no row has {needs.get(origin, f'a {origin} column')}."
