"""A safe threshold from scores with no labels. docs/labelling-proof.md has the method and its proof."""
