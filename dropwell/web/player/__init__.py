"""What the pages that step through a run share."""
