"""The probes of each stage: small inputs to run a program on, and what they show."""
