"""The Flask layer: read the request, call `game`, render. It holds no rules."""
