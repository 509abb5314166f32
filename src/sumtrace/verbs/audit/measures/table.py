"""The measures that every audit takes."""

from sumtrace.verbs.audit.measures.breakdowns import Breakdowns
from sumtrace.verbs.audit.measures.coverage import Coverage
from sumtrace.verbs.audit.measures.details import Details
from sumtrace.verbs.audit.measures.interface import Measure
from sumtrace.verbs.audit.measures.pairing import Pairing
from sumtrace.verbs.audit.measures.parts import Parts
from sumtrace.verbs.audit.measures.passages import Passages
from sumtrace.verbs.audit.measures.shares import Shares
from sumtrace.verbs.audit.settings import Comparison


def measures(comparison: Comparison, coverage: Coverage) -> list[Measure]:
    parts = Parts(comparison.baseline)
    return [
        parts,
        Breakdowns(comparison.by, parts),
        Details(),
        Shares(),
        Passages(),
        coverage,
        Pairing(coverage),
    ]
