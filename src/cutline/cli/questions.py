"""A file's questions in the terminal, ending in the command that answers them."""

import shlex
from collections.abc import Sequence

from cutline.cli.arguments import flag_of
from cutline.loading.notes import Doubt
from cutline.loading.options import ABOUT

_MOST_ANSWERS = 4


def asked(doubts: Sequence[Doubt], arguments: Sequence[str]) -> str:
    lines = []
    for doubt in doubts:
        answers = [shlex.join(_words(doubt, answer)) for answer in doubt.answers[:_MOST_ANSWERS]]
        lines.append(f"cutline: {doubt.text} Pass {', or '.join(answers) or ' '.join(_words(doubt, None))}.")
    likely = all(doubt.answers for doubt in doubts)
    answered = [word for doubt in doubts for word in _words(doubt, doubt.likeliest)]
    lead = "With the likeliest answers:" if likely else "Fill in the words in capitals:"
    return "\n".join([*lines, lead, f"  {shlex.join(['cutline', *arguments, *answered])}"])


def _words(doubt: Doubt, answer: str | tuple[str, ...] | None) -> list[str]:
    if answer is None:
        answer = "CLASS" if ABOUT[doubt.option].takes == "class" else "COLUMN"
    flag, values = flag_of(doubt.option), (answer or ("",)) if isinstance(answer, tuple) else (answer,)
    return [word for one in values for word in ([f"{flag}={one}"] if one.startswith("-") else [flag, one])]
