"""Predictions to counts to figures of merit. Nothing here reads, writes or draws."""
