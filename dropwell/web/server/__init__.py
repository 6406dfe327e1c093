"""The server that `dropwell serve` starts."""
