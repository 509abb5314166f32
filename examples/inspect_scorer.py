"""An inspect_ai scorer: the share of a summary's sentences that are faithful to its source.

    inspect eval examples/inspect_scorer.py --model openai/gpt-4o-mini

A sentence passes if an entailment model finds it faithful to the source. One that was not read, as
in a language that the model does not know, does not pass. docs/meaning.md says what it misses.
"""

from importlib.resources import files

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer, stderr
from inspect_ai.solver import generate, system_message

import sumtrace


@scorer(metrics=[mean(), stderr()])
def traced():
    tracer = sumtrace.Tracer()

    async def score(state, target):
        try:
            sentences = tracer.trace(state.input_text, state.output.completion).summary
        except sumtrace.InputError as error:  # an empty reply, or a refusal
            return Score(value=0, explanation=str(error))
        doubted = [each.text for each in sentences if not each.faithful]
        return Score(value=1 - len(doubted) / len(sentences), explanation="\n".join(doubted))

    return score


@task
def summaries():
    article = (files("sumtrace") / "samples" / "article.txt").read_text(encoding="utf-8")
    solver = [system_message("Summarize the text in three sentences."), generate()]
    return Task(dataset=[Sample(input=article)], solver=solver, scorer=traced())
