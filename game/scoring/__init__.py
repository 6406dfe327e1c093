"""The stages of a program, and the test cases for them."""
