"""The two ways in which a command fails without a bug being to blame."""


class InputError(ValueError):
    """A file or argument is wrong. The message names the file, the place and the cause."""


class JobError(RuntimeError):
    """The input was fine, but the job could not be done. The message says what to do."""
