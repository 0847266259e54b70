"""What a server's refusal means. Its own words are read and never passed on: they may quote a key or the story."""

import re

import httpx

from innkeep.core.llm.backend import ContextOverflow, ModelError, Unsupported

READ = 4000  # Characters of an error's body.
OVERFLOW = re.compile(
    r"exceed_context_size|context_length_exceeded|maximum context length|exceeds the context length|prompt is too long"
    r"|exceeds the maximum number of tokens|greater than max_seq_len|context length of only|exceed context limit"
)
PROMPT_SIZE = re.compile(
    r"(\d+) in the messages|(\d+) (?:input tokens|of text input)"
    r"|(?:n_prompt_tokens\W+|resulted in |too long: |token count \(|prompt length |context limit: )(\d+)"
)
CONTEXT_SIZE = re.compile(
    r"(?:n_ctx\W+|context length (?:is|of only) |\d (?:tokens )?(?:>|\\u003e) |allowed \(|max_seq_len )(\d+)"
)
REFUSAL = re.compile(r"unsupported|not support|deprecated|unrecognized|unknown|not permitted|not enabled|extra_forb")
PARTS = {
    "prefill": r"prefill|ending with a model turn|end with a user",
    "stream_options": r"stream_options",
    "temperature": r"temperature",
    "top_p": r"top_?p\b",
    "top_k": r"top_?k\b",
    "frequency_penalty": r"frequency_?penalty|\bpenalty is not",
    "presence_penalty": r"presence_?penalty|\bpenalty is not",
    "reasoning_effort": r"reasoning_effort",
    "seed": r"\bseed\b",
    "stop": r"['\"`]stop\\?['\"`]",
}
LACKING = {  # Servers give these any status: llama.cpp 500, OpenRouter 404.
    "tools": r"not support (tools|function)|support tool use|tools param requires|tool choice requires"
    r"|(tools?|function call\w*)\W* (is|are) not (supported|enabled)",
    "schema": r"(response_format|json_schema|structured outputs?|json mode)\b.{0,60}(not (supp|enabled)|unavailable)"
    r"|not support (output.format|structured output|response_format)",
    "images": r"image input is not supported|support image input|image_url\W* is only supported|not a multimodal model"
    r"|not support (images|image input|vision)|unknown variant .image_url",
}


def failure(status: int, body: str, headers: httpx.Headers | None = None) -> ModelError:
    body, headers = body[:READ].lower(), headers or httpx.Headers()
    if (status == 402 and "retry-after" not in headers) or re.search("insufficient_quota|credit balance is", body):
        return ModelError("model-no-credit")
    if OVERFLOW.search(body):
        return ContextOverflow(_number(PROMPT_SIZE, body), _number(CONTEXT_SIZE, body))
    if lacking := [part for part, sign in LACKING.items() if re.search(sign, body)]:
        return Unsupported(lacking, status)
    if status in (402, 408, 429) or status >= 500:
        wait = None if headers.get("x-should-retry") == "false" else _wait(headers)
        return ModelError("model-busy", retry_after=wait, status=status)
    if status == 401 or "api_key_invalid" in body:
        return ModelError("model-bad-key")
    parts = [part for part, sign in PARTS.items() if re.search(sign, body)]
    if status in (400, 422) and parts and (REFUSAL.search(body) or "prefill" in parts):
        return Unsupported(parts, status)
    return ModelError("model-not-found" if status == 404 else "model-refused", status=status)


def failure_in_stream(event: str) -> ModelError:
    """An error that came after HTTP 200."""
    error = failure(200, event)
    return ModelError("model-dropped", retry_after=0) if error.key == "model-refused" else error


def _number(pattern: re.Pattern[str], body: str) -> int | None:
    match = pattern.search(body)
    return int(match[match.lastindex or 0]) if match else None


def _wait(headers: httpx.Headers) -> float:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value := headers.get(name, "")):
            return float(value) * seconds
    return 0
