"""What the commands in cli.py do, apart from parsing their arguments. It holds no rules."""
