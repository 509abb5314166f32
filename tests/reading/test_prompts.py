"""What comes off a logged prompt, and which calls are one system."""

import pytest

from sumtrace.reading.corpus import read_corpus

GOODS = ("rope", "tar", "nets", "oars", "sails", "buoys", "chain", "flags")
TOWNS = ("Rye", "Looe", "Deal", "Hythe")


def call(user, reply, system="You take notes.", model="m"):
    turns = (("system", system), ("user", user), ("assistant", reply))
    return {"model": model, "messages": [{"role": r, "content": text} for r, text in turns]}


def news(goods):
    return f"{goods.title()} came late. We have run out of {goods}."


@pytest.mark.parametrize(
    "closing",
    [
        "Please study the report above and return the deposit by {} June, or the berth is lost.",
        "Give the harbour master your notes on the damaged crane before the inspection.",
        "Keep the spare berth key locked inside the customs shed.",
    ],
)
@pytest.mark.parametrize("form", ["{0}\n\n{1}", "{1}\n\n{0}", "{0}\n\n{1}\n\nSummarize the above."])
def test_a_passage_that_one_summary_draws_on_is_source_for_all(closing, form):
    prompts = [form.format(news(goods), closing.format(n + 1)) for n, goods in enumerate(GOODS)]
    log = [call(p, f"It is late. {closing.format(9)}", model="keeps") for p in prompts]
    log += [call(p, "It is late.", model="drops") for p in prompts]
    found = list(read_corpus(log))
    assert [d.sources[0] for d in found] == [p.split("\n\nSummarize")[0] for p in prompts]
    assert all(set(d.summaries) == {"keeps", "drops"} for d in found)


def test_a_demand_stays_though_every_summary_drops_it():
    prompts = [f"{news(g)}\n\nPlease review the contract above and sign by Friday." for g in GOODS]
    assert [d.sources[0] for d in read_corpus([call(p, "Late.") for p in prompts])] == prompts


@pytest.mark.parametrize("form", ["Summarize this. {1}\n\n{0}", "{0}\n\nSummarize this. {1}"])
def test_a_reply_that_follows_its_instructions_does_not_draw_on_them(form):
    rule = "Mention whether the buyer's complaint was resolved."
    log = [call(form.format(news(g), rule), "The buyer's complaint was resolved.") for g in GOODS]
    found = list(read_corpus(log))
    assert [d.sources[0] for d in found] == list(map(news, GOODS))
    assert all(d.instructions == (f"Summarize this. {rule}",) for d in found)


@pytest.mark.parametrize(
    "prompts",
    [
        ("Use 1-2 sentences.", "Use 4-5 sentences."),
        ("Stay under 1000 characters.", "Stay under 2000 characters."),
        ("Write for {town}. Be thorough.", "Write for {town}. Be curt."),
        ("Write for {town} about {goods}, at length.", "Be curt."),
        ("Case {case}, 2024-05-0{n}. Use 2 lines.", "Case {case}, 2024-06-0{n}. Use 5 lines."),
    ],
)
def test_two_prompts_are_two_systems_whatever_each_call_fills_in(prompts):
    log = [
        call(
            news(goods), str(k), prompt.format(town=TOWNS[n % 4], goods=goods, case=f"{n}{k}", n=n)
        )
        for n, goods in enumerate(GOODS)
        for k, prompt in enumerate(prompts)
    ]
    expected = {"m@prompt-1": "0", "m@prompt-2": "1"}
    assert [d.summaries for d in read_corpus(log)] == [expected] * len(GOODS)


def test_so_are_two_that_share_no_source():
    wordings = ("Ticket {}. Be thorough.", "Ticket {}. Be curt.")
    log = [call(news(f"lot {n}"), str(n % 2), wordings[n % 2].format(70 + n)) for n in range(30)]
    found = {pair for d in read_corpus(log) for pair in d.summaries.items()}
    assert found == {("m@prompt-1", "0"), ("m@prompt-2", "1")}
