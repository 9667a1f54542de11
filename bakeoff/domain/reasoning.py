"""Reasoning that a server left in a reply's text. It is a draft, and no part of the answer."""

import re
from bisect import bisect

_TAG = r"(?:\w{1,10}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|scratch_pad|inner_monologue)"
_OPENS = (
    rf"<\|?{_TAG}\|?>|(?-i:\[THINK\])|◁think▷|<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis"
    r"|\A(?-i:Here is my thought process:|Thinking\.\.\.(?=\n[\s\S]*\n\.\.\.done thinking\.))"
)
_CLOSES = (
    rf"<\|?/{_TAG}\|?>|(?-i:\[/THINK\])|◁/think▷|<\|(?:end_of_thought|end_thinking|inner_suffix)\|>|<channel\|>"
    # gpt-oss, with its special tokens and with them left out; then Apriel, Granite and Ollama's command line.
    r"|<\|channel\|>final(?:[^\n]{0,40}?<\|message\|>)?|(?-i:assistantfinal|\[BEGIN FINAL RESPONSE\])"
    r"|(?-i:Here is my response:|\.\.\.done thinking\.)"
)
_MARKER = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
_MAY_HAVE_MARKER = re.compile(r"[<◁]|\[/?THINK|\[BEGIN FINAL|assistantfinal|my thought process:|done thinking\.")
_ORDINARY_WORDS = "Here is my response:"  # a marker only after its opening one
# What some models put around the answer that follows.
_WRAPPING = re.compile(r"<\|(?:(?:begin|end)_of_solution|(?:START|END)_RESPONSE|return|end)\|>|\[END FINAL RESPONSE\]")
_FENCE = re.compile(r"^ {0,3}```", re.MULTILINE)
_QUOTES = ("``", '""', "''")


def strip_reasoning(text: str) -> str:
    """The text without its reasoning, however that is marked. A marker that is only spoken of stays.

    A closing marker alone ends reasoning that the chat template opened. An opening one alone, at the start of a line,
    begins reasoning that was cut off.
    """
    if not _MAY_HAVE_MARKER.search(text):
        return text
    fences = [fence.start() for fence in _FENCE.finditer(text)]
    kept: list[str] = []
    resumes = 0
    opened: re.Match[str] | None = None
    for marker in _MARKER.finditer(text):
        in_code = not opened and len(fences) % 2 == 0 and bisect(fences, marker.start()) % 2 == 1
        if in_code or _is_quoted(marker):
            continue
        if marker["opens"]:
            if not opened and (_starts_line(marker, resumes) or not _is_in_a_sentence(marker)):
                opened = marker
        elif opened:
            if marker[0] != _ORDINARY_WORDS or opened[0].startswith("Here"):
                kept.append(text[resumes : opened.start()])
                resumes, opened = marker.end(), None
        elif marker[0] != _ORDINARY_WORDS and not _is_in_a_sentence(marker):
            kept, resumes = [], marker.end()
    cut_off = opened and _starts_line(opened, resumes) and not opened[0].startswith("Here")
    if not resumes and not cut_off:
        return text
    kept.append(text[resumes : opened.start() if opened and cut_off else None])
    return _WRAPPING.sub("", "".join(kept)).strip()


def _starts_line(marker: re.Match[str], resumes: int) -> bool:
    before = marker.string[max(resumes, marker.start() - 80) : marker.start()]
    return not before.rpartition("\n")[2].strip()


def _is_quoted(marker: re.Match[str]) -> bool:
    text, (start, end) = marker.string, marker.span()
    return text[start - 1 : start] + text[end : end + 1] in _QUOTES


def _is_in_a_sentence(marker: re.Match[str]) -> bool:
    text, (start, end) = marker.string, marker.span()
    before, after = text[max(0, start - 2) : start], text[end : end + 2]
    return bool(re.fullmatch(r"[^\W\d] ", before) and re.match(r" [a-z]|[.,;)]", after))
