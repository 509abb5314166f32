"""An LLM as an entailment model. Its verdicts are only as good as the LLM."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sumtrace.backends.asking import TEXT_ONLY, Asker, json_form, json_value, tagged
from sumtrace.backends.jobs import Failures, run_jobs
from sumtrace.errors import DocumentError
from sumtrace.store.cache import Cache, digest
from sumtrace.types.base import Floats, Record
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

_BRIEF = 40  # tokens for a verdict
_SURE = 0.95  # no LLM is always right
_VERDICTS = {
    "entailed": (_SURE, 0.0),
    "contradicted": (1 - _SURE, _SURE),
    "neutral": (1 - _SURE, 0.0),
}
_QUESTION = """

Does the source bear out the statement, in any words or in shorthand? The verdict is "entailed" if \
it does, "contradicted" if it says otherwise, as with another name, number or outcome, and \
"neutral" if it does not say.

Answer with JSON and nothing else, such as: {"verdict": "neutral"}"""


class _Verdict(Record):
    verdict: str


class LlmEntailer:
    def __init__(self, spec: str, generation: Generation, runtime: Runtime, cache: bool) -> None:
        self._asker = Asker(spec, generation, runtime, temperature=0, brief=_BRIEF)
        self.name, self.identity = spec, self._asker.identity
        self._cache, self._failures = Cache("judgements", enabled=cache), Failures(spec)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        prompts = [
            tagged("source", premise) + tagged("statement", claim) + TEXT_ONLY + _QUESTION
            for premise, claim in pairs
        ]
        keys = [digest(self.identity, prompt) for prompt in prompts]
        jobs = {key: partial(self._ask, prompt) for key, prompt in zip(keys, prompts, strict=True)}
        done = run_jobs(jobs, _Verdict, self._cache, self._asker.concurrency)
        found = np.full((len(pairs), 2), np.nan)
        for row, key in zip(found, keys, strict=True):
            if isinstance(answer := done[key], _Verdict):
                row[:] = _VERDICTS[answer.verdict]
            else:
                self._failures.add(answer)
        return found

    def _ask(self, prompt: str) -> _Verdict:
        schema = {"type": "string", "enum": list(_VERDICTS)}
        form = json_form("verdict", schema, f'"(?:{"|".join(_VERDICTS)})"')
        said = str(json_value(self._asker.ask(prompt, form=form), "verdict")).lower()
        if said not in _VERDICTS:
            raise DocumentError("the judge's reply was no verdict")
        return _Verdict(verdict=said)
