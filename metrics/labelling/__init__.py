"""A safe threshold from scores with no labels. docs/methods.md has the method and its proof."""
