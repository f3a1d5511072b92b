"""From a table and its roles to arrays. Nothing here guesses."""
