"""What repaired/ and balanced/ send to a chat model."""

import re

import pytest

import sumtrace

PROMPT = "Write notes on this call.\n\n{document}\n\nUse plain words."


@pytest.fixture
def settings(server, stand_in_entailment):
    return {"base_url": server.url, "prompt": PROMPT, "system_prompt": "Be brief.", "retries": 0}


def test_the_second_call_is_the_prompt_then_the_draft_then_the_findings(server, settings, calls):
    (row,) = calls(1, draft="all, -amount", whole="all")
    draft, whole = row["summaries"].values()
    server.answer = lambda body: server.reply(whole if draft in server.prompt(body) else draft)
    assert sumtrace.repaired("openai/chat", **settings)(row["document"]) == whole
    first, second = map(server.prompt, server.bodies)
    assert first == PROMPT.format(document=row["document"])
    assert second.startswith(first)
    assert len(first) < second.index(draft) < second.index('missing: "Agent: The repair costs $110')
    assert server.bodies[1]["messages"][0] == {"role": "system", "content": "Be brief."}


def test_calls_are_counted_and_stored_but_a_failed_one_is_tried_again(server, settings, calls):
    rows = calls(3, draft=lambda number: "all, -amount" if number else "all", whole="all")
    summaries, failing = [row.pop("summaries") for row in rows], {2}

    def answer(body):
        prompt = server.prompt(body)
        at = next(at for at, row in enumerate(rows) if row["document"] in prompt)
        is_second = "<summary>" in prompt
        if is_second and at in failing:
            return server.error(400)
        return server.reply(summaries[at]["whole" if is_second else "draft"], prompt_tokens=1000)

    def audited():
        generation = sumtrace.Generation(**settings)
        result = sumtrace.audit(
            rows, "repaired/openai/chat", generation=generation, method="bigram"
        )
        return result.systems["repaired/openai/chat"]

    server.answer = answer
    system = audited()
    assert (system.documents, system.usage.calls, len(server.bodies)) == (3, 5, 5)
    assert system.usage.repairs == {"not needed": 1, "revised": 1, "failed": 1}
    assert system.usage.prompt_tokens == 4000
    assert any("second call" in note for note in system.usage.notes)
    failing.clear()
    assert (audited().kinds["amount"].value, len(server.bodies)) == (1, 6)


@pytest.mark.parametrize("is_biased", [False, True])
def test_balanced_ends_under_the_users_prompt_unless_that_loses_facts(server, settings, is_biased):
    subjects = "ferry harbour anchor", "orchard blossom cider", "choir organ anthem"
    source = [
        f"The {word}{n} met the {each}."
        for each in subjects
        for word in each.split()
        for n in range(4)
    ]

    def answer(body):
        lines = re.findall(r"The \w+ met[^.]+\.", server.prompt(body))
        is_last = len(lines) == 3
        kept = lines if is_last and not is_biased else lines[:1]
        return server.reply(" ".join(f"{line[:-1]} indeed." if is_last else line for line in kept))

    server.answer = answer
    summary = sumtrace.balanced("openai/chat", sentences=3, **settings)(source)
    assert server.prompt(server.bodies[-1]).startswith("Write notes on this call.")
    assert all(each in summary for each in subjects)
    assert summary.count("indeed") == (0 if is_biased else 3)
