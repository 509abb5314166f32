"""A preset's limit allows for a summary alone, and a model's reasoning counts against it."""

import pytest

from sumtrace.summarizers.registry import load_systems
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document


def run(server, cut_reply, **settings):
    """Return three replies of a model that needs 300 tokens, and the limits that it was given."""
    server.answer = lambda body: (
        server.reply("The ferry stayed in.")
        if body["max_tokens"] > 300
        else server.reply(cut_reply, "length")
    )
    generation = Generation(prompt="xsum", base_url=server.url, concurrency=1, **settings)
    (system,) = load_systems(
        "openai/m", generation, seed=0, runtime=Runtime(), cache=False
    ).values()
    replies = system.run([split_source(Document("d", (f"Fog came on day {n}.",))) for n in "123"])
    return replies, [body["max_tokens"] for body in server.bodies]


@pytest.mark.parametrize("cut_reply", [None, "The ferry", "<think>" + "Let me see. " * 15])
def test_a_model_that_reasons_is_cut_once_and_then_given_room(server, cut_reply, caplog):
    replies, limits = run(server, cut_reply)
    assert {reply.text for reply in replies} == {"The ferry stayed in."}
    assert limits == [50, 8242, 8242, 8242] and [reply.calls for reply in replies] == [2, 1, 1]
    assert caplog.text.count("on reasoning") == 1


@pytest.mark.parametrize(
    "cut_reply", ["The ferry stayed in port. " * 7, "Ha" * 50, "Fog" + "\n" * 49]
)
def test_a_long_or_runaway_reply_is_cut_as_in_the_paper(server, cut_reply):
    assert run(server, cut_reply)[1] == [50] * 3


def test_the_users_own_limit_is_firm(server):
    assert run(server, None, max_tokens=50)[1] == [50] * 3
