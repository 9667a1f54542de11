"""The failures that bakeoff expects, sorted by whose fault they are."""


class BakeoffError(Exception):
    """A failure whose message is written for the user, and is shown without a traceback."""

    exit_code = 2


class InputError(BakeoffError):
    """Bad input or set-up. The message names the file, the place and the fix."""


class GateError(BakeoffError):
    """A gate such as --min-task or --expect-default failed."""

    exit_code = 1


class StoreError(BakeoffError):
    """The run could not be written (a full disk, say). What was stored can be resumed."""

    exit_code = 3


class OutOfTimeError(Exception):
    """The model's failure: its call outlasted the trial's remaining time."""


class ContextOverflowError(Exception):
    """The model's failure: the conversation no longer fits its context."""


class UnfinishedError(Exception):
    """Someone else's failure. The trial has no outcome, is never scored, and can be resumed."""


class OutageError(UnfinishedError):
    """A fault that outlasted every retry."""


class RefusedError(UnfinishedError):
    """A refused key, parameter or model name. Trying again can't help, so the model is stopped."""


class RejectedError(UnfinishedError):
    """This request was turned down, and would be again. Others of the same model may not be."""


class HaltedError(Exception):
    """The scheduler lets no further call start: the budget is spent, or the model was stopped."""
