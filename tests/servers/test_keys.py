"""Every header that each of three servers receives."""

import pytest

import sumtrace
from sumtrace import Generation, Method, ModelError, Scoring, System

PLAIN = {"host", "accept", "accept-encoding", "connection", "user-agent"}
PLAIN |= {"content-type", "content-length"}
ROWS = [{"id": "a", "document": "Owls hunt mice. Bees make honey.", "reference": "Owls hunt."}]
KEYLESS = {"authorization": "Bearer none"}


@pytest.fixture(autouse=True)
def account(no_real_account, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "usual-key")
    monkeypatch.setenv("OPENAI_ORG_ID", "the-organization")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "the-project")
    monkeypatch.setenv("OTHER_KEY", "other-key")


def received(server):
    """Return the headers beyond the plain ones, but for the client's account of itself."""
    assert server.requests
    return {
        name.lower(): value
        for request in server.requests
        for name, value in request.headers.items()
        if name.lower() not in PLAIN and not name.lower().startswith("x-stainless-")
    }


def test_each_server_gets_only_its_own_key(new_server):
    own, keyed, keyless = new_server(), new_server(), new_server()
    systems = {
        "own": System("openai/m", base_url=own.url + "/"),
        "keyed": System("openai/m", base_url=keyed.url, api_key_env="OTHER_KEY"),
        "keyless": System("openai/m", base_url=keyless.url),
    }
    sumtrace.audit(ROWS, systems, method="bigram", generation=Generation(base_url=own.url))
    assert received(own) == {
        "authorization": "Bearer usual-key",
        "openai-organization": "the-organization",
        "openai-project": "the-project",
    }
    assert received(keyed) == {"authorization": "Bearer other-key"}
    assert received(keyless) == KEYLESS


def test_a_named_key_stays_with_the_runs_server(new_server):
    own, other = new_server(), new_server()
    run = Generation(base_url=own.url, api_key_env="OTHER_KEY")
    systems = {"own": "openai/m", "other": System("openai/m", base_url=other.url)}
    audit = sumtrace.audit(ROWS, systems, method="bigram", generation=run)
    assert received(own) == {"authorization": "Bearer other-key"}
    assert received(other) == KEYLESS
    assert audit.systems["other"].usage.flags[-2:] == ("--api-key-env", "")


@pytest.mark.parametrize("role", ["method", "verify", "geval"])
def test_a_judge_elsewhere_gets_no_key_and_says_how_to_name_one(new_server, sample, role):
    own, judge = new_server(), new_server()
    judge.answer = lambda body: judge.error(401)
    method = Method("openai/j", generation=Generation(base_url=judge.url))
    scoring = Scoring(("geval",), judge="openai/j", judge_base_url=judge.url)
    chosen = {"method": "bigram"} | ({"quality": scoring} if role == "geval" else {role: method})
    with pytest.raises(ModelError, match="--judge-api-key-env"):
        sumtrace.audit(sample, generation=Generation(base_url=own.url), **chosen)
    assert received(judge) == KEYLESS


def test_a_redirect_to_another_server_carries_no_key(new_server):
    own, other = new_server(), new_server()
    own.answer = lambda body: (307, {}, {"Location": f"{other.url}/chat/completions"})
    azure = Generation(base_url=f"{own.url}?api-version=1")
    sumtrace.summarize(ROWS[0]["document"], "openai/m", generation=azure)
    assert received(own)["api-key"] == "usual-key"
    assert received(other) == {}
