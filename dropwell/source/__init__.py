"""Reading C: a copy that records its run, and the search for a line that fixes a fault."""
