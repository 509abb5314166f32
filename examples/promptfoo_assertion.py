"""A promptfoo assertion: every sentence of the summary is faithful to its source.

    promptfoo eval -c examples/promptfoo.yaml

It reads the source from the test's `document` variable. Set PROMPTFOO_PYTHON to a Python that has
sumtrace. A sentence that was not read, as in a language that the entailment model does not know,
does not pass. docs/meaning.md says what the model misses.
"""

import sumtrace

tracer = sumtrace.Tracer()


def get_assert(output, context):
    try:
        trace = tracer.trace(context["vars"]["document"], output)
    except sumtrace.InputError as error:  # an empty reply, or a refusal
        return {"pass": False, "score": 0, "reason": str(error)}
    doubted = [each.text for each in trace.summary if not each.faithful]
    reason = f"Not borne out: {' | '.join(doubted)}" if doubted else "Every sentence is faithful."
    return {
        "pass": not doubted,
        "score": 1 - len(doubted) / len(trace.summary),
        "reason": " ".join([reason, *trace.warnings]),
    }
