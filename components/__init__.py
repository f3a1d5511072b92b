"""Everything that is shown: words, charts, the browser widget, exports and the dashboard."""
