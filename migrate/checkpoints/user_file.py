"""Reads a user's rule file, as people and Paddle write them: with line numbers, and with `1e-5` as a number."""

import re
from pathlib import Path
from typing import Any

import yaml

from migrate.checkpoints.rule_file import Checkpoint, Mistake, checkpoints_in
from migrate.errors import RuleError

LARGEST_RULE_FILE = 1 << 20


class _Entry(dict[Any, Any]):
    """A mapping that remembers its line."""

    line = 1


class _Loader(yaml.SafeLoader):
    """Not the C parser, whose stack deep nesting overflows."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.count = 0
        self.sizes: dict[Any, int] = {}

    def construct_entry(self, node: Any) -> _Entry:
        entry, seen = _Entry(), set()
        for key, _ in node.value:
            entry.line = key.start_mark.line + 1
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise Mistake(entry, f"`{key.value}` is given twice. Is a `-` missing before it?")
            seen.add(key.value if isinstance(key, yaml.ScalarNode) else None)
        entry.line = node.start_mark.line + 1
        entry.update(self.construct_mapping(node, deep=True))
        return entry

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Counts the nodes that each alias stands for, since a few of them can stand for gigabytes."""
        before, is_alias = self.count, self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        self.count += self.sizes.get(node, LARGEST_RULE_FILE) if is_alias else 1
        self.sizes.setdefault(node, self.count - before)
        if self.count > LARGEST_RULE_FILE:
            raise yaml.MarkedYAMLError(problem="its aliases make it too large", problem_mark=self.get_mark())
        return node


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.construct_entry)
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def read_rules(path: Path) -> list[Checkpoint]:
    try:
        if path.stat().st_size > LARGEST_RULE_FILE:
            raise RuleError(f"{path}: it is larger than the limit for a rule file, {LARGEST_RULE_FILE >> 20} MiB")
        return checkpoints_in(yaml.load(path.read_bytes(), _Loader) or [])
    except OSError as error:
        raise RuleError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise RuleError(f"{path}:{line}: it is not valid YAML: {error.problem}{_unseen_cause(error)}") from None
    except Mistake as mistake:
        raise RuleError(f"{path}:{mistake}") from None
    # PyYAML lets these escape for a bad date, tag or escape, or for deep nesting.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError, OverflowError, RecursionError) as error:
        raise RuleError(f"{path}: it is not valid YAML: {error}") from None


def _unseen_cause(error: yaml.MarkedYAMLError) -> str:
    text = getattr(error.problem_mark, "buffer", None) or ""
    if "\N{NO-BREAK SPACE}" in text:
        return ". The file has no-break spaces, as text from a web page may: replace them with plain ones"
    return ". Indent with spaces, not tabs" if "\\t" in str(error.problem) else ""
