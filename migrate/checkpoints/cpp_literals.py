"""Paddle's own rule file gives its defaults as C++ source."""

import re
from typing import Any


def literal(held: Any) -> Any:
    if not isinstance(held, str):
        return held
    if held in ("true", "false", "paddle::none"):
        return {"true": True, "false": False}.get(held)
    if text := re.fullmatch(r'std::string\("(.*)"\)|"(.*)"', held):
        return text[1] or text[2] or ""
    if vector := re.fullmatch(r"std::vector<[\w:]*>[({]([^{}()]*)[)}]", held):
        return [literal(_number(item.strip())) for item in vector[1].split(",") if item.strip()]
    return _number(held) if held.endswith("f") else held


def _number(text: str) -> Any:
    if re.fullmatch(r"-?\d{1,20}", text):
        return int(text)
    return float(text.removesuffix("f")) if re.fullmatch(r"-?\d+\.\d*(e-?\d+)?f?", text) else text
