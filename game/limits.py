"""Every size limit on what a user can send."""

UPLOAD_BYTES = 1024 * 1024
REQUEST_BYTES = 8 * UPLOAD_BYTES  # A form can spell one line end as %0D%0A.
BROWSER_MOVES = 5_000
LINE_CHARACTERS = 4_096
LINE_TOO_LONG = f"this line is longer than the limit of {LINE_CHARACTERS:,} characters."
EXTRA_OUTPUT_LINES = 100_000
NAME_CHARACTERS = 80
PROBLEMS_LISTED = 50
FAULTS_LISTED = 200  # A page lists so many of each kind.

GAME_FILE_BYTES = 32 * 1024
WELL_WIDTH = 40
WELL_HEIGHT = 100
PIECES = 26
PIECE_SIDE = 8
ROTATIONS = 8
