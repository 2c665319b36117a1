"""Learning credits the book's own moves, once a game, with the game's true result."""

import json

from support import BookTestCase, format_game

# White mates in two from here: c4f7 e8e7 c3d5.
BEFORE_MATE_UCI = "e2e4 e7e5 g1f3 d7d6 f1c4 c8g4 b1c3 g7g6 f3e5 g4d1"
BEFORE_MATE_SAN = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1"


class LearningTestCase(BookTestCase):
    def setUp(self):
        super().setUp()
        self.run_bookctl("set", "my.book", "e4=7", "d4=1", "g4=0.4")

    def learn_games(self, pgn):
        self.try_bookctl("learn", "my.book", self.write_file("played.pgn", pgn), "--player", "Alder")

    def start_game_with_mate_score(self):
        proxy = self.start_proxy("my.book", MOCK_SCORE="mate 2", MOCK_MOVE="c4f7")
        proxy.search()
        proxy.search(BEFORE_MATE_UCI)
        return proxy

    def assert_e4_results(self, wins, draws, losses):
        self.assertEqual(self.get_learned_results("my.book", "", "e4"), (wins, draws, losses))


class CreditTest(LearningTestCase):
    def test_move_forced_by_a_suite_is_not_credited(self):
        self.learn_games(
            "".join(format_game("1. g4 {book} d5 {book} 2. Bg2 {-1.00/9 0.1s}", Round=n) for n in range(4))
        )
        self.assertEqual(self.get_moves("my.book")["g4"]["rating"], 0.4)

    def test_forced_bad_line_does_not_lower_its_first_move(self):
        self.run_bookctl("set", "my.book", "--at", "e4 e5", "Nf3=7")
        self.learn_games(
            format_game("1. e4 {book} e5 {book} 2. Ke2 {book} Nf6 {book} 3. d3 {-1.50/9 0.1s}", "0-1")
        )
        self.assertEqual(self.get_moves("my.book")["e4"]["rating"], 7)

    def test_engine_move_that_the_book_would_not_play_is_not_credited(self):
        self.run_bookctl("set", "my.book", "--at", "e4 e5", "Qh5=2")
        self.learn_games(format_game("1. e4 e5 2. Qh5 Nc6"))
        self.assertEqual(self.get_moves("my.book", "e4 e5")["Qh5"]["rating"], 2)
        self.assert_e4_results(1, 0, 0)

    def test_forgotten_game_is_not_learned_again(self):
        self.learn_games(format_game(result="0-1"))
        self.run_bookctl("forget", "my.book", "--last", 1)
        self.learn_games(format_game(result="0-1"))
        self.assert_e4_results(0, 0, 0)

    def test_ban_in_the_top_book_leaves_the_other_moves_playable(self):
        self.run_bookctl("set", "base.book", "e4=7", "d4=7")
        self.run_bookctl("set", "top.book", "e4=ban")
        self.assertEqual(self.run_bookctl("pick", "top.book", "--under", "base.book").split(), ["d2d4"])

    def test_marked_moves_that_the_book_could_choose_are_credited(self):
        self.run_bookctl("set", "my.book", "--at", "e4 e5", "Nf3=5")
        self.learn_games(format_game("1. e4 {book} e5 {book} 2. Nf3 { Book, mb=+0 } Nc6 3. Ba6 {-3.00/9}"))
        self.assert_e4_results(1, 0, 0)

    def test_moves_after_a_forced_opening_are_credited(self):
        self.run_bookctl("set", "my.book", "--at", "g4 d5", "h3=5")
        self.learn_games(format_game("1. g4 {book} d5 {book} 2. h3 {0.00/1} e5"))
        self.assertEqual(self.get_moves("my.book")["g4"]["rating"], 0.4)
        self.assertEqual(self.get_moves("my.book", "g4 d5")["h3"]["rating"], 6)

    def test_options_decide_which_moves_are_credited(self):
        self.run_bookctl("set", "my.book", "--at", "d4 d5", "c4=5")
        expected_moves = {
            (): (["2.c4"], 1),
            ("--mode", "wide"): (["1.d4", "2.c4"], 0),
            ("--min-rating", 6): ([], 2),
            ("--mode", "wide", "--depth", 2): (["1.d4"], 1),
            ("--all-moves", "--depth", 2): (["1.d4", "2.c4"], 0),
        }
        pgn = self.write_file("played.pgn", format_game("1. d4 d5 2. c4"))
        for options, expected in expected_moves.items():
            with self.subTest(options):
                report = json.loads(
                    self.run_bookctl(
                        "learn", "my.book", pgn, "--player", "Alder", "--dry-run", "--json", *options
                    )
                )
                self.assertEqual(
                    ([change["move"] for change in report["changes"]], report["uncredited_moves"]), expected
                )

    def test_step_counts_from_the_last_credited_move(self):
        line = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O".split()
        for ply in (2, 4, 6, 8):
            self.run_bookctl("set", "my.book", "--at", " ".join(line[:ply]), f"{line[ply]}=1")
        self.learn_games(format_game(" ".join(line), "0-1"))
        self.assertEqual(self.get_moves("my.book")["e4"]["rating"], 6)

    def test_proxy_does_not_credit_an_opening_that_the_gui_forced(self):
        proxy = self.start_proxy("my.book")
        proxy.search("e2e4 e7e5 e1e2 g8f6")
        proxy.search("e2e4 e7e5 e1e2 g8f6 a2a3 f6e4", limit="nodes 1")
        proxy.send_and_wait("result 0-1\nisready", "readyok")
        self.assertEqual(self.get_info("my.book")["learned_games"], 1)
        self.assert_e4_results(0, 0, 0)

    def test_pgn_keeps_the_credits_of_a_live_game_in_another_mode(self):
        self.run_bookctl(
            "learn", "my.book", "--line", "d4", "--side", "white", "--result", "1-0", "--mode", "wide"
        )
        self.learn_games(format_game("1. d4 {book} d5"))
        self.assertEqual(self.get_learned_results("my.book", "", "d4"), (1, 0, 0))

    def test_again_adds_the_credits_of_corrected_options(self):
        self.run_bookctl("set", "lower.book", "--at", "d4 d5", "c4=5")
        pgn = self.write_file("played.pgn", format_game("1. d4 d5 2. c4"))
        command = "learn", "my.book", pgn, "--player", "Alder"
        options = "--mode", "wide", "--under", "lower.book"
        self.run_bookctl(*command)
        self.assertIn("--again", self.run_bookctl(*command, *options))
        self.assertEqual(self.get_learned_results("my.book", "", "d4"), (0, 0, 0))
        for retry_options in options, options, ():
            report = json.loads(self.run_bookctl(*command, *retry_options, "--again", "--json"))
            self.assertEqual((report["games"], report["duplicates"]), (0, 1))
            self.assertEqual(self.get_learned_results("my.book", "", "d4"), (1, 0, 0))
            self.assertEqual(self.get_moves("my.book", "d4 d5", *options)["c4"]["rating"], 6)

    def test_pgn_without_the_lower_layer_keeps_the_credits_of_a_live_game(self):
        self.run_bookctl("set", "lower.book", "--at", "e4 e5", "Nf3=5")
        line = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6"
        line += " 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7"
        under = "--under", "lower.book"
        self.run_bookctl("learn", "my.book", "--line", line, "--side", "white", "--result", "1-0", *under)
        self.learn_games(format_game(line, "0-1"))
        self.assertEqual(self.get_moves("my.book", "e4 e5", *under)["Nf3"]["rating"], 4)

    def test_forgotten_game_is_learned_with_again(self):
        self.learn_games(format_game(result="0-1"))
        self.run_bookctl("forget", "my.book", "--at", "e4")
        for _ in range(2):
            self.run_bookctl("learn", "my.book", "played.pgn", "--player", "Alder", "--again")
            self.assert_e4_results(0, 0, 1)

    def test_forgotten_live_game_is_not_learned_from_its_pgn(self):
        self.start_game_with_mate_score().quit()
        self.run_bookctl("forget", "my.book", "--last", 1)
        self.learn_games(format_game(BEFORE_MATE_SAN + " 6. Bxf7+", "1/2-1/2"))
        self.assert_e4_results(0, 0, 0)

    def test_bans_and_zeros_of_every_upper_layer_apply(self):
        self.run_bookctl("set", "base.book", "e4=7", "d4=7", "c4=7")
        self.run_bookctl("set", "middle.book", "d4=0")
        self.run_bookctl("set", "top.book", "e4=ban")
        self.run_bookctl("merge", "flat.book", "top.book", "middle.book", "base.book", "--over")
        layers = ("--under", "middle.book", "--under", "base.book")
        for moves in (self.get_moves("top.book", "", *layers), self.get_moves("flat.book")):
            self.assertEqual(
                {san: move["chance"] for san, move in moves.items()}, {"c4": 1, "d4": 0, "e4": 0}
            )
        self.run_bookctl("set", "top.book", "b3=0.5")
        self.assertEqual(set(self.get_moves("top.book", "", *layers)), {"b3", "e4"})


