"""An audit's first step: what was asked for, and the documents and systems that it names."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from sumtrace.backends.language_model import names_model
from sumtrace.coverage.kinds.own import Kinds, read_kinds
from sumtrace.entailment.reader import Entailment, open_entailment
from sumtrace.errors import InputError
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reporting.saving import Out
from sumtrace.summarizers.flags import as_flags, changed_flags, invocation, judge_flags
from sumtrace.summarizers.registry import Systems, load_systems, resolved_systems
from sumtrace.summarizers.rows import open_corpus, sample_by_sources
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.specs import Spec
from sumtrace.text.languages import with_language
from sumtrace.types.base import Invocation
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.types.text import REFERENCE, Document
from sumtrace.verbs.audit.auditor import require_baseline
from sumtrace.verbs.audit.coverage.origins import Origin, choose_origin
from sumtrace.verbs.audit.errors.reading import READ_DOCUMENTS
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED
from sumtrace.verbs.audit.labels.fitting import Labels, LabelTables
from sumtrace.verbs.audit.position.breakdowns import require_columns
from sumtrace.verbs.audit.saved_audit import SavedAudit
from sumtrace.verbs.audit.settings import Comparison, Engine

MOST_SYSTEMS = 60  # the work grows with the square of their number


@dataclass(frozen=True)
class AuditRequest:
    """The arguments of `audit`, each in one form."""

    corpus: Corpus
    earlier: SavedAudit | None  # the corpus, if that is a saved audit
    systems: Systems
    method: Method
    comparison: Comparison
    reading: Reading
    generation: Generation
    scoring: Scoring | None
    labels: LabelTables | None
    verifier: Method | None
    verify_documents: int
    key_points: Spec | None
    entailment: str | None
    entailment_documents: int
    kinds: Kinds | None
    engine: Engine
    limit: int | None
    balance: int | None
    seed: int
    out: Out
    cache: bool
    keep_text: bool
    progress: Progress


@dataclass(frozen=True)
class AuditInputs:
    documents: Iterable[Document]  # read as they are needed
    total: int | None
    systems: Mapping[str, Runner]  # those that are run here
    origin: Origin  # of the key points
    labels: Labels | None
    method: Method  # with the corpus's language
    entailment: Entailment | None


def read(asked: AuditRequest) -> AuditInputs:
    """Open all that the audit needs, so that a mistake is found before any work is done."""
    load = partial(
        load_systems,
        generation=asked.generation,
        processes=asked.engine.workers or 1,
        seed=asked.seed,
        runtime=asked.method.runtime,
        cache=asked.cache,
        keep_text=asked.keep_text,
        # An LLM that reads for the audit may be on another server than the system to be repaired.
        entailment=None if names_model(asked.entailment or "") else asked.entailment,
    )
    _require_few(resolved_systems(asked.systems))
    systems = load(asked.systems)
    _require_workers(asked)
    labels = None if asked.labels is None else Labels(asked.labels, asked.reading.encoding)

    def vet(columns: set[str], stored: set[str]) -> None:
        _require_few({*stored, *systems})
        require_columns(asked.comparison.by, columns)
        require_baseline(asked.comparison, [REFERENCE, *sorted(stored), *systems])

    documents: Iterable[Document]
    documents, total = (
        (asked.earlier.documents(), asked.earlier.total)
        if asked.earlier
        else open_corpus(asked.corpus, asked.reading, asked.limit, vet)
    )
    documents = _with_few_systems(documents, systems)
    if asked.balance is not None:
        documents = sample_by_sources(documents, asked.balance, asked.seed)
        total = len(documents)
    language, documents = with_language(asked.method.language, documents)
    method = replace(asked.method, language=language)
    origin, documents = choose_origin(asked.key_points, documents, systems, load, language)
    origin = replace(origin, kinds=read_kinds(asked.kinds))
    return AuditInputs(
        documents, total, systems, origin, labels, method, _entailment(asked, language)
    )


def _entailment(asked: AuditRequest, language: str) -> Entailment | None:
    if asked.entailment_documents < FEWEST_LABELLED:
        raise InputError(
            f"--entailment-documents must be {FEWEST_LABELLED} or more, not "
            f"{asked.entailment_documents}. To read none, pass --entailment none."
        )
    method = asked.method
    model = open_entailment(asked.entailment, method.runtime, method.generation, asked.cache)
    if model and (language == "en" or not model.english_only):
        model.prepare()
    return model


def invocation_of(asked: AuditRequest) -> Invocation:
    """Record the call as flags. A new setting is one more line here, and every command keeps it."""
    flags = changed_flags(asked.comparison) | as_flags(
        key_points=asked.key_points,
        entailment=asked.entailment,
        entailment_documents=asked.entailment_documents != READ_DOCUMENTS
        and asked.entailment_documents,
        kinds=asked.kinds,
        verify=asked.verifier and asked.verifier.name,
        verify_documents=asked.verifier and asked.verify_documents,
        quality=asked.scoring is not None,
        limit=asked.limit,
        balance=asked.balance,
    )
    judge = (asked.verifier or asked.method).generation
    if asked.scoring:
        unsaid = dict.fromkeys(("baseline", "judge_base_url", "judge_api_key_env"))
        flags |= changed_flags(asked.scoring, metrics="metric", **unsaid)
        judge = asked.scoring.judge_generation(asked.generation) if asked.scoring.judge else judge
    flags |= judge_flags(judge, asked.generation)
    called = invocation(
        *(asked.corpus, asked.out, asked.reading, asked.method, asked.generation),
        *(asked.seed, asked.keep_text, flags),
    )
    return asked.earlier.invocation(called) if asked.earlier else called


def _with_few_systems(documents: Iterable[Document], running: Iterable[str]) -> Iterator[Document]:
    """Hold to the limit a corpus that can be read only once."""
    seen = set(running)
    for document in documents:
        seen.update(document.summaries)
        _require_few(seen)
        yield document


def _require_few(systems: Collection[str]) -> None:
    if len(systems) > MOST_SYSTEMS:
        raise InputError(
            f"There are {len(systems):,} systems, and an audit takes up to {MOST_SYSTEMS}. Audit "
            "some at a time, or check that --system-column names the systems and not the rows."
        )


def _require_workers(asked: AuditRequest) -> None:
    if asked.engine.name == "ray" and not asked.engine.workers:
        own = (s.generation(asked.generation) for s in resolved_systems(asked.systems).values())
        if any(each.requests_per_minute for each in (asked.generation, *own)):
            raise InputError("A rate limit is shared among Ray's workers, so give --workers too.")
