"""The failures that users can cause or mend. Anything else is a bug and keeps its traceback."""


class KgctlError(Exception):
    """An expected failure: its cause and, where one is known, its fix."""

    def __init__(self, cause: str, fix: str | None = None) -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}" if self.fix else self.cause


class InputError(KgctlError):
    """A file, option or argument can't be used as given."""


class SourceError(KgctlError):
    """A remote source of papers or data failed."""


class StoreError(KgctlError):
    """The store can't be opened or written."""


class ModelError(KgctlError):
    """A model can't be downloaded, loaded or placed on the device."""
