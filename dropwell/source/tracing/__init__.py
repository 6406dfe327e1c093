"""From a C source to the steps of its run. `tracer.trace` does all of it."""
