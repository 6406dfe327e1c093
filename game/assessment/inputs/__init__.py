"""Making the inputs that a program is tried on."""