class CountOnceTest(LearningTestCase):
    def test_engine_restarted_for_each_move(self):
        self.start_game_with_mate_score().quit()
        proxy = self.start_proxy("my.book", MOCK_SCORE="mate 1", MOCK_MOVE="c3d5")
        proxy.search(BEFORE_MATE_UCI + " c4f7 e8e7")
        proxy.quit()
        self.learn_games(format_game(BEFORE_MATE_SAN + " 6. Bxf7+ Ke7 7. Nd5#"))
        self.assert_e4_results(1, 0, 0)

    def test_draw_adjudicated_after_a_mate_score(self):
        self.start_game_with_mate_score().quit()
        self.learn_games(format_game(BEFORE_MATE_SAN + " 6. Bxf7+", "1/2-1/2", Termination="adjudication"))
        self.assert_e4_results(0, 1, 0)

    def test_pgn_learned_before_the_engine_quits(self):
        proxy = self.start_game_with_mate_score()
        self.learn_games(format_game(BEFORE_MATE_SAN + " 6. Bxf7+"))
        proxy.quit()
        self.assert_e4_results(1, 0, 0)

    def test_pgn_supplies_the_elo_gap_of_a_live_game(self):
        pgn = self.write_file("elo.pgn", format_game("1. e4 e5", WhiteElo=2900, BlackElo=1200))
        for book in ("live.book", "file.book"):
            self.run_bookctl("set", book, "e4=7", "d4=7")
        self.run_bookctl("learn", "live.book", "--line", "e4 e5", "--side", "white", "--result", "1-0")
        for book in ("live.book", "file.book"):
            self.run_bookctl("learn", book, pgn, "--player", "Alder")
        live, from_file = (
            self.get_moves(book, "", "--policy", "bayes")["e4"]["chance"]
            for book in ("live.book", "file.book")
        )
        self.assertEqual(live, from_file)

    def test_time_forfeit_after_a_mate_score_in_either_order(self):
        for round_number, pgn_first in enumerate((False, True)):
            proxy = self.start_game_with_mate_score()
            pgn = format_game(BEFORE_MATE_SAN, "0-1", Termination="time forfeit", Round=round_number)
            if pgn_first:
                self.learn_games(pgn)
            proxy.quit()
            self.learn_games(pgn)
            self.assert_e4_results(0, 0, 0)

    def test_rematches_with_the_same_moves_each_count(self):
        self.learn_games(format_game(BEFORE_MATE_SAN + " 6. Bxf7+"))
        for _ in range(2):
            self.start_game_with_mate_score().quit()
        self.assert_e4_results(3, 0, 0)

    def test_undo_restores_the_live_report(self):
        self.start_game_with_mate_score().quit()
        self.learn_games(format_game(BEFORE_MATE_SAN, "0-1"))
        self.assert_e4_results(0, 0, 1)
        self.run_bookctl("undo", "my.book")
        self.assert_e4_results(1, 0, 0)


