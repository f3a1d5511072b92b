"""The Python interface. `cutline` itself holds its public names."""
