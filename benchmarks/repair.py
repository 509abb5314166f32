"""A chat model's plain, repaired and balanced summaries, judged by facts that repair never sees.

    python benchmarks/repair.py CORPUS openai/MODEL --base-url URL [--limit 24]

CORPUS has a `key_points` column. The judge is the model that repair uses, which flatters repair.
"""

import argparse

import sumtrace

# Asked only to "summarize", a very small model repeats the transcript.
PROMPT = (
    "Here is a call transcript.\n\n{document}\n\nDescribe in one short paragraph what the call was "
    "about, what was decided, and what each person will do next."
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("spec")
    parser.add_argument("--base-url")
    parser.add_argument("--limit", type=int, default=24)
    parser.add_argument("--max-tokens", type=int, default=130)
    asked = parser.parse_args()
    generation = sumtrace.Generation(
        prompt=PROMPT,
        temperature=0,
        max_tokens=asked.max_tokens,
        base_url=asked.base_url,
        timeout=1800,
    )
    systems = {form: f"{form}/{asked.spec}" for form in ("repaired", "balanced")}
    systems = {"plain": asked.spec} | systems
    audit = sumtrace.audit(asked.corpus, systems, generation=generation, limit=asked.limit)
    for name in systems:
        system = audit.systems[name]
        print(
            f"{name}: facts kept {system.coverage}, errors {system.error_rate}, flagged "
            f"{system.errors.flagged} of {system.errors.summaries}, {system.words:.0f} words, "
            f"{system.usage.calls / system.usage.replies:.1f} calls, {system.usage.repairs}"
        )
    print(*(each.reason for each in audit.matches), sep="\n")
