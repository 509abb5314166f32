"""Experiment 3 of Rahimi et al.: Table 5, and Table 6 where rows have several sources.

python examples/long_documents.py hf/multinews tables --prompt multinews --system openai/MODEL

`sumtrace reproduce rahimi` makes all of the paper's tables. This shows how to make your own.
"""

from recipe import arguments, write_table

import sumtrace

given = arguments(__doc__, prompt="govreport")
audit = sumtrace.audit(
    given.corpus,
    given.system,
    method=given.method,
    generation=sumtrace.Generation(prompt=given.prompt, base_url=given.base_url),
    limit=given.limit,
    out=given.out,
    overwrite=True,
)
if audit.reference is None:
    raise SystemExit("These tables compare with human references, and the corpus has none.")
table5, table6 = [], []
for name, system in audit.systems.items():
    tests = system.pooled.model_dump() if system.pooled else {}
    table5.append(
        {
            "model": name,
            **{test: tests.get(test) for test in ("kl", "js", "wasserstein", "ks", "ks_p")},
            "inputs cut": system.usage and len(system.usage.truncated),
        }
    )
    if (own := system.several_sources) and (human := audit.reference.several_sources):
        table6.append(
            {
                "model": name,
                "mean": system.position.value,
                "median": system.median,
                "reference mean": audit.reference.position.value,
                "reference median": audit.reference.median,
                "entropy": own.entropy.value,
                "reference entropy": human.entropy.value,
                "ks": tests.get("ks"),
                "ks_p": tests.get("ks_p"),
                "jaccard": own.jaccard and own.jaccard.value,
            }
        )
write_table(given.out / "table5.csv", table5)
if table6:
    write_table(given.out / "table6.csv", table6)
