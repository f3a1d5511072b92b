"""Which column is which: a profile and the options in, frozen `Roles` out. Nothing here reads a file."""
