"""What is known of each row of a pool, as one small integer."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

Outcomes = NDArray[np.int8]
UNASKED: Final = 0
HIT: Final = 1
"""A positive case in flag mode, and a right prediction in automate mode."""
MISS: Final = 2
SKIPPED: Final = 3
