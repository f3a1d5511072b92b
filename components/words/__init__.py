"""Each format, sentence and table, once, for the dashboard, the terminal and the exports."""
