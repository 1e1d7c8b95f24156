"""Asks OpenAI, or any server that speaks its protocol. The SDK itself retries 429, 5xx and lost connections."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.lib import rate_limit_retry_budget

from aspectgraph.errors import ExtractionError
from aspectgraph.extract.llm.budget import Budget
from aspectgraph.extract.llm.cache import Cache
from aspectgraph.extract.llm.defaults import CONCURRENCY, MODEL, TOKEN_CAP
from aspectgraph.extract.llm.dialect import Dialect, flatten_error_body
from aspectgraph.settings import settings

log = logging.getLogger("aspectgraph")

Message = dict[str, str]

_OPENAI = "https://api.openai.com/v1"
_TIMEOUT_SECONDS = 300
_REASONING_TOKENS = 6000  # A reasoning model's limit covers its hidden thoughts too.
_REASONING_STREAK = 3  # After this many consecutive replies that needed `_REASONING_TOKENS`, requests start with them.
_RATE_LIMIT_SECONDS, _RATE_LIMIT_RETRIES = 120, 50  # Long enough for a per-minute quota to reset.
_CONTENT_FILTER = re.compile(r"content_filter|content_policy|ResponsibleAIPolicy|invalid_prompt|requires moderation")
_FAULTS_IN_A_ROW = 10
_KEPT = "What was done is kept, and the same command goes on from there."


class Unanswered(Exception):
    """One request gave nothing usable. It is not cached, so the next run asks again."""


class Chat:
    """Several threads may share it."""

    def __init__(self, model: str = MODEL, token_cap: int = TOKEN_CAP, concurrency: int = CONCURRENCY) -> None:
        if token_cap < 1 or concurrency < 1:
            raise ExtractionError("--token-cap and --concurrency must be at least 1.")
        found = settings()
        address, self._key = (found.get("OPENAI_BASE_URL") or "").strip(), (found.get("OPENAI_API_KEY") or "").strip()
        if not (address or self._key):
            raise ExtractionError(
                "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another server (Ollama's is "
                "http://localhost:11434/v1), in the environment or in .env."
            )
        if not re.match(r"https?://[^/]", address := address or _OPENAI):
            raise ExtractionError("OPENAI_BASE_URL must be an address such as http://localhost:11434/v1.")
        self.model, self.concurrency, self.host = model, concurrency, urlsplit(address).netloc.rpartition("@")[2]
        self._client = openai.OpenAI(base_url=address, api_key=self._key or "none", timeout=_TIMEOUT_SECONDS)
        self._budget, self._cache = Budget(token_cap), Cache()
        # OpenAI's current models reject `max_tokens`, and Ollama silently ignores `max_completion_tokens`.
        is_openai = model == MODEL or self.host == urlsplit(_OPENAI).netloc
        self._dialect = Dialect("max_completion_tokens" if is_openai else "max_tokens")
        self._response_count = self._reasoning_streak = 0
        self._remembered, self._faults = list[None](), 0
        self._stopped: ExtractionError | None = None
        log.info("Sending text to the model %s at %s, for at most %s tokens.", model, self.host, f"{token_cap:,}")

    def ask[T](
        self,
        messages: Sequence[Message],
        parse: Callable[[str], T],
        longest: int,
        schema: dict[str, Any] | None = None,
        temperature: float = 0,
        seed: int = 0,
    ) -> T:
        """Return a parsed reply of up to `longest` tokens. `parse` rejects one with a ValueError."""
        request: dict[str, Any] = {"model": self.model, "messages": list(messages), "max_tokens": longest}
        request |= {"temperature": temperature, "seed": seed}
        if schema:
            shape = {"name": "answer", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        with self._cache.entry([self.host, request]) as key:
            if (reply := self._cache.get(key)) is not None:
                self._remembered.append(None)
                return parse(reply)
            try:
                reply = self._send(request)
            except ExtractionError as error:
                self._stopped = error
                raise
            try:
                parsed = parse(reply)
            except ValueError, RecursionError:  # Some servers ignore the schema, and answer 200 all the same.
                raise Unanswered("the reply is not in the form asked for") from None
            self._cache.put(key, reply)
            return parsed

    def account(self) -> str:
        """Say what was spent."""
        sent, received = self._budget.sent, self._budget.received
        return f"Tokens: {sent:,} sent, {received:,} received. Replies from the cache: {len(self._remembered):,}."

    def _send(self, request: dict[str, Any]) -> str:
        """Return the reply's text. A reply that reasoning cut off is requested once more, with a higher limit."""
        base_limit = request["max_tokens"]
        raised_limit = base_limit + _REASONING_TOKENS
        for token_limit in (
            [raised_limit] if self._reasoning_streak >= _REASONING_STREAK else [base_limit, raised_limit]
        ):
            response = self._complete_with_fallback(request, token_limit)
            choice = (getattr(response, "choices", None) or [None])[0]
            message, finish_reason = getattr(choice, "message", None), getattr(choice, "finish_reason", None)
            if not message and finish_reason != "content_filter":
                raise self._fault("the server's answer holds no reply")
            self._faults = 0
            if finish_reason == "content_filter" or getattr(message, "refusal", None):
                raise Unanswered("the model refused")
            reply = str(getattr(message, "content", None) or "")
            if finish_reason != "length":
                needed_raised_limit = _get_token_count(response, "completion", token_limit) > base_limit
                self._reasoning_streak = self._reasoning_streak + 1 if needed_raised_limit else 0
                return reply
            if not _has_reasoning(response, reply, token_limit):
                break
        raise Unanswered("the reply was cut off")

    def _complete_with_fallback(self, request: dict[str, Any], token_limit: int) -> Any:
        """Change each parameter that the server rejects. Later requests inherit the changes only if this succeeds."""
        dialect, rejected_dialects = self._dialect, set()
        while True:
            try:
                response = self._complete(dialect.build_parameters(request, token_limit), token_limit)
            except openai.APIError as error:
                status, error_text = getattr(error, "status_code", None), flatten_error_body(getattr(error, "body", ""))
                if status in (400, 403, 422) and _CONTENT_FILTER.search(error_text):
                    raise Unanswered("the server's content filter refused the text") from None
                fallback = dialect.find_fallback(error_text)
                if not (fallback or self._response_count):  # The least widely supported parameter is the likeliest.
                    fallback = dialect.omit_parameter("reasoning_effort")
                rejected_dialects.add(dialect)
                if status not in (400, 422) or not fallback or fallback in rejected_dialects:
                    raise self._explain(error, error_text) from None
                dialect = fallback
            else:
                self._dialect = dialect
                self._response_count += 1
                return response

    def _complete(self, parameters: dict[str, Any], token_limit: int) -> Any:
        """Make one call within the token budget."""
        prompt = [parameters["messages"], parameters.get("response_format")]
        size = len(json.dumps(prompt, ensure_ascii=False).encode())
        with self._budget.reserve(size + token_limit):  # No token is shorter than a byte.
            if self._stopped:
                raise self._stopped
            try:
                response = self._client.chat.completions.create(**parameters)
            except openai.RateLimitError as error:
                if _is_out_of_credit(error):
                    raise
                response = self._retry_rate_limited(parameters)
            self._budget.spend(
                _get_token_count(response, "prompt", size), _get_token_count(response, "completion", token_limit)
            )
        return response

    def _retry_rate_limited(self, parameters: dict[str, Any]) -> Any:
        """Give the SDK more retries than other errors get. Stop the run if no request succeeds in the meantime."""
        response_count = self._response_count
        try:
            with rate_limit_retry_budget(_RATE_LIMIT_SECONDS):
                return self._client.with_options(max_retries=_RATE_LIMIT_RETRIES).chat.completions.create(**parameters)
        except openai.RateLimitError as error:
            if _is_out_of_credit(error) or self._response_count > response_count:
                raise
            raise ExtractionError(
                f"{self.host} keeps answering 429 ({self._format_error(flatten_error_body(error.body))}). "
                f"Wait for its rate limit to reset, or lower --concurrency. {_KEPT}"
            ) from None

    def _explain(self, error: Exception, error_text: str) -> Exception:
        status = getattr(error, "status_code", None)
        if status in (401, 403):
            return ExtractionError(
                f"{self.host} refused the key, or its use of {self.model}. Check OPENAI_API_KEY. {_KEPT}"
            )
        if _is_out_of_credit(error):
            return ExtractionError(f"The account at {self.host} has no credit left (insufficient_quota). {_KEPT}")
        if status == 404:
            return ExtractionError(
                f"{self.host} has no model {self.model!r}. Check --model, and that OPENAI_BASE_URL ends in /v1."
            )
        if isinstance(error, openai.APITimeoutError):
            return self._fault("the server took too long")
        if isinstance(error, openai.APIConnectionError):
            return ExtractionError(f"{self.host} cannot be reached. Check that it is running. {_KEPT}")
        detail = self._format_error(error_text or str(error))
        outcome = status if isinstance(error, openai.APIStatusError) else "with no JSON"
        return self._fault(f"the server answered {outcome}", f" ({detail})")

    def _format_error(self, error_text: str) -> str:
        """Return a server's error as one short line, without the API key."""
        return " ".join(error_text.replace(self._key or "\0", "(key)").split())[:200]

    def _fault(self, reason: str, detail: str = "") -> Exception:
        self._faults += 1
        if self._faults >= _FAULTS_IN_A_ROW:
            return ExtractionError(f"{self.host} failed {_FAULTS_IN_A_ROW} times in a row: {reason}{detail}. {_KEPT}")
        return Unanswered(reason)


