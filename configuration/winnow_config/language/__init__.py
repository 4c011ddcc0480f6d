"""Lines and their candidates."""
