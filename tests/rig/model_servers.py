"""Strict fakes of the model servers that have a wire format of their own. One word is one token.

Each refuses what its original refuses, and flags what its original would take in silence and get wrong.
"""

import asyncio
import base64
import json
import re
from collections import deque

from aiohttp import web

from tests.rig.base import Refusal, Server, now, require, respond
from tests.rig.llm import Reply, Request

CHATML = "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>{% endfor %}"
DRY_XTC = {"dry_multiplier", "dry_base", "dry_allowed_length", "dry_penalty_last_n", "dry_sequence_breakers"}
DRY_XTC |= {"xtc_probability", "xtc_threshold", "mirostat", "mirostat_tau", "mirostat_eta"}
LOCAL = {"temperature", "top_p", "top_k", "min_p", "presence_penalty"}
CHAT = {
    "model",
    "messages",
    "max_tokens",
    "stream",
    "stream_options",
    "stop",
    "tools",
    "tool_choice",
    "response_format",
}
SIGNATURE = "c2lnbmVk"


def words(text):
    return re.findall(r"\s*\S+|\s+", text)


def event(data, name=""):
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data, ensure_ascii=False)}\n\n"


def only(body, known):
    require(not (unknown := set(body) - set(known)), "unknown field", str(sorted(unknown)))


def alternating(roles, user="user", model="assistant"):
    require(roles and roles == [(user, model)[i % 2] for i in range(len(roles))], "roles", f"must alternate: {roles}")


def schemas_in(schema):
    """It, and every schema inside it."""
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), schema.get("items")]
    for each in filter(None, [*inner, *schema.get("anyOf", ()), *schema.get("oneOf", ())]):
        yield from schemas_in(each)


def check_functions(tools):
    for tool in tools:
        require(tool["type"] == "function" and tool["function"]["parameters"]["type"] == "object", "tools", "malformed")
        only(tool["function"], {"name", "description", "parameters"})


def text_in(message):
    content = message["content"]
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)


def vector(text):
    return [float(len(text)), 1.0]


