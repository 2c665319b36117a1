"""Output files never replace protected data, and the exit status tells whether the book has changed."""

import os
import shutil
import subprocess
from pathlib import Path

from support import BOOKCTL, BookTestCase, format_game, generate_games

EDITS = (
    "import a.book new.pgn",
    "import a.book new.pgn --replace --json",
    "add a.book --line b3",
    "set a.book e4=1",
    "remove a.book e4",
    "prune a.book --plies 2",
    "merge a.book b.book --force",
    "learn a.book --line e4 --side white --result 0-1",
    "config a.book mode=fun",
    "undo a.book",
    "redo a.book",
)


class CommandTestCase(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_bookctl("import", "a.book", self.write_file("games.pgn", generate_games(100)))

    def run_shell(self, arguments: str, **settings: object) -> subprocess.CompletedProcess[str]:
        """`arguments` may contain redirections."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 60}
        return subprocess.run(f"exec '{BOOKCTL}' {arguments}", shell=True, **(options | settings))


class OutputFileTest(CommandTestCase):
    def test_write_protected_target_is_kept_even_with_force(self) -> None:
        self.run_bookctl("merge", "out.book", "a.book")
        self.run_bookctl("uci", "--book", "a.book", "--engine", "./mock-engine", "--launcher", "out.sh")
        for name in ("out.bin", "out.pgn", "out.txt"):
            self.write_file(name, bytes(range(16)))
        os.symlink("out.bin", "link.bin")
        for path in Path().glob("out.*"):
            path.chmod(0o444)
        expected = {path: path.read_bytes() for path in Path().iterdir()}
        for arguments in (
            "export a.book out.bin",
            "export a.book link.bin --force",
            "export a.book out.pgn --force",
            "import a.book games.pgn --keep-duplicates --export out.bin --force",
            "merge out.bin a.book --force",
            "merge out.book a.book --force",
            "split out.txt games.pgn --parts 2 --force",
            "check a.book --engine ./mock-engine --pgn out.pgn --force",
            "check a.book --engine ./mock-engine --list out.txt --force",
            "autoplay a.book --engine ./mock-engine --pgn out.pgn --force",
            "uci --book a.book --engine ./mock-engine --launcher out.sh",
        ):
            with self.subTest(arguments):
                result = self.run_shell(arguments)
                self.assertIn("is write-protected", result.stderr)
                self.assertEqual(result.returncode, 3)
                self.assertTrue({path: path.read_bytes() for path in Path().iterdir()} == expected)

    def test_input_is_never_replaced(self) -> None:
        os.makedirs("input/nested")
        shutil.copy("games.pgn", "input/nested")
        os.symlink("input/nested/games.pgn", "link.pgn")
        for arguments in (
            "import b.book input --export input/nested/games.pgn --force",
            "import b.book input --export link.pgn --force",
            "import b.book - --export input/nested/games.pgn --force < link.pgn",
            "split input/nested/games.pgn input --parts 2 --force",
        ):
            with self.subTest(arguments):
                self.assertIn("is also an input", self.run_shell(arguments).stderr)
                self.assertTrue(Path("link.pgn").read_bytes() == Path("games.pgn").read_bytes())
                self.assertFalse(Path("b.book").exists())


class ExitStatusTest(CommandTestCase):
    def open_broken_pipe(self) -> int:
        read_end, write_end = os.pipe()
        os.close(read_end)
        self.addCleanup(os.close, write_end)
        return write_end

    def test_edit_succeeds_without_stdout_and_stderr(self) -> None:
        self.write_file("new.pgn", format_game() + format_game("1. e5"))
        self.run_bookctl("set", "b.book", "d4=7")
        for arguments in ("set a.book h3=1", "set a.book h3=2", "undo a.book"):
            self.run_bookctl(*arguments.split())
        original = Path("a.book").read_bytes()
        original_log = self.run_bookctl("log", "a.book")
        pipe = self.open_broken_pipe()
        for arguments in EDITS:
            for redirection, streams in (
                (">/dev/full 2>/dev/full", {}),
                ("<&- >&- 2>&-", {}),
                ("", {"stdout": pipe, "stderr": pipe}),
            ):
                with self.subTest(f"{arguments} {redirection}"):
                    self.write_file("a.book", original)
                    self.assertEqual(self.run_shell(f"{arguments} {redirection}", **streams).returncode, 0)
                    self.assertNotEqual(self.run_bookctl("log", "a.book"), original_log)
                    self.run_bookctl("verify", "a.book")

    def test_lost_output_fails_a_command_that_changes_nothing(self) -> None:
        original = Path("a.book").read_bytes()
        for arguments in (
            "show a.book",
            "tree a.book --plies 14 --all",
            "prune a.book --plies 2 --dry-run",
            "import a.book games.pgn",
        ):
            for redirection in (">/dev/full", ">&-"):
                with self.subTest(f"{arguments} {redirection}"):
                    result = self.run_shell(f"{arguments} {redirection}")
                    self.assertEqual(result.returncode, 3)
                    self.assertEqual(result.stderr.count("cannot write the output"), 1, result.stderr)
                    self.assertTrue(Path("a.book").read_bytes() == original)

    def test_exit_status_does_not_depend_on_stderr(self) -> None:
        for arguments, expected in (("", 2), ("show missing.book", 3), ("undo a.book", 1), ("set", 2)):
            for redirection in ("2>/dev/full", "2>&-"):
                self.assertEqual(self.run_shell(f"{arguments} {redirection}").returncode, expected)

    def test_export_runs_without_stdout(self) -> None:
        self.assertEqual(self.run_shell("import b.book games.pgn --export b.bin >/dev/full").returncode, 0)
        self.assertGreater(os.path.getsize("b.bin"), 0)

    def test_failed_export_after_an_import_has_status_4(self) -> None:
        os.mkdir("output")
        process = subprocess.Popen(
            [BOOKCTL, "import", "b.book", "-", "--export", "output/b.bin"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert process.stdin
        # This exceeds the pipe's capacity, so the write returns only after the target has been checked.
        process.stdin.write(generate_games(10) + "\n" * (1 << 21))
        process.stdin.flush()
        os.rmdir("output")
        self.assertIn("its directory does not exist", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 4)
        self.assertGreater(self.get_info("b.book")["moves"], 0)

    def test_shell_script_that_fails_after_an_edit_has_status_4(self) -> None:
        for script, expected in (("add missing.pgn\n", 3), ("e4=1\nadd missing.pgn\n", 4)):
            self.assertEqual(self.run_shell("shell a.book", input=script).returncode, expected)