class IncompleteGameTest(LearningTestCase):
    def test_illegal_move_after_the_opening_does_not_prevent_learning(self):
        shuffle = " ".join(
            ["Ng1 Nb8 Nf3 Nc6"] * 10
        )  # An electronic board adds a king move to signal the result.
        self.learn_games(format_game(f"e4 e5 Nf3 Nc6 {shuffle} Ke4"))
        self.assert_e4_results(1, 0, 0)

    def test_finished_game_without_a_result_marker(self):
        self.learn_games(format_game().replace("a6 1-0", "a6"))
        self.assert_e4_results(1, 0, 0)

    def test_game_that_is_written_line_by_line_counts_once(self):
        pgn = format_game("1. e4 e5\n2. Nf3 Nc6\n3. Bb5 a6")
        for end in ("2. Nf3", "2. Nf3", "3. Bb5"):
            self.learn_games(pgn[: pgn.index(end)])
            self.assert_e4_results(1, 0, 0)
        self.learn_games(pgn)
        self.assert_e4_results(1, 0, 0)

    def test_unrecognized_termination_is_reported(self):
        pgn = self.write_file("played.pgn", format_game(Termination="meteor strike"))
        self.assertIn("meteor strike", self.try_bookctl("learn", "my.book", pgn, "--player", "Alder").stderr)
