"""From a file or a frame to a table, to column roles, to predictions."""
