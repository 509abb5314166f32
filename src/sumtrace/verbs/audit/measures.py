"""The measures that every audit takes."""

from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.coverage.passages import Passages
from sumtrace.verbs.audit.coverage.shares import Shares
from sumtrace.verbs.audit.errors.details import Details
from sumtrace.verbs.audit.measure import Measure
from sumtrace.verbs.audit.pairing import Pairing
from sumtrace.verbs.audit.position.breakdowns import Breakdowns
from sumtrace.verbs.audit.position.parts import Parts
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
