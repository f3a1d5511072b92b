"""The command line. Results go to standard output, and notices to standard error."""

import contextlib
import errno
import os
import sys
from collections.abc import Sequence

from cutline.cli import commands
from cutline.cli.arguments import parse
from cutline.cli.output import tell
from cutline.cli.questions import asked
from cutline.loading.notes import UnsureError
from cutline.metrics.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """0 when done, 1 when a target is not met or a decision is broken, 2 for bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    args = parse(arguments)
    try:
        status: int = getattr(commands, args.command)(args)
    except UnsureError as error:
        tell(asked(error.doubts, arguments))
    except InputError as error:
        tell(f"cutline: {error}")
    except MemoryError:
        tell("cutline: This does not fit in memory. Reduce the file with cutline summarize.")
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.ENOSPC):  # or Python would try again as it exits
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # the reader, such as `head`, has seen enough
            return 0
        tell(f"cutline: Cannot read or write: {error.strerror or error}.")
    except KeyboardInterrupt:
        return 130
    else:
        return status
    return 2