class ModelServer(Server):
    """`routes` maps "METHOD /path" to a method that returns JSON, a response, or a list of frames to stream."""

    kind, model, content_type = "", "rig-model", "text/event-stream"

    def __init__(self):
        super().__init__()
        self.context, self.cached, self.key = 4096, 0, "rig-key"
        self.sees = self.has_tools = True
        self.pictures = []
        self.count = lambda text: len(text.split())
        self.requests, self._script, self._reply = [], deque(), Reply()

    def script(self, *replies):
        self._script.extend(replies)

    @property
    def connection(self):
        return {"kind": self.kind, "url": self.url, "key": self.key}

    @property
    def body(self):
        return self.requests[-1].body

    def authorised(self, headers):
        return headers.get("Authorization") == f"Bearer {self.key}"

    def refuse_key(self):
        return respond({"error": {"message": "Invalid API Key"}}, 401)

    def see(self, encoded):
        require(self.sees, "images", "this model cannot see")
        self.pictures.append(base64.b64decode(encoded, validate=True))

    def take(self, body):
        """Record a request for a reply, and return the reply's reasoning and text as tokens."""
        self.requests.append(Request(body, {}))
        reply = self._script.popleft() if self._script else "Well met."
        self._reply = Reply(reply) if isinstance(reply, str) else reply
        return [("", word) for word in words(self._reply.reasoning)] + [(word, "") for word in words(self._reply.text)]

    async def handle(self, request):
        if not self.authorised(request.headers):
            return self.refuse_key()
        if not (route := self.routes().get(f"{request.method} {request.path}")):
            self.flag("unmodelled", "The rig does not model this route", request.path)
            return respond({"error": "Not found"}, 404)
        try:
            answer = route(await request.json() if request.method == "POST" else dict(request.query))
        except Refusal as refusal:
            self.flag(refusal.rule, refusal.detail, request.path)
            return respond({"error": {"message": refusal.detail}}, refusal.status)
        if isinstance(answer, list):
            return await self._stream(request, answer, self._reply, self.requests[-1])
        return respond(answer) if isinstance(answer, dict) else answer

    async def _stream(self, request, frames, reply, record):
        if reply.status != 200:
            return respond({"error": {"message": "Injected fault"}}, reply.status)
        response = web.StreamResponse(headers={"Content-Type": self.content_type})
        await response.prepare(request)
        try:
            for frame in frames[: reply.cut_after or reply.stall_after]:  # A cut stream ends tidily, as behind a proxy.
                data = frame.encode()
                for part in (data[: len(data) // 2], data[len(data) // 2 :]):
                    await response.write(part)
                    await asyncio.sleep(0)
            if reply.stall_after:
                await asyncio.Event().wait()
        except (asyncio.CancelledError, ConnectionError):
            record.disconnected = now()
            raise asyncio.CancelledError from None
        return response


class Compatible(ModelServer):
    """The routes that llama.cpp and KoboldCpp share."""

    chat_template = CHATML

    def routes(self):
        return {
            "GET /v1/models": lambda _: {"data": [{"id": self.model, "owned_by": self.kind}]},
            "GET /props": lambda _: {
                "default_generation_settings": {"n_ctx": self.context},
                "chat_template": self.chat_template,
                "chat_template_caps": {"supports_tool_calls": self.has_tools},
                "modalities": {"vision": self.sees},
            },
            "POST /v1/embeddings": lambda body: {
                "data": [{"index": index, "embedding": vector(text)} for index, text in enumerate(body["input"])][::-1]
            },
            "POST /v1/chat/completions": self.chat,
        }

    def chat_frames(self, body, tokens):
        self.check_messages(body["messages"])
        self.check_typed(body)
        deltas = [{"content": text} if text else {"reasoning_content": thought} for text, thought in tokens]
        deltas += [delta for delta in self._reply.deltas() if "tool_calls" in delta]
        frames = [event({"choices": [{"delta": delta, "finish_reason": None}]}) for delta in deltas]
        return [*frames, event({"choices": [{"delta": {}, "finish_reason": self._reply.finish_reason or "stop"}]})]

    def check_messages(self, messages):
        """As Mistral's template does: calls and their results are left out of the count of turns."""
        roles = [each["role"] for each in messages if each["role"] != "tool" and not each.get("tool_calls")]
        alternating(roles[roles[0] == "system" :])
        waiting = []
        for message in messages:
            if message["role"] == "tool":
                require(waiting and waiting.pop(0) == message["tool_call_id"], "tools", "a result for no call")
                continue
            require(not waiting, "tools", "a call has no result")
            for call in message.get("tool_calls", ()):
                require(isinstance(json.loads(call["function"]["arguments"]), dict), "tools", "bad arguments")
                waiting.append(call["id"])
            for part in message["content"] if isinstance(message["content"], list) else ():
                if part["type"] == "image_url":
                    self.see(re.fullmatch(r"data:image/\w+;base64,(.+)", part["image_url"]["url"])[1])
        require(not waiting, "tools", "a call has no result")

    def check_typed(self, body):
        require(self.has_tools or "tools" not in body, "tools", "the template would drop them unseen")
        require(body.get("tool_choice", "auto") in ("auto", "none", "required"), "tools", "invalid tool_choice")
        check_functions(body.get("tools", ()))
        if wanted := body.get("response_format"):
            require(wanted["type"] == "json_schema" and "tools" not in body, "grammar", "cannot be used with tools")
            longest = max(each.get("maxLength", 0) for each in schemas_in(wanted["json_schema"]["schema"]))
            require(longest < 2000, "grammar", "number of repetitions exceeds sane defaults")

    def size(self, body):
        return self.count(body.get("prompt") or " ".join(map(text_in, body["messages"])))


class FakeLlamaCpp(Compatible):
    kind = "llamacpp"
    SAMPLERS = LOCAL | DRY_XTC | {"repeat_penalty", "repeat_last_n", "frequency_penalty", "typical_p", "top_n_sigma"}
    SAMPLERS |= {"samplers", "seed", "dynatemp_range", "dynatemp_exponent"}
    ORDER = ("penalties", "dry", "top_n_sigma", "top_k", "typ_p", "top_p", "min_p", "xtc", "temperature")

    def routes(self):
        return super().routes() | {"POST /completion": self.complete}

    def check(self, body, known):
        only(body, self.SAMPLERS | known)
        only(body.get("samplers", ()), self.ORDER)
        require(body.get("dry_sequence_breakers", [""]), "breakers", "must be a non-empty array")
        require(min(body.get("repeat_last_n", 0), body.get("dry_penalty_last_n", 0)) >= 0, "range", "must be >= 0")
        if (size := self.size(body)) < self.context:
            return None
        error = {"code": 400, "type": "exceed_context_size_error", "n_prompt_tokens": size, "n_ctx": self.context}
        return respond({"error": error}, 400)

    def chat(self, body):
        tokens = self.take(body)
        if (refusal := self.check(body, CHAT | {"chat_template_kwargs"})) is not None:
            return refusal
        usage = {"prompt_tokens": self.size(body), "completion_tokens": len(tokens)}
        usage["prompt_tokens_details"] = {"cached_tokens": self.cached}
        counted = [event({"choices": [], "usage": usage})] if body.get("stream_options") else []
        return [*self.chat_frames(body, tokens), ": ping\n\n", *counted, "data: [DONE]\n\n"]

    def complete(self, body):
        tokens = self.take(body)
        if (
            refusal := self.check(body, {"model", "prompt", "n_predict", "stream", "stop", "cache_prompt"})
        ) is not None:
            return refusal
        last = dict(content="", stop=True, stop_type="limit" if self._reply.finish_reason == "length" else "eos")
        last |= dict(tokens_evaluated=self.size(body), tokens_predicted=len(tokens), timings={"cache_n": self.cached})
        last["tokens_cached"] = self.size(body) + len(tokens)
        return [*(event({"content": text, "stop": False}) for text, _ in tokens), event(last)]


class FakeKoboldCpp(Compatible):
    """As the original does, it answers a prompt that is too long as if nothing were wrong."""

    kind = "koboldcpp"
    SAMPLERS = LOCAL | DRY_XTC | {"rep_pen", "rep_pen_range", "top_a", "tfs", "typical", "nsigma", "smoothing_factor"}
    SAMPLERS |= {"sampler_order", "sampler_seed", "dynatemp_range", "dynatemp_exponent", "genkey", "max_context_length"}

    def __init__(self):
        super().__init__()
        self.aborted = []

    def routes(self):
        return super().routes() | {
            "GET /api/extra/true_max_context_length": lambda _: {"value": self.context},
            "GET /api/extra/version": lambda _: {"result": "KoboldCpp", "vision": self.sees},
            "POST /api/extra/tokencount": lambda body: {"value": self.size(body), "ids": []},
            "POST /api/extra/generate/stream": self.generate,
            "POST /api/extra/abort": self.abort,
        }

    def check(self, body, known):
        only(body, self.SAMPLERS | known)
        require(sorted(body.get("sampler_order", range(7))) == list(range(7)), "order", "must hold each of 0 to 6")

    def chat(self, body):
        self.check(body, CHAT)
        return [*self.chat_frames(body, self.take(body)), "data: [DONE]\n\n"]

    def generate(self, body):
        self.check(body, {"prompt", "max_length", "stop_sequence"})
        frames = [event({"token": text, "finish_reason": None}, "message") for text, _ in self.take(body)]
        return [*frames, event({"token": "", "finish_reason": self._reply.finish_reason or "stop"}, "message")]

    def abort(self, body):
        require(body.get("genkey"), "keyless abort", "would stop somebody else's reply")
        self.aborted.append(body["genkey"])
        return {"success": "true", "done": "true"}


class FakeOllama(ModelServer):
    kind, content_type = "ollama", "application/x-ndjson"
    template = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>{{ end }}<|im_start|>assistant\n"
    OPTIONS = LOCAL | {"repeat_penalty", "repeat_last_n", "frequency_penalty", "typical_p", "seed", "stop"}

    def routes(self):
        info = {"general.architecture": "llama", "llama.context_length": self.context}
        able = ["completion", *["tools"] * self.has_tools, *["vision"] * self.sees]
        return {
            "GET /v1/models": lambda _: {"data": [{"id": self.model, "owned_by": "library"}]},
            "GET /api/tags": lambda _: {"models": [{"name": "nomic-embed-text"}, {"name": self.model}]},
            "POST /api/show": lambda _: {"template": self.template, "model_info": info, "capabilities": able},
            "POST /api/embed": lambda body: {"embeddings": [*map(vector, body["input"])]},
            "POST /api/chat": self.chat,
            "POST /api/generate": self.generate,
        }

    def chat(self, body):
        require(self.has_tools or "tools" not in body, "tools", f"{self.model} does not support tools")
        check_functions(body.get("tools", ()))
        for message in body["messages"]:
            only(message, {"role", "content", "images", "tool_calls", "tool_name"})
            require((message["role"] == "tool") == ("tool_name" in message), "tools", "a result names its tool")
            arguments = [call["function"]["arguments"] for call in message.get("tool_calls", ())]
            require(all(isinstance(each, dict) for each in arguments), "tools", "arguments are objects")
            for image in message.get("images", ()):
                self.see(image)
        text = " ".join(message["content"] for message in body["messages"])
        return self.answer(body, text, lambda said, thought: {"message": {"content": said, "thinking": thought}})

    def generate(self, body):
        require(body.get("raw"), "raw", "the prompt would be wrapped in the template again")
        return self.answer(body, body["prompt"], lambda said, _: {"response": said})

    def answer(self, body, text, shape):
        only(
            body,
            {
                "model",
                "messages",
                "prompt",
                "raw",
                "options",
                "stream",
                "truncate",
                "shift",
                "think",
                "tools",
                "format",
            },
        )
        only(body["options"], self.OPTIONS | {"num_predict", "num_ctx"})
        whole = body.get("truncate") is False and body.get("shift") is False and "num_ctx" in body["options"]
        require(whole, "truncation", "a long prompt would be cut unseen")
        tokens = self.take(body)
        if self.count(text) > body["options"]["num_ctx"]:
            return respond({"error": "the input length exceeds the context length"}, 400)
        last = shape("", "") | {"done": True, "done_reason": self._reply.finish_reason or "stop"}
        last |= {"prompt_eval_count": self.count(text), "eval_count": len(tokens)}
        calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in self._reply.tool_calls]
        lines = [*(shape(*token) | {"done": False} for token in tokens)]
        lines += [*[{"message": {"content": "", "tool_calls": calls}, "done": False}] * bool(calls), last]
        return [json.dumps(line, ensure_ascii=False) + "\n" for line in lines]


class FakeAnthropic(ModelServer):
    kind, model, newest = "anthropic", "claude-sonnet-4-5-20250929", "claude-opus-5"

    def authorised(self, headers):
        return headers.get("x-api-key") == self.key and headers.get("anthropic-version") == "2023-06-01"

    def routes(self):
        models = [{"id": name, "max_input_tokens": self.context} for name in (self.model, self.newest)]
        return {"GET /v1/models": lambda _: {"data": models, "has_more": False}, "POST /v1/messages": self.messages}

    def check(self, body, blocks):
        samplers = () if body["model"] == self.newest else ("temperature", "top_p", "top_k")
        typed = ("tools", "tool_choice", "output_config")
        only(body, {"model", "messages", "system", "max_tokens", "stream", "stop_sequences", *samplers, *typed})
        self.check_typed(body)
        require(not {"temperature", "top_p"} <= set(body), "samplers", "temperature and top_p cannot both be given")
        require(body.get("temperature", 0) <= 1, "samplers", "temperature: range is 0 to 1")
        require(all(block["text"].strip() for block in blocks), "blocks", "text must hold more than white space")
        require(sum("cache_control" in block for block in blocks) <= 4, "cache", "at most 4 blocks")
        require(
            all(stop.strip() for stop in body.get("stop_sequences", ())), "stops", "must hold more than white space"
        )
        alternating([message["role"] for message in body["messages"]])
        if body["messages"][-1]["role"] == "assistant":
            require(body["model"] != self.newest, "prefill", "This model does not support assistant message prefill")
            require(not blocks[-1]["text"][-1].isspace(), "prefill", "cannot end with trailing whitespace")

    def check_typed(self, body):
        for tool in body.get("tools", ()):
            only(tool, {"name", "description", "input_schema"})
        choices = ("auto", "none") if body["model"] == self.newest else ("auto", "none", "any")
        require(body.get("tool_choice", {"type": "auto"})["type"] in choices, "tools", "thinking cannot be forced")
        for schema in schemas_in(body["output_config"]["format"]["schema"]) if "output_config" in body else ():
            require(
                not {"minimum", "maximum", "minLength", "maxLength", "maxItems", "oneOf"} & set(schema),
                "schema",
                "unsupported keyword",
            )
            require(schema.get("type") != "object" or schema.get("additionalProperties") is False, "schema", "open")
        waiting = []
        for content in (message["content"] for message in body["messages"]):
            require([each.get("tool_use_id") for each in content[: len(waiting)]] == waiting, "tools", "results first")
            waiting = [each["id"] for each in content if each["type"] == "tool_use" and isinstance(each["input"], dict)]
            if waiting and body["model"] == self.newest:
                require(content[0].get("signature") == SIGNATURE, "thinking", "must be sent back with its calls")
            for image in (each for each in content if each["type"] == "image"):
                self.see(image["source"]["data"])

    def call_events(self):
        signed = {"type": "signature_delta", "signature": SIGNATURE}
        blocks = [({"type": "thinking", "thinking": ""}, [signed])] * bool(self._reply.tool_calls)
        for call in self._reply.calls():
            pieces = re.findall(".{1,8}", call["function"]["arguments"])
            block = {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": {}}
            blocks.append((block, [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]))
        for index, (block, deltas) in enumerate(blocks, 1):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}

    def messages(self, body):
        blocks = [*body.get("system", ()), *(block for message in body["messages"] for block in message["content"])]
        blocks = [block for block in blocks if block["type"] == "text"]
        self.check(body, blocks)
        tokens, size = self.take(body), self.count(" ".join(block["text"] for block in blocks))
        if size > self.context:
            return respond({"error": {"message": f"prompt is too long: {size} tokens > {self.context} maximum"}}, 400)
        usage = {"input_tokens": size - self.cached - 1, "cache_read_input_tokens": self.cached}
        events = [{"type": "message_start", "message": {"usage": usage | {"cache_creation_input_tokens": 1}}}]
        events += [{"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}]
        for text, thought in tokens:
            delta = {"type": "text_delta", "text": text} if text else {"type": "thinking_delta", "thinking": thought}
            events.append({"type": "content_block_delta", "index": 0, "delta": delta})
        reason = {"length": "max_tokens", None: "end_turn"}.get(self._reply.finish_reason, self._reply.finish_reason)
        events += [{"type": "ping"}, {"type": "content_block_stop", "index": 0}, *self.call_events()]
        events += [{"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": len(tokens)}}]
        return [event(each, each["type"]) for each in (*events, {"type": "message_stop"})]


class FakeGemini(ModelServer):
    kind, model, newest = "gemini", "gemini-2.0-flash", "gemini-3.6-flash"

    def authorised(self, headers):
        return headers.get("x-goog-api-key") == self.key

    def refuse_key(self):
        return respond({"error": {"code": 400, "details": [{"reason": "API_KEY_INVALID"}]}}, 400)

    def routes(self):
        methods = {"embedding-001": "embedContent", self.model: "generateContent", self.newest: "generateContent"}
        models = [
            {"name": f"models/{name}", "inputTokenLimit": self.context, "supportedGenerationMethods": [method]}
            for name, method in methods.items()
        ]
        return {
            "GET /v1beta/models": lambda _: {"models": models},
            "POST /v1beta/models/embedding-001:batchEmbedContents": self.embed,
            f"POST /v1beta/models/{self.model}:streamGenerateContent": self.generate,
            f"POST /v1beta/models/{self.newest}:streamGenerateContent": self.generate_anew,
        }

    def embed(self, body):
        requests = body["requests"]
        require(
            len(requests) <= 100 and {each["model"] for each in requests} == {"models/embedding-001"},
            "batch",
            "at most 100, for this model",
        )
        return {"embeddings": [{"values": vector(each["content"]["parts"][0]["text"])} for each in requests]}

    def check_typed(self, body):
        config = body["generationConfig"]
        require(
            ("responseJsonSchema" in config) == (config.get("responseMimeType") == "application/json"),
            "schema",
            "needs its mime type",
        )
        require(not ("tools" in body and "responseMimeType" in config), "tools", "unsupported with a mime type")
        for function in (each for tool in body.get("tools", ()) for each in tool["functionDeclarations"]):
            only(function, {"name", "description", "parametersJsonSchema"})
        waiting = []
        for parts in (content["parts"] for content in body["contents"]):
            answered = [part["functionResponse"]["name"] for part in parts if "functionResponse" in part]
            require(answered == waiting, "tools", "as many responses as calls")
            calls = [part for part in parts if "functionCall" in part]
            require(not calls or calls[0].get("thoughtSignature") == SIGNATURE, "tools", "missing a thought_signature")
            waiting = [call["functionCall"]["name"] for call in calls]
            for part in (part for part in parts if "inlineData" in part):
                self.see(part["inlineData"]["data"])

    def generate_anew(self, body):
        require(not {"temperature", "topP", "topK"} & set(body["generationConfig"]), "samplers", "deprecated")
        require(
            body["contents"][-1]["role"] == "user", "prefill", "Requests ending with a model turn are not supported"
        )
        return self.generate(body)

    def generate(self, body):
        only(body, {"contents", "systemInstruction", "generationConfig", "safetySettings", "tools", "toolConfig"})
        known = {"temperature", "topP", "topK", "seed", "presencePenalty", "frequencyPenalty", "thinkingConfig"}
        only(
            body["generationConfig"],
            known | {"maxOutputTokens", "stopSequences", "responseMimeType", "responseJsonSchema"},
        )
        self.check_typed(body)
        require(len(body["generationConfig"].get("stopSequences", ())) <= 5, "stops", "at most 5")
        alternating([content["role"] for content in body["contents"]], model="model")
        contents = [body.get("systemInstruction", {"parts": []}), *body["contents"]]
        tokens, size = (
            self.take(body),
            self.count(" ".join(p.get("text", "") for each in contents for p in each["parts"])),
        )
        if size > self.context:
            message = f"The input token count ({size}) exceeds the maximum number of tokens allowed ({self.context})."
            return respond({"error": {"code": 400, "message": message}}, 400)
        parts = [{"text": text} if text else {"text": thought, "thought": True} for text, thought in tokens]
        for index, (name, arguments) in enumerate(self._reply.tool_calls):
            signed = {} if index else {"thoughtSignature": SIGNATURE}
            parts.append({"functionCall": {"name": name, "args": arguments}} | signed)
        chunks = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts]
        reason = {"length": "MAX_TOKENS", None: "STOP"}.get(self._reply.finish_reason, self._reply.finish_reason)
        usage = {"promptTokenCount": size, "cachedContentTokenCount": self.cached, "candidatesTokenCount": len(tokens)}
        chunks.append({"candidates": [{"finishReason": reason}], "usageMetadata": usage})
        return [event(chunk).replace("\n", "\r\n") for chunk in chunks]