def _is_out_of_credit(error: Exception) -> bool:
    kinds = getattr(error, "code", None), getattr(error, "type", None)
    return "insufficient_quota" in kinds or getattr(error, "status_code", None) == 402


def _get_token_count(response: Any, part: str, default: int) -> int:
    """Return the usage of `part`, "prompt" or "completion", or `default` if the server reports none."""
    count = getattr(getattr(response, "usage", None), f"{part}_tokens", None)
    return default if count is None else int(count)


def _has_reasoning(response: Any, reply: str, token_limit: int) -> bool:
    """Return whether reasoning used some of `token_limit` in a cut-off response. Servers report it in many ways."""
    message = response.choices[0].message
    details = getattr(getattr(response, "usage", None), "completion_tokens_details", None)
    return bool(
        getattr(details, "reasoning_tokens", None)
        or getattr(message, "reasoning", None)
        or getattr(message, "reasoning_content", None)
        or "<think>" in reply
        or len(reply.encode()) < token_limit  # The visible text is too short to have used the limit.
    )


def strict_object(**properties: Any) -> dict[str, Any]:
    """Return the JSON schema of an object with exactly these properties, in this order."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def json_object(reply: str) -> dict[str, Any]:
    """Read a reply as a JSON object, less the thinking tags or code fence that some servers leave around it.

    >>> json_object('<think>Hm.</think>\\n```json\\n{"a": 1}\\n```')
    {'a': 1}
    """
    bare = re.sub(r"(?s)\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", "", reply)
    if not isinstance(found := json.loads(bare), dict):
        raise ValueError("not an object")
    return found
