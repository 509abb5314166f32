"""Experiment 2 of Rahimi et al.: Tables 3 and 4, from 500 pairs.

python examples/document_order.py hf/cnndm tables --system openai/MODEL

`sumtrace reproduce rahimi` makes all of the paper's tables. This shows how to make your own.
"""

from recipe import arguments, write_table

import sumtrace

given = arguments(__doc__, prompt="pair")
swap = sumtrace.swap(
    given.corpus,
    given.system,
    method=given.method,
    generation=sumtrace.Generation(prompt=given.prompt, base_url=given.base_url),
    limit=given.limit,
    out=given.out,
    overwrite=True,
)
table3, table4 = [], []
for name, system in swap.systems.items():
    one, two = system.paper
    counts = one.sentences
    table3.append(
        {
            "model": name,
            "D1+D2": counts.first,
            "D2+D1": counts.second,
            "diff": counts.difference,
            "p": counts.p,
            "order_effect": system.order_effect.value,
            "verdict": system.verdict,
        }
    )
    # A system that never draws on a document in both orders has no position to compare.
    p1, p2 = (document.position and document.position.p for document in (one, two))
    table4.append({"model": name, "Doc1 p": p1, "Doc2 p": p2})
write_table(given.out / "table3.csv", table3)
write_table(given.out / "table4.csv", table4)
