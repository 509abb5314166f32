"""Where an OpenAI-compatible server is, and the key that it wants."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from sumtrace.errors import InputError, ModelError
from sumtrace.types.generation import Generation

_OPENAI = "https://api.openai.com/v1"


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


def address(generation: Generation) -> Address:
    """Check the server's URL and read its key, so that a mistake stops a run before it starts."""
    url = (generation.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")
    variable = generation.api_key_env
    return Address(_host(url), variable, url, _key(variable, required=url == _OPENAI))


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise InputError("--base-url must be an address such as http://localhost:11434/v1.")


def _key(variable: str, *, required: bool) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable):
        raise InputError("--api-key-env takes the name of an environment variable, not a key.")
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise ModelError(f"Set {variable} to use OpenAI, or give your server's --base-url.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds characters that no key has. Copy the key again.")
    return key
