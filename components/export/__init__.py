"""Files to share: a page, a workbook, CSV, JSON and plain text."""
