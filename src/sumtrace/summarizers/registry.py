"""The systems of a run, by name."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from sumtrace.errors import InputError
from sumtrace.summarizers.flags import generation_flags
from sumtrace.summarizers.prompts import read_prompts
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.specs import Blueprint, Spec
from sumtrace.summarizers.system import System
from sumtrace.types.generation import WRAPPERS, Generation, unwrapped
from sumtrace.types.settings import Runtime
from sumtrace.types.text import REFERENCE

Systems = Spec | System | Sequence[Spec | System] | Mapping[str, Spec | System]


def load_systems(
    systems: Systems,
    generation: Generation,
    *,
    seed: int,
    runtime: Runtime,
    cache: bool,
    keep_text: bool = True,
    processes: int = 1,
    entailment: str | None = None,
) -> dict[str, Runner]:
    """Build every system now, so that a mistyped one fails before any other has been paid for.

    Without `keep_text`, no reply is stored and no failure quotes any text. Each system's rate
    limit is shared out among the `processes` that will run it. `repaired/` reads with `entailment`.
    """
    runners = {}
    # Files are read here, once: a pipe cannot be read twice, and a worker may not have them.
    shared = read_prompts(generation)
    for name, system in resolved_systems(systems).items():
        typed = generation if system.file else system.generation(generation)
        flags = _flags(system, typed, keep_text)
        try:
            own = read_prompts(system.generation(shared))
            if own.requests_per_minute:
                own = replace(own, requests_per_minute=own.requests_per_minute / processes)
            blueprint = Blueprint(system.spec, own, seed, runtime)
            runners[name] = Runner(blueprint, system.wrapper, cache, keep_text, flags, entailment)
        except InputError as error:
            if not system.file:
                raise
            raise InputError(f"{system.file}, [{system.name}]: {error}") from error
    return runners


def named_systems(systems: Systems) -> dict[str, Spec | System]:
    """Name each system. A SPEC is its own name, and a function has the name of its definition."""
    if isinstance(systems, Mapping):
        named = dict(systems)
    else:
        named = {}
        if isinstance(systems, str) or not isinstance(systems, Sequence):
            systems = [systems]
        for each in systems:
            if named.setdefault(name := _name(each), each) != each:
                raise InputError(
                    f"Two systems are called {name}. Give each a name of its own; in Python, "
                    "pass a dict."
                )
    if REFERENCE in named:
        raise InputError(f"The name {REFERENCE!r} is taken by the human reference. Choose another.")
    return named


def resolved_systems(systems: Systems) -> dict[str, System]:
    """Name each system, and unwrap each `balanced/` and `repaired/`.

    `balanced/NAME` wraps another of these systems, and starts from that one's settings.
    """
    named = named_systems(systems)
    given = {name: s if isinstance(s, System) else System(s) for name, s in named.items()}
    return {name: _unwrapped(name, given) for name in given}


def _unwrapped(name: str, given: Mapping[str, System]) -> System:
    system = copy(given[name])
    if not isinstance(system.spec, str) or not system.spec.startswith(WRAPPERS):
        return system
    wrapper, inner = unwrapped(system.spec)
    system.spec = inner
    if inner in given and inner != name:
        system = system.over(given[inner])
    if again := system.wrapper or unwrapped(str(system.spec))[0]:
        raise InputError(f"{name}: that system is {again[:-1]} already. Wrap a plain one.")
    system.wrapper = wrapper
    return system


def _name(system: Spec | System) -> str:
    if isinstance(system, System):
        return system.name or system.wrapper + _name(system.spec)
    if isinstance(system, str):
        return system
    return str(getattr(system, "__name__", type(system).__name__))


def _flags(system: System, generation: Generation, keep_text: bool) -> tuple[str, ...]:
    if system.file:
        chosen = ("--systems", str(system.file))
    elif isinstance(system.spec, str):
        chosen = ("--system", system.wrapper + system.spec)
    else:
        return ()
    return (*chosen, *generation_flags(generation, keep_text))
