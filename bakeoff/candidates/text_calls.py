"""Recognises a tool call that a model wrote as text, as happens when its server can't parse the model's format."""

import re
from collections.abc import Collection

_FORMS = (
    r"""["'](?:name|tool|tool_name|function|action)["']\s{{0,20}}:\s{{0,20}}["'](?:functions\.)?{name}["']""",  # JSON
    r"""<(?:function|invoke|tool)(?:=| name=)["']?{name}\b""",  # Llama, Qwen and others, as XML
    r"(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|tool▁sep.>|to=functions\.|^Action:)\s{{0,20}}{name}\b",
    r"""\b{name}\(\s{{0,20}}(?:\w{{1,64}} ?=|[{{"'])""",  # as Python
    r"""(?:\bfunctions\.{name}:\d|\bcall:{name}\{{)""",  # Kimi, Gemma
    r"""(?:^|[<"]){name}[>"]?:?\s{{0,20}}\{{\s{{0,20}}"\w{{1,64}}"\s{{0,20}}:""",  # the name, then its arguments
)


def has_call_as_text(text: str, tools: Collection[str]) -> bool:
    if not (named := [re.escape(tool) for tool in tools if tool in text]):
        return False
    return any(re.search(form.format(name=f"(?:{'|'.join(named)})"), text, re.MULTILINE) for form in _FORMS)
