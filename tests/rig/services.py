"""Strict fakes of the translation, speech and transcription services.

Each refuses, and records as a violation, any request that the service's documentation or source does not describe.
"""

import html
import re
from html.parser import HTMLParser

from aiohttp import web

from tests.rig.base import Refusal, Server, read_body, require, respond
from tests.rig.media import encoded, sound_of, wav

KEY = "rig-service-key"


class Service(Server):
    """`asked` holds what each accepted call was given. While `gate` is an event that is not set, answers wait."""

    key, path = KEY, ""

    def __init__(self):
        super().__init__()
        self.asked, self.gate = [], None

    @property
    def settings(self):
        return {"url": self.url + self.path} | ({"key": self.key} if self.key else {})

    async def handle(self, request):
        try:
            body, files = await read_body(request)
            answer = self.answer(request, f"{request.method} {request.path}", body | files)
            require(answer is not None, "unmodelled", "no such route", 404)
        except (Refusal, LookupError, TypeError) as error:
            refusal = error if isinstance(error, Refusal) else Refusal("malformed", repr(error))
            self.flag(refusal.rule, refusal.detail, request.path)
            return respond({"error": refusal.detail}, refusal.status)
        if self.gate:
            await self.gate.wait()
        return web.Response(body=answer) if isinstance(answer, bytes) else respond(answer)

    def answer(self, request, route, body):
        raise NotImplementedError


def fields(request, body, required, optional="", kind="application/json"):
    require(request.content_type == kind, "content_type", f"the body must be {kind}", 415)
    require(set(required.split()) <= set(body), "missing_field", f"needs {required}", 422)
    require(set(body) <= set(f"{required} {optional}".split()), "unknown_field", f"got {sorted(body)}", 422)


def header(request, name, value, status=401):
    require(request.headers.get(name) == value, "auth", f"wrong {name}", status)


class Shouting(HTMLParser):
    """Translates into capitals, and is as rough as the real ones: it escapes quotes and joins lines."""

    def __init__(self, text):
        super().__init__()
        self.out, self.open = "", []
        self.feed(text)
        self.close()
        require(not self.open, "html", "a tag is not closed")

    def handle_starttag(self, tag, attrs):
        self.open.append((tag, ("translate", "no") in attrs))
        self.out += self.get_starttag_text()

    def handle_endtag(self, tag):
        require(self.open and self.open.pop()[0] == tag, "html", "tags are not nested")
        self.out += f"</{tag}>"

    def handle_data(self, data):
        kept = any(untranslated for _, untranslated in self.open)
        self.out += html.escape(data if kept else re.sub(r"\s+", " ", data.upper()))


class Translation(Service):
    targets = ""

    def translate(self, texts, target, most, is_html):
        require(isinstance(texts, list) and 0 < len(texts) <= most, "batch", f"1 to {most} texts")
        require(all(text.strip() for text in texts), "empty_text", "a text is empty")
        require(target in self.targets.split(), "language", f"{target} is not supported")
        self.asked.append((target, texts))
        return [Shouting(text).out if is_html else text.upper() for text in texts]


class FakeDeepL(Translation):
    name, targets = "deepl", "DE EN-GB EN-US ES FR JA NB PT-BR PT-PT RU UK ZH ZH-HANS ZH-HANT"

    def answer(self, request, route, body):
        if route != "POST /v2/translate":
            return None
        header(request, "Authorization", f"DeepL-Auth-Key {self.key}", 403)
        fields(request, body, "text target_lang", "source_lang tag_handling preserve_formatting context formality")
        require(request.content_length <= 128 << 10, "size", "the request is over 128 KiB", 413)
        require(body.get("tag_handling") in (None, "html", "xml"), "malformed", "tag_handling")
        texts = self.translate(body["text"], body["target_lang"], 50, body.get("tag_handling") == "html")
        return {"translations": [{"detected_source_language": "EN", "text": text} for text in texts]}


class FakeGoogle(Translation):
    name, targets = "google", "de en es fr ja no pt pt-PT ru uk zh-CN zh-TW"

    def answer(self, request, route, body):
        if route != "POST /language/translate/v2":
            return None
        header(request, "X-goog-api-key", self.key, 403)
        fields(request, body, "q target", "source format model")
        require(body.get("format", "html") in ("html", "text"), "malformed", "format")
        texts = self.translate(body["q"], body["target"], 128, body.get("format", "html") == "html")
        return {"data": {"translations": [{"translatedText": text, "detectedSourceLanguage": "en"} for text in texts]}}


