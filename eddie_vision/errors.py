"""The errors that Eddie reports to a user as one line."""


class EddieError(Exception):
    """A fault with a cause that the user can act on. The message names that cause."""


class InterruptedWorkError(EddieError):
    """The work was stopped on request."""
