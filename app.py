"""What `flask run` and `python app.py` start."""

import sys

from dropwell.app import app, create_app
from dropwell.cli import main

__all__ = ["app", "create_app"]

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
