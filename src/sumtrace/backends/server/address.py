"""Where an OpenAI-compatible server is, and the key that it wants."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from sumtrace.errors import InputError, ModelError
from sumtrace.types.generation import NO_KEY, OPENAI, Generation, origin

_USUAL_VARIABLE = "OPENAI_API_KEY"
# All that a request needs. The client adds others from the environment, such as the organization.
_PLAIN_HEADERS = {
    *("host", "accept", "accept-encoding", "connection", "user-agent"),
    *("content-type", "content-length"),
}
_KEY_HEADERS = {"authorization", "api-key"}
NAME_A_KEY = (
    "A key goes only to the server that it was named for. Name this server's variable with "
    "api_key_env in the system's settings, or with --judge-api-key-env for a judge."
)


@dataclass(frozen=True)
class Address:
    """Only `host` and `key_variable` are safe to show: the rest may hold a password or a token."""

    host: str
    key_variable: str
    url: str = field(repr=False)  # as it was given
    key: str = field(repr=False)

    @property
    def base(self) -> str:
        """The URL that the client adds its path to. Azure's portal shows the whole path."""
        return self.url.partition("?")[0].rstrip("/").removesuffix("/chat/completions")

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def headers(self) -> dict[str, str]:
        """Azure, which `api-version` gives away, takes its key under a header of its own."""
        return {"api-key": self.key} if self.key and "api-version" in self.query else {}

    def may_send(self, header: str, url: str) -> bool:
        """Tell whether a request to `url`, which a redirect may have chosen, can have `header`."""
        if header in _PLAIN_HEADERS:
            return True
        if origin(url) != origin(self.url):
            return False
        if header in _KEY_HEADERS:  # with no key, it is a placeholder or the URL's own password
            return True
        # The environment's other headers describe the account behind the usual key.
        its_server = self.key and origin(self.url) == origin(Generation().server)
        return bool(its_server) or self.key_variable == _USUAL_VARIABLE


def address(generation: Generation) -> Address:
    """Check the server's URL and read its key, so that a mistake stops a run before it starts."""
    url, named = generation.server, generation.api_key_env
    variable = _USUAL_VARIABLE if named is None else named
    return Address(_host(url), variable, url, _key(variable, required=url == OPENAI))


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise InputError("--base-url must be an address such as http://localhost:11434/v1.")


def _key(variable: str, *, required: bool) -> str:
    if variable == NO_KEY:
        if required:
            raise ModelError(f"OpenAI wants a key. {NAME_A_KEY}")
        return ""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable):
        raise InputError("--api-key-env takes the name of an environment variable, not a key.")
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise ModelError(f"Set {variable} to use OpenAI, or give your server's --base-url.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds characters that no key has. Copy the key again.")
    return key
