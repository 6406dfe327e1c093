from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import descendants, parse
from game.builtin import built_in_game


def test_a_change_can_use_only_the_variables_that_are_declared_by_then():
    # gcc names an undeclared variable only once, so a few such changes would cost a whole batch.
    code = b"int fall(int column) { int row = 1, x = 2, y; return 3; }"
    words = Vocabulary(built_in_game("t-blocks"), parse(code))
    assert [words.numbers_at(each) for each in descendants(words.root, "number_literal")] == [
        ["column"],
        ["row", "column"],
        ["row", "x", "y", "column"],
    ]
