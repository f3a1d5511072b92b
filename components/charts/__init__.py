"""Plotly figures, as plain dicts: building them needs no import of Plotly."""
