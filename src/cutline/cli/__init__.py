"""The command line. Results go to standard output, and notices to standard error."""

import os
import sys
from collections.abc import Sequence

from cutline.cli import commands
from cutline.cli.arguments import parse
from cutline.cli.output import tell
from cutline.loading.choices import UnsureError
from cutline.metrics.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """0 when done, 1 when a target is not met or a decision is broken, 2 for bad input."""
    args = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        status: int = getattr(commands, args.command)(args)
    except UnsureError as error:
        doubt = error.doubt
        tell(f"cutline: {doubt.text} Pass --{doubt.option.replace('_', '-')} {doubt.example}.")
    except InputError as error:
        tell(f"cutline: {error}")
    except MemoryError:
        tell("cutline: This does not fit in memory. Reduce the file with cutline summarize.")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    else:
        return status
    return 2
