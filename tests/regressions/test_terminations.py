"""`learn` and `import --termination` classify games by the messages that chess programs write."""

from support import RUY_LOPEZ, BookTestCase, format_game


class TerminationTest(BookTestCase):
    def learn_games(self, pgn: str) -> tuple[int, int, int]:
        self.run_bookctl("set", "my.book", "e4=7")
        self.try_bookctl("learn", "my.book", self.write_file("played.pgn", pgn), "--player", "Alder")
        return self.get_learned_results("my.book", "", "e4")

    def test_prose_in_the_last_comment_is_not_a_termination(self) -> None:
        pgn = format_game(RUY_LOPEZ + " {Y el negro abandona.}", Round=1)
        pgn += format_game(RUY_LOPEZ + " {Black may want to abandon this line.}", Round=2)
        self.assertEqual(self.learn_games(pgn), (2, 0, 0))

    def test_translated_resignation_is_learned_and_a_time_forfeit_is_not(self) -> None:
        pgn = format_game(result="0-1", Termination="Birch a gagné au temps", Round=1)
        pgn += format_game(Termination="Alder a gagné par abandon", Round=2)
        self.assertEqual(self.learn_games(pgn), (1, 0, 0))

    def test_xboard_checkmate_is_a_normal_termination(self) -> None:
        pgn = format_game("1. f3 e5 2. g4 Qh4# {Xboard adjudication: Checkmate}", "0-1")
        self.assertEqual(self.count_imported_games(pgn, "--termination", "normal"), 1)
