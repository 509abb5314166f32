"""The systems of a run, by name."""

from collections.abc import Mapping, Sequence

from sumtrace.errors import InputError
from sumtrace.summarizers.running import System
from sumtrace.summarizers.specs import Recipe, Spec
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import REFERENCE

Systems = Spec | Sequence[Spec] | Mapping[str, Spec]


def load_systems(
    systems: Systems,
    generation: Generation,
    *,
    seed: int,
    runtime: Runtime,
    cache: bool,
    keep_text: bool = True,
) -> dict[str, System]:
    """Build every system now, so that a mistyped one fails before any other has been paid for.

    A SPEC is its own name. Without `keep_text`, no reply is stored and no failure quotes any text.
    """
    named = dict(systems) if isinstance(systems, Mapping) else _named(systems)
    if REFERENCE in named:
        raise InputError(f"The name {REFERENCE!r} is taken by the human reference. Choose another.")
    return {
        name: System(Recipe(spec, generation, seed, runtime), cache, keep_text)
        for name, spec in named.items()
    }


def _named(systems: Spec | Sequence[Spec]) -> dict[str, Spec]:
    named: dict[str, Spec] = {}
    if isinstance(systems, str) or not isinstance(systems, Sequence):
        systems = [systems]
    for spec in systems:
        name = spec if isinstance(spec, str) else getattr(spec, "__name__", type(spec).__name__)
        if named.setdefault(name, spec) != spec:
            raise InputError(f"Two systems are called {name}. Pass a dict that names each one.")
    return named
