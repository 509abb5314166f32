"""Where an audit's key points come from."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from sumtrace.errors import InputError
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.specs import Spec
from sumtrace.types.points import KEY_POINTS, MUST_COVER, PEERS
from sumtrace.types.text import REFERENCE, Document

NONE = "none"
_FIRST_DOCUMENTS = 200  # these choose the origin, so that all rows have the same one
NAMED_ORIGINS = (KEY_POINTS, MUST_COVER, REFERENCE, PEERS)  # in order of preference


@dataclass(frozen=True)
class Origin:
    """Where key points come from. It pickles, for Ray's workers."""

    name: str | None = None  # one of NAMED_ORIGINS or a SPEC; None for no key points
    system: Runner | None = None  # the SPEC, loaded
    chosen: bool = False  # by default, and not by the user


def offered(document: Document, running: Collection[str]) -> list[str]:
    """List the origins that one document has, best first."""
    peers = len(document.summaries) + len(running) > 1
    has = document.key_points, document.must_cover, document.reference, peers
    return [name for name, given in zip(NAMED_ORIGINS, has, strict=True) if given]


def choose_origin(
    asked: Spec | None,
    documents: Iterable[Document],
    running: Collection[str],
    load: Callable[[Spec], Mapping[str, Runner]],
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
    if not isinstance(asked, str):
        best = next((name for name in NAMED_ORIGINS if name in found), None)
        return Origin(best, chosen=True), chain(first, rest)
    if asked not in found and len(first) < _FIRST_DOCUMENTS:
        raise InputError(lacking(asked))
    return Origin(asked), chain(first, rest)


def _of_system(spec: Spec, load: Callable[[Spec], Mapping[str, Runner]]) -> Origin:
    try:
        ((name, system),) = load(spec).items()
    except InputError as error:
        raise InputError(
            f"--key-points takes reference, peers, {NONE} or a system's SPEC, and your own points "
            f"go in a key_points column. As a SPEC: {error}"
        ) from error
    return Origin(f"{name}()" if name in NAMED_ORIGINS else name, system)


def lacking(origin: str) -> str:
    """Say that no row has what `origin` needs."""
    needs = {REFERENCE: "a reference", PEERS: "the summaries of two systems"}
    return f"--key-points {origin}: no row has {needs.get(origin, f'a {origin} column')}."
