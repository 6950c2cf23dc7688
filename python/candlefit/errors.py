"""What can go wrong. The messages are the command's."""


class InputError(ValueError):
    """A fault that the user can mend: a bad file, key or option. The command exits with 2."""


class DiagnosticsWarning(UserWarning):
    """Results were written, but their diagnostics failed. The command exits with 3."""
