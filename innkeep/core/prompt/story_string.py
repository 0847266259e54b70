"""Rendering a context template's Handlebars."""

import functools
import re
from collections.abc import Callable, Mapping

from innkeep.errors import UserError

TAG = re.compile(r"\{\{\{?(~?)([^{}]*?)(~?)\}\}\}?")
CONDITION = re.compile(r"\s*(?:(?:#|else\s+)(?:if|unless)\s+[\w.]+|else|/if|/unless|!.*)\s*", re.DOTALL)
MOST_TAGS = 500


@functools.lru_cache(maxsize=64)
def _compile(template: str) -> tuple[Callable[..., str], list[str]]:
    """Only conditions are left to Handlebars, so that no template can loop. Other tags become numbered values."""
    from dotpromptz_handlebars import Handlebars  # Chat completion never needs it.

    tags: list[str] = []

    def number(tag: re.Match[str]) -> str:
        if CONDITION.fullmatch(tag[2]):
            return tag[0]
        tags.append(tag[2])
        return f"{{{{{tag[1]}tag{len(tags) - 1}{tag[3]}}}}}"

    return Handlebars(escape_html=False).compile(TAG.sub(number, template)), tags


def render_story(template: str, values: Mapping[str, str]) -> str:
    """A tag that names none of `values` stays, for it may be a macro."""
    if template.count("{{") > MOST_TAGS:
        raise UserError("engine-story-string", reason=f"> {MOST_TAGS} {{{{…}}}}")
    try:
        render, tags = _compile(template)
        numbered = {f"tag{index}": values.get(tag.strip(), f"{{{{{tag}}}}}") for index, tag in enumerate(tags)}
        return render({**values, **numbered})
    except (ValueError, RecursionError) as error:
        raise UserError("engine-story-string", reason=str(error)[:200]) from None
