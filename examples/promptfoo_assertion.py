"""A promptfoo assertion: every sentence has a source, and no unmatched number, date or name.

    promptfoo eval -c examples/promptfoo.yaml

It reads the source from the test's `document` variable. Set PROMPTFOO_PYTHON to a Python that has
sumtrace.
"""

import sumtrace

tracer = sumtrace.Tracer()


def get_assert(output, context):
    try:
        sentences = tracer.trace(context["vars"]["document"], output).summary
    except sumtrace.InputError as error:  # an empty reply, or a refusal
        return {"pass": False, "score": 0, "reason": str(error)}
    doubted = [each.text for each in sentences if not each.sources or each.unmatched]
    reason = f"Not borne out: {' | '.join(doubted)}" if doubted else "Every sentence is traced."
    return {"pass": not doubted, "score": 1 - len(doubted) / len(sentences), "reason": reason}
