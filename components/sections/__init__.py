"""Each view of an answer as one `Section`, which the dashboard and every export render alike."""
