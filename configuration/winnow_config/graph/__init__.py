"""Steps, the tables that connect them, and the order in which they run."""
