"""Running a command within limits, confined where the system allows it."""
