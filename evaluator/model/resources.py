"""How much of the machine one sandbox may take."""

from pydantic import Field

from evaluator.model.setting import Setting, Whole


class Resources(Setting):
    """A megabyte is 1,048,576 bytes."""

    memory_megabytes: Whole = Field(default=6144, ge=64, le=1 << 30)
    """The memory of all commands in a sandbox together."""
    processes: Whole = Field(default=4096, ge=16, le=1 << 20)
    """How many processes and threads they may have at once."""
    disk_megabytes: Whole = Field(default=10240, ge=1, le=1 << 30)
    """The size of the app's copy, its packages, its home folder and its temporary files together."""
    log_megabytes: Whole = Field(default=4, ge=1, le=1024)
    """How much of the start of a command's output is kept. Its end is kept too."""
