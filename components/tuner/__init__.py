"""The browser widget: its table of stops, its markup, and the script that follows a drag."""
