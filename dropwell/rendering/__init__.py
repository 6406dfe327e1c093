"""What the pages and the offline reports share: the templates, their filters and the styles."""

from pathlib import Path

# A wheel has templates/ and static/ inside the package, and a clone has them beside it.
ROOT = next(folder for folder in Path(__file__).parents if (folder / "templates").is_dir())
