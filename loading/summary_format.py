"""The columns that mark a table as the output of `cutline summarize`."""

COUNT = "cutline_count"
WEIGHT = "cutline_weight"
"""The mean weight of a row's cases, where they have weights."""
CEILING = "cutline_range_top"
"""A row's cases have scores from its own up to this."""
