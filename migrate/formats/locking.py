"""A lock between processes, which the system releases if its holder is killed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import errno
    import msvcrt

    def _acquire(descriptor: int) -> None:
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            except OSError as error:  # it gives up every ten seconds
                if error.errno != errno.EDEADLOCK:
                    raise
else:
    import fcntl

    def _acquire(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for the lock file, and removes it afterwards."""
    while True:
        with path.open("ab") as file:
            _acquire(file.fileno())
            if not _is_still_at(path, file.fileno()):
                continue  # its last holder removed it while we waited
            try:
                yield
            finally:
                with suppress(PermissionError):  # Windows cannot remove an open file
                    path.unlink()
        if sys.platform == "win32":
            with suppress(OSError):
                path.unlink()
        return


def _is_still_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False
