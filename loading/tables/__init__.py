"""From bytes or a frame to a table of named columns. Nothing here knows what a class is."""
