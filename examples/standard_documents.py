"""Experiment 1 of Rahimi et al.: Table 2, Figure 3's thirds, and Table 8's ROUGE.

python examples/standard_documents.py hf/xsum tables --prompt xsum --system openai/MODEL

`sumtrace reproduce rahimi` makes all of the paper's tables. This shows how to make your own.
"""

from recipe import arguments, write_table

import sumtrace

given = arguments(__doc__, prompt="cnndm")
audit = sumtrace.audit(
    given.corpus,
    given.system,
    method=given.method,
    generation=sumtrace.Generation(prompt=given.prompt, base_url=given.base_url),
    quality=sumtrace.Scoring(metrics=("rouge",)),  # add "bertscore", or "geval" and a judge
    limit=given.limit,
    out=given.out,
    overwrite=True,
)
write_table(
    given.out / "table2.csv",
    [
        {
            "model": name,
            "position": system.position.value,
            "reference": audit.reference and audit.reference.position.value,
            "shift": system.shift.value,
            "p": system.shift.p,
            "verdict": system.verdict,
            **dict(zip(("beginning", "middle", "end"), system.thirds, strict=True)),
        }
        for name, system in audit.systems.items()
    ],
)
write_table(
    given.out / "table8.csv",
    [
        {"model": name, **{metric: score.value for metric, score in system.scores.items()}}
        for name, system in audit.quality.systems.items()
    ],
)
