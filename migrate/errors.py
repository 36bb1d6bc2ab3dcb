"""The errors that the tool raises on purpose."""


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
