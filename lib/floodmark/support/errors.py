"""The errors that floodmark expects. Each names a cause and, where there is one, the next step."""


class FloodmarkError(Exception):
    """Base of every expected error."""

    exit_code = 2

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class UsageError(FloodmarkError):
    """Wrong arguments, config or environment."""


class GitError(UsageError):
    """git is missing, or a call to it failed."""


class ReadOnlyError(UsageError, PermissionError):
    """The lock cannot be taken. Callers of the API catch it as the OSError that it is, too."""


class RefusalError(FloodmarkError):
    """The request was understood, and declined."""

    exit_code = 1


class OutsideError(RefusalError, PermissionError):
    """A path is out of bounds. Readers catch it as they do any other file that cannot be read."""

    def __init__(self, place: object, reason: str, hint: str) -> None:
        super().__init__(f"{place}: {reason}", hint)
        self.strerror = reason


def describe(error: OSError | FloodmarkError) -> str:
    """One line that names the file and the cause."""
    if isinstance(error, FloodmarkError):
        return error.message
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
