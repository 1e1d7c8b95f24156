"""Which optional request parameters a server accepts, inferred from its 400 and 422 responses."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

# Patterns for each parameter's name in an error message. Ollama and Gemini call reasoning "thinking".
_PARAMETER_PATTERNS = {
    "token_limit": r"\bmax_(?:completion_)?tokens\b",
    "reasoning_effort": r"\breasoning|\bthink(?:ing)?\b",
    "temperature": r"\btemperature\b",
    "seed": r"\bseed\b",
    "response_format": r"\bresponse.format\b|\bjson_schema\b",
}
_LIMIT_TOO_HIGH = re.compile(r"too large|context (?:length|size|window)|exceed|at most|less than", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """The form in which requests are sent. It is no part of a cache key."""

    token_limit_parameter: str
    reasoning_effort: str = "none"  # The prompts need no hidden reasoning, which is billed and excludes `temperature`.
    omitted_parameters: frozenset[str] = frozenset()

    def build_parameters(self, request: dict[str, Any], token_limit: int) -> dict[str, Any]:
        """Return the SDK's keyword arguments for `request`, with `token_limit` in place of its `max_tokens`."""
        parameters = {name: value for name, value in request.items() if name != "max_tokens"}
        parameters |= {self.token_limit_parameter: token_limit, "reasoning_effort": self.reasoning_effort}
        return {name: value for name, value in parameters.items() if name not in self.omitted_parameters}

    def find_fallback(self, error_text: str) -> Self | None:
        """Return a dialect that changes the first parameter that `error_text` names, or None if it names none.

        >>> Dialect("max_tokens").find_fallback("Unsupported parameter: 'max_tokens'").token_limit_parameter
        'max_completion_tokens'
        >>> Dialect("max_tokens").find_fallback("max_tokens is too large: 6400")
        """
        offsets = {
            name: match.start()
            for name, pattern in _PARAMETER_PATTERNS.items()
            if name not in self.omitted_parameters and (match := re.search(pattern, error_text, re.IGNORECASE))
        }
        match min(offsets, key=offsets.__getitem__, default=None):
            case None:
                return None
            case "token_limit":
                if _LIMIT_TOO_HIGH.search(error_text):
                    return None
                alternative = "max_completion_tokens" if self.token_limit_parameter == "max_tokens" else "max_tokens"
                return replace(self, token_limit_parameter=alternative)
            case "reasoning_effort" if self.reasoning_effort == "none" and re.search(r"\blow\b", error_text):
                return replace(self, reasoning_effort="low")  # The error lists the supported values.
            case name:
                return self.omit_parameter(name)

    def omit_parameter(self, name: str) -> Self:
        return replace(self, omitted_parameters=self.omitted_parameters | {name})


def flatten_error_body(body: object) -> str:
    """Return the text of an error body of any JSON shape: `param` first, and without the request's echo in `input`.

    >>> flatten_error_body([{"error": {"loc": ["body", "seed"], "input": "a review"}}])
    'error: loc: body seed'
    """
    match body:
        case dict():
            keys = sorted((key for key in body if key != "input" and body[key]), key=lambda key: key != "param")
            return " ".join(f"{key}: {flatten_error_body(body[key])}" for key in keys)
        case list():
            return " ".join(map(flatten_error_body, body))
        case _:
            return "" if body is None else str(body)
