"""The one exception for mistakes that a user can fix."""


class InputError(ValueError):
    """Bad input. The message names the file or setting, the cause and the fix."""
