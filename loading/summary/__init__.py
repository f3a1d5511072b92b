"""The same roles, run as a query where the data lives."""
