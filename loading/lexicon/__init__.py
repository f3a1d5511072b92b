"""What a cell or a column name says, whatever table it is in."""
