"""Reading for the labelling loop: a file with no truth, and the answers that come back."""
