"""YAML as people and Paddle write it: with line numbers, `1e-5` as a number, and C++ literals for defaults."""

import re
from typing import Any

import yaml

from migrate.catalog import data


class Entry(dict[Any, Any]):
    """A mapping that remembers its line."""

    line = 1


class Mistake(Exception):
    def __init__(self, entry: Entry | None, message: str) -> None:
        super().__init__(f"{entry.line if entry is not None else 1}: {message}")


def _entry(loader: Any, node: yaml.MappingNode) -> Entry:
    entry = Entry()
    entry.line = node.start_mark.line + 1
    seen = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode) and key.value in seen:
            entry.line = key.start_mark.line + 1
            raise Mistake(entry, f"`{key.value}` is given twice. Is a `-` missing before it?")
        seen.add(key.value if isinstance(key, yaml.ScalarNode) else None)
    entry.update(loader.construct_mapping(node, deep=True))
    return entry


def _loader(base: Any) -> Any:
    loader: Any = type("RuleLoader", (base,), {})
    loader.add_constructor("tag:yaml.org,2002:map", _entry)
    loader.add_implicit_resolver(
        "tag:yaml.org,2002:float", re.compile(r"[-+]?[\d.]*\d\.?[eE][-+]?\d+$"), "-+.0123456789"
    )
    return loader


def load_yaml(content: bytes, is_ours: bool) -> Any:
    """The C parser is ten times faster, but deep nesting overflows its stack, so it reads only our own file."""
    if not is_ours and any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(content, yaml.SafeLoader)):
        raise Mistake(None, "aliases (`*name`) are not allowed: give a list of ops to share one checkpoint")
    return yaml.load(content, _loader(data.YamlLoader if is_ours else yaml.SafeLoader))


def literal(held: Any) -> Any:
    """The value of a default, which Paddle's own file gives as C++ source."""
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
