"""The kinds of thing that are seen to go wrong, each with its hint. All advice is here."""

from enum import Enum, unique

from game.assessment.stage import Stage
from game.engine.rules import Game


@unique
class Pattern(Enum):
    """A kind of fault. Each has a hint, and a stage unless it can come at any."""

    def __init__(self, stage: Stage | None, hint: str, on_turns: str = "") -> None:
        self.stage, self._hint, self._on_turns = stage, hint, on_turns

    def hint_for(self, game: Game) -> str:
        """Return the hint. Its last part is only for moves such as `G r1 c3`, which count turns."""
        return f"{self._hint} {self._on_turns}".strip() if game.turns_its_pieces else self._hint

    DOES_NOT_BUILD = (
        Stage.BUILDING,
        "Fix the first message and build again: later ones often follow from it.",
    )

    FORMAT = (
        Stage.PRINTING,
        "Look at the `printf`, `puts` or `putchar` calls for this part. Spaces and newlines count.",
    )
    NO_WELL = (
        Stage.PRINTING,
        "Look at the code that prints the well, and at whether your program gets as far as "
        "calling it.",
    )
    PICTURE = (
        Stage.PRINTING,
        "Look at the loops that print the well: their order, their limits, and which index is "
        "the row.",
    )
    DIRTY_WELL = (
        Stage.PRINTING,
        "Look at the loop that empties the well at the start, and at the test that picks a "
        "square's character.",
    )
    PRINTED_WRONGLY = (Stage.PRINTING, "Look at the test that picks a square's character.")
    ZERO_BYTES = (
        Stage.PRINTING,
        "Look at how the well is emptied. A list in braces sets only the squares that it lists, "
        "and the rest hold 0. A loop can set them all.",
    )
    PAUSES = (Stage.PRINTING, "Take the pause out. Nobody watches while your program is tried.")
    PRINTS_TOO_SOON = (Stage.PRINTING, "Look at the order of the steps in your main loop.")

    WRONG_FILE = (
        Stage.READING,
        "Look at the name that you give to `fopen`. Then read with `fscanf` or `fgets` from the "
        "file that it returns: `scanf` reads the keyboard.",
    )
    OWN_PATH = (Stage.READING, "Your program is tried in another folder, on another computer.")
    NOTHING_PLAYED = (
        Stage.READING,
        "Print each move just after you read it. If that is right, follow one piece until it is"
        " in the well.",
    )
    LOOKUP = (Stage.READING, "Work each well out from the moves, so that any file can be played.")
    LINES = (
        Stage.READING,
        "Look at the loop that reads the file. Each round should read one move, and test what "
        "`fscanf` or `fgets` returns: `feof` is true only after a read has failed.",
    )
    SPELLING = (
        Stage.READING,
        "Print what you read from this line. Look at your format string.",
        "Look at where you compare letters, too: `toupper` makes their case the same.",
    )
    SAME_PIECE = (
        Stage.READING,
        "Print the letter that you read. Then look at the tests that pick a piece by it, and at "
        "what happens when none matches.",
    )
    LARGE_COUNT = (
        Stage.READING,
        "Print the number of turns that you read from this line, and the number that you then "
        "make. It can have many digits: `%d` reads them all, and `%c` only one.",
    )
    SHORT_BUFFER = (
        Stage.READING,
        "A string needs room for each of its characters, and for the `'\\0'` at its end.",
    )
    LONG_FILE = (Stage.READING, "Look for an array or a counter that limits the number of moves.")
    WAITS = (
        Stage.READING,
        'Take out the call that waits, such as `getchar()`, `scanf` or `system("pause")`.',
    )

    SHAPE = (
        Stage.SHAPE,
        "Compare what you store for this piece with its picture, square by square, and check "
        "its size.",
    )
    EVERY_SHAPE = (
        Stage.SHAPE,
        "This is unlikely to be a typo. Look at the loops that copy a piece into the well, and at "
        "whether row 0 is the same end in both arrays.",
    )
    MIXED_UP = (
        Stage.SHAPE,
        "Look at how a letter picks its piece: the tests, or the order of letters and shapes.",
    )
    SQUARES_LINGER = (
        Stage.SHAPE,
        "Look at whether the array that holds the piece is emptied before the next one goes in.",
    )
    PIECE_MISSING = (
        Stage.SHAPE,
        "Look at where this piece is picked, and at what happens when nothing matches.",
    )

    TURN = (
        Stage.ROTATION,
        "Look at how a move's rotation picks or turns the piece, and compare each rotation with "
        "its picture in the rules.",
        "A clockwise turn makes the top row the right-hand column.",
    )
    BROKEN_BY_TURN = (
        Stage.ROTATION,
        "Look at the indexes and sizes in your turning code. A turn swaps a piece's width and "
        "height.",
    )
    TURN_LINGERS = (
        Stage.ROTATION,
        "Look for something that one move changes and the next one uses, such as the stored piece.",
    )

    SHIFTED = (
        Stage.POSITION,
        "Look at how the move's column becomes an index. Columns count from 0, and the piece's "
        "leftmost filled square, after turning, goes in that column.",
    )
    AT_SOME_COLUMNS = (
        Stage.POSITION,
        "Look at the limits in your test for the walls, and in the loops over the columns.",
    )

    FLOOR = (
        Stage.FALLING,
        "Look at your test for the floor, and at the row in which you leave the piece when it "
        "can fall no further.",
    )
    OVERLAPS = (
        Stage.FALLING,
        "Look at your collision test. Every filled square of the piece counts, and one blocked "
        "square is enough: a later square must not undo that.",
    )
    TUNNELS = (
        Stage.FALLING,
        "Look at your search for the landing row. It should start above the well, go down one row "
        "at a time, and stop before the first collision.",
    )
    STOPS_EARLY = (
        Stage.FALLING,
        "Look at which squares your collision test compares. A piece's empty squares cannot hit"
        " anything.",
    )
    ERASES = (
        Stage.FALLING,
        "Look at what you write into the well besides the piece's filled squares.",
    )
    NEAR_THE_TOP = (
        Stage.FALLING,
        "Look at the row in which a piece starts, and at how you test squares above the well.",
    )
    TEST_WRITES = (Stage.FALLING, "Look at your collision test: `=` assigns, and `==` compares.")
    LANDS_WRONG = (
        Stage.FALLING,
        "Print the row that your program tests at each step of this fall.",
    )

    CLEARS_TOO_MUCH = (
        Stage.CLEARING,
        "Look at your test for a full row: which columns it reads, and what it compares with.",
    )
    CLEARS_TOO_SOON = (
        Stage.CLEARING,
        "Look at when you test for full rows: first put in every square of the piece.",
    )
    CLEARS_UNASKED = (Stage.CLEARING, "Take out the code that looks for full rows.")
    ROW_STAYS = (
        Stage.CLEARING,
        "Look at which rows you test after each drop, and at your test for a full one. When a row "
        "has gone, the one that moves into its place needs testing too.",
    )
    AFTER_A_CLEAR = (
        Stage.CLEARING,
        "Rows must clear before the next piece falls. Look at when you clear them, and at anything "
        "else that you keep about the well, such as its heights.",
    )
    ROWS_MOVE_WRONG = (
        Stage.CLEARING,
        "Look at the loop that moves rows down. It should start at the cleared row, copy each row "
        "above it whole, and leave the top row empty.",
    )

    CRASH = (None, "Look for an index that leaves its array, or a pointer that is null.")
    ODD_CHARACTERS = (
        None,
        "Look for a square that is copied from outside its array, or from one that was never set.",
    )
    UNENDED_STRING = (None, "Put a `'\\0'` after a string's last character, and leave room for it.")
    DIVISION = (None, "Look at what stands to the right of `/` or `%`. It must never be 0.")
    FILE_NOT_OPEN = (
        None,
        "`fopen` gives `NULL` if there is no such file. Look at the name that you give it.",
    )
    CONVERSION = (
        None,
        "Compare each `%` with its argument: `%s` needs a string and `%c` one character, and "
        "`scanf` needs `&` before a number's name.",
    )
    RECURSION = (None, "Look for a function that calls itself without end, or a huge local array.")
    ENDLESS_MEMORY = (
        None,
        "Look for a huge array, or a loop that asks for memory in every round and never frees it.",
    )
    LIMIT = (None, "The exercise needs no other process, and writes no file. Take those calls out.")
    HANG = (None, "Look for a loop whose condition never changes on this input.")
    TOO_SLOW = (None, "Look for a pause, or a loop with far more rounds than it needs.")
    MEMORY = (
        None,
        "Check an index before you use it, not after. It may work today and fail on another "
        "machine.",
    )
    UNINITIALISED = (
        None,
        "A local variable or array starts with whatever was in memory. Give each one a value "
        "first.",
    )
    KNOWN = (None, "Try the smallest file that shows this mistake, to be sure that it is yours.")
    UNEXPLAINED = (
        None,
        "Step through this input beside the right wells, and print your own after each move.",
    )
