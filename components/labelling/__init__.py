"""The labelling loop as every interface meets it: its progress file, its batches and its result."""
