"""The columns that mark a table as the output of `cutline summarize`."""

COUNT = "cutline_count"
CEILING = "cutline_range_top"
"""A row's cases have scores from its own up to this."""