class FakeLibreTranslate(Translation):
    name, targets = "libretranslate", "de en es fr ja nb pt ru uk zh zt"

    def answer(self, request, route, body):
        if route != "POST /translate":
            return None
        fields(request, body, "q source target", "format api_key alternatives")
        require(body.get("api_key") == self.key, "auth", "Invalid API key", 403)
        require(body["source"] in ["auto", *self.targets.split()], "language", "source is not supported")
        require(body.get("format", "text") in ("html", "text"), "malformed", "format")
        return {"translatedText": self.translate(body["q"], body["target"], 1000, body.get("format") == "html")}


class Speech(Service):
    """Each call gives half a second of sound. `asked` holds its voice, text and language."""

    voices, longest = ("anna", "boris"), 100_000

    def speak(self, voice, text, language=None, mp3=False):
        require(voice in self.voices, "voice", f"no voice {voice}", 404)
        require(re.search(r"\w", text) and len(text) <= self.longest, "text_length", "nothing to say, or too much")
        require(language in (None, "en", "ru", "de", "ja", "zh-cn"), "language", f"{language} is not supported")
        self.asked.append((voice, text, language))
        return encoded("mp3", "libmp3lame") if mp3 else wav()

    def listed(self):
        return [{"name": voice.title(), "voice_id": voice, "preview_url": ""} for voice in self.voices]


class FakeSilero(Speech):
    """silero-api-server 0.3.1, whose `session` may be null but not absent."""

    name, key = "silero", ""

    def answer(self, request, route, body):
        if route == "POST /tts/generate":
            fields(request, body, "speaker text session")
            require(not body["session"], "session", "Session not initialized", 500)
            return self.speak(body["speaker"], body["text"])
        return self.listed() if route == "GET /tts/speakers" else None


class FakeXtts(Speech):
    name, key = "xtts", ""

    def answer(self, request, route, body):
        if route == "POST /tts_to_audio/":
            fields(request, body, "text speaker_wav language")
            return self.speak(body["speaker_wav"], body["text"], body["language"])
        return self.listed() if route == "GET /speakers" else None


class FakeCoqui(Speech):
    name, key, voices = "coqui", "", ("Ana Florence", "Viktor Eka")

    def answer(self, request, route, body):
        if route == "POST /api/tts":
            fields(request, body, "text", "speaker_id language_id", "application/x-www-form-urlencoded")
            return self.speak(body["speaker_id"], body["text"], body["language_id"])
        return (
            "".join(f"{voice} multilingual u\n" for voice in self.voices).encode() if route == "GET /voices" else None
        )


class FakeElevenLabs(Speech):
    """It lists one voice a page."""

    name, longest = "elevenlabs", 10_000

    def answer(self, request, route, body):
        header(request, "xi-api-key", self.key)
        if voice := re.fullmatch(r"POST /v1/text-to-speech/([^/]+)", route):
            fields(request, body, "text", "model_id language_code voice_settings")
            require(body.get("model_id", "eleven_").startswith("eleven_"), "model", "model_not_found")
            return self.speak(voice[1], body["text"], mp3=True)
        if route != "GET /v2/voices":
            return None
        require(int(request.query.get("page_size", 10)) <= 100, "malformed", "page_size", 422)
        page = int(request.query.get("next_page_token", 0))
        more = page + 1 < len(self.voices)
        return {"voices": [self.listed()[page]], "has_more": more, "next_page_token": str(page + 1) if more else None}


class FakeOpenAiAudio(Speech):
    """Speech and transcription. `heard` is what the next voice messages say."""

    name, path, longest = "openai", "/v1", 4096
    voices = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")

    def __init__(self):
        super().__init__()
        self.heard = []

    def answer(self, request, route, body):
        header(request, "Authorization", f"Bearer {self.key}")
        if route == "POST /v1/audio/speech":
            fields(request, body, "model input voice", "response_format speed instructions")
            require(body["model"] in ("tts-1", "tts-1-hd", "gpt-4o-mini-tts"), "model", "model_not_found", 404)
            require((form := body.get("response_format", "mp3")) in ("mp3", "wav"), "unmodelled", "response_format")
            return self.speak(body["voice"], body["input"], mp3=form == "mp3")
        if route != "POST /v1/audio/transcriptions":
            return None
        fields(request, body, "file model", "language prompt response_format", "multipart/form-data")
        file, suffixes = body["file"], ["flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm"]
        require(file.name.rpartition(".")[2] in suffixes, "file_format", "Invalid file format")
        require(len(file.data) <= 25 << 20, "size", "Maximum content size limit exceeded", 413)
        self.asked.append(sound_of(file.data))
        return {"text": self.heard.pop(0)}


TRANSLATORS = (FakeDeepL, FakeGoogle, FakeLibreTranslate)
ENGINES = (FakeSilero, FakeXtts, FakeCoqui, FakeElevenLabs, FakeOpenAiAudio)
