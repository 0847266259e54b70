"""Telling which instruct template a model was trained on."""

import re

TAGS = {  # The first that a chat template holds decides: some mention another family's tags in passing.
    "<|start_header_id|>": "llama3",
    "<start_of_turn>": "gemma",
    "<|im_start|>": "chatml",
    "[INST]": "mistral",
    "### Instruction": "alpaca",
}

NAMES = {  # Fine-tunes go before their base models, whose names they also carry.
    r"chatml|hermes|dolphin|magnum|mag-?mell|qwen|qwq|smollm|\byi-": "chatml",
    r"alpaca|mytho|tiefighter|psyfighter|kunoichi|fimbulvetr": "alpaca",
    r"llama[-_ ]?3(?!\d*b)|\bl3\b|stheno|lunaris": "llama3",
    r"gemma(?![-_ ]?[4-9](?!\d*b))": "gemma",
    r"m[ia]n?[a-z]*stral|mixtral|cydonia|\bnemo\b|miqu": "mistral",
}


def detect_template(chat_template: str, model: str) -> str | None:
    """The model's own chat template decides. Its name is a guess, made only where the server shows no template."""
    if by_tag := next((name for tag, name in TAGS.items() if tag in chat_template), None):
        return by_tag
    if chat_template in TAGS.values():  # OpenRouter gives a name.
        return chat_template
    if len(chat_template) > len("{{ .Prompt }}"):  # One of some other family. Ollama shows that stub for none.
        return None
    return next((name for pattern, name in NAMES.items() if re.search(pattern, model.lower())), None)
