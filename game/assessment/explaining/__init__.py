"""From what a program was seen to do, to a sentence and its cause."""
