"""The one client for OpenAI-compatible chat servers."""

import json
import re
import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError, NewConnectionError
from urllib3.util import parse_url

from ..errors import CompetraceError
from .models import KEY_VARIABLE, URL_VARIABLE, Model
from .texts import one_line

RETRIED = (408, 409, 429, *range(500, 600))
REFUSED = (301, 302, 303, 307, 308, 401, 403, 404, 405)
OPTIONAL = ("response_format", "temperature", "max_tokens")
LONGEST_WAIT_SECONDS = 120
MOST_BYTES = 2**21
SHORTEST_KEY = 8
SHOWN_CHARACTERS = 300


class ModelError(CompetraceError):
    """A model cannot be asked as it is configured."""


class Reply(NamedTuple):
    """What a model wrote, or the `failure` that kept it from answering. `cut_off` means that it ran out of tokens."""

    text: str = ""
    failure: str = ""
    served_by: str = ""
    tokens: int | None = None
    cut_off: bool = False
    seconds: float | None = None


class PatientRetry(urllib3.Retry):
    """Pauses before the first retry too, and reads a Retry-After that has a fraction."""

    def get_backoff_time(self) -> float:
        return super().get_backoff_time() or self.backoff_factor

    def parse_retry_after(self, retry_after: str) -> float:
        return super().parse_retry_after(re.sub(r"^(\d+)\.\d+$", lambda found: str(int(found[1]) + 1), retry_after))


class Client:
    def __init__(self, model: Model) -> None:
        self.model, self._key = model, model.key
        self._url = model.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._unsupported: set[str] = set()
        self._pool = _pool_for(model.url, int(model.parallel))

    def ask(self, prompt: str, schema: dict[str, Any] | None = None) -> Reply:
        """Retries what may pass, and drops an optional parameter that the server refuses by name."""
        body = self._body(prompt, schema)
        try:
            status, content = self._post(body)
        except HTTPError as error:
            return Reply(failure=self._describe(error))
        if status == 200:
            return self._read(content)
        complaint = self._without_key(_complaint(content))
        refused = next((name for name in OPTIONAL if name in body and name in complaint), None)
        if status in (400, 422) and refused:
            self._unsupported.add(refused)
            return self.ask(prompt, schema)
        failure = f"HTTP {status}: {one_line(complaint)[:SHOWN_CHARACTERS]}".rstrip(": ")
        if status in REFUSED:
            remedy = (
                self._about_the_key()
                if status in (401, 403)
                else "Check the model's name, and the address, which usually ends in /v1. Redirects are not followed."
            )
            raise ModelError(f"{self.model.name} at {self.model.url} was refused ({failure}).\n{remedy}")
        return Reply(failure=failure)

    def _about_the_key(self) -> str:
        if self.model.key_variable:
            return f"Check the key in {self.model.key_variable}."
        return f"No key was sent. Set its key_variable in the models file; {KEY_VARIABLE} is for the server in {URL_VARIABLE}."

    def _body(self, prompt: str, schema: dict[str, Any] | None) -> dict[str, Any]:
        model = self.model
        length = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        body = {
            "model": model.name,
            "messages": [{"role": "user", "content": prompt}],
            "temperature": model.temperature,
            length: int(model.max_tokens),
        }
        if schema and model.schema:
            form = {"name": "answer", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        return {name: value for name, value in body.items() if name not in self._unsupported}

    def _post(self, body: dict[str, Any]) -> tuple[int, bytes]:
        retries = PatientRetry(
            int(self.model.retries),
            allowed_methods=None,
            status_forcelist=RETRIED,
            raise_on_status=False,
            backoff_factor=0.5,
            backoff_jitter=0.25,
            retry_after_max=LONGEST_WAIT_SECONDS,
        )
        response = self._pool.request(
            "POST",
            self._url,
            json=body,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=urllib3.Timeout(total=self.model.seconds),
            retries=retries,
            redirect=False,
            preload_content=False,
        )
        # Some servers send blanks while they work, which a socket's time limit never stops.
        deadline, content = time.monotonic() + self.model.seconds, b""
        with response:
            while chunk := response.read1(2**16):
                content += chunk
                if time.monotonic() > deadline:
                    raise urllib3.exceptions.TimeoutError
                if len(content) > MOST_BYTES:
                    raise HTTPError(f"the reply is over {MOST_BYTES // 2**20} MB")
        return response.status, content

    def _read(self, content: bytes) -> Reply:
        try:
            document = json.loads(content)
            choice = document["choices"][0]
            text = choice["message"].get("content") or ""
            text = text if isinstance(text, str) else "".join(part.get("text", "") for part in text)
            tokens = (document.get("usage") or {}).get("total_tokens")
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(
                failure=f"not a chat completion: {one_line(self._without_key(_complaint(content)))[:SHOWN_CHARACTERS]}"
            )
        return Reply(
            self._without_key(text),
            served_by=self._without_key(str(document.get("model") or "")),
            tokens=tokens if type(tokens) is int else None,
            cut_off=choice.get("finish_reason") == "length",
        )

    def _describe(self, error: HTTPError) -> str:
        cause = error.reason if isinstance(error, MaxRetryError) else error
        if isinstance(cause, NewConnectionError):
            return "the server cannot be reached"
        if isinstance(cause, urllib3.exceptions.TimeoutError):
            return f"no answer in {self.model.seconds:g} s"
        return self._without_key(str(cause))[:SHOWN_CHARACTERS]

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse, whole or with stars in its middle."""
        text = text.encode(errors="replace").decode()
        if not self._key:
            return text
        starred = rf"{re.escape(self._key[:3])}\S{{0,40}}?(?:\*{{3,}}|\.\.\.)[\w-]+"
        whole = re.escape(self._key) if len(self._key) >= SHORTEST_KEY else rf"\b{re.escape(self._key)}\b"
        return re.sub(f"{whole}|{starred}", "[key]", text)


def _complaint(content: bytes) -> str:
    try:
        return str(json.loads(content)["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return content.decode(errors="replace")


def _pool_for(url: str, size: int) -> urllib3.PoolManager:
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return urllib3.PoolManager(maxsize=size)
    address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    return urllib3.ProxyManager(
        address.url, maxsize=size, proxy_headers=urllib3.make_headers(proxy_basic_auth=address.auth)
    )
