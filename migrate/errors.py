"""The errors that the tool raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class MigrateError(Exception):
    """The base of them all. The message names the cause and needs no traceback."""


class UsageError(MigrateError):
    """The request makes no sense: an unknown release, or an output that would overwrite something."""


class ReadError(MigrateError):
    """A model or one of its files cannot be read."""


class RuleError(MigrateError):
    """A rule file has a mistake."""


class WriteError(MigrateError):
    """The output could not be written."""


class Blocked(MigrateError):
    """Raised by a rule when an op cannot reach the target. The pipeline collects these as blockers."""

    def __init__(self, reason: str, advice: str = "", *, id: str = "no-equivalent") -> None:
        super().__init__(reason)
        self.reason, self.advice, self.id = reason, advice, id


@contextmanager
def blocking_on_failure() -> Iterator[None]:
    """A model can be malformed in more ways than rules can foresee. Whatever they trip over, it is refused."""
    try:
        yield
    except MigrateError:
        raise
    except Exception as error:
        frame = error.__traceback__
        while frame and frame.tb_next:
            frame = frame.tb_next
        where = f" in {frame.tb_frame.f_code.co_name}, line {frame.tb_lineno}" if frame else ""
        reason = f"it is malformed, or has a form that no rule expects ({type(error).__name__}{where}: {error})"
        raise Blocked(reason, "If Paddle runs this model, please report it.", id="malformed") from error
