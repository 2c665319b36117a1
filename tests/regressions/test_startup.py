"""A command loads only the shared libraries that it uses."""

import codecs
import lzma
import os
import re
import subprocess
import sys
import unittest

from support import BOOKCTL, BookTestCase, format_game


@unittest.skipUnless(sys.platform == "linux", "LD_DEBUG needs the GNU dynamic loader")
class StartupTest(BookTestCase):
    def list_optional_libraries(self, *arguments: str, stdin: str = "") -> set[str]:
        trace = subprocess.run(
            [BOOKCTL, *arguments],
            env=os.environ | {"LD_DEBUG": "files"},
            input=stdin,
            capture_output=True,
            text=True,
            check=True,
        ).stderr
        return set(re.findall(r"calling init: \S*/lib(archive|edit|icuuc)\.so", trace))

    def test_archive_unicode_and_line_editing_libraries_are_loaded_on_first_use(self) -> None:
        games = self.write_file("games.pgn", format_game(White="Müller"))
        self.assertIn("icuuc", self.list_optional_libraries("import", "my.book", games, "--player", "MÜLLER"))
        self.assertEqual(self.list_optional_libraries("show", "my.book"), set())
        self.assertEqual(self.list_optional_libraries("shell", "my.book", stdin="show\n"), {"edit"})

    def test_plain_pgn_needs_no_archive_library(self) -> None:
        games = format_game().encode()
        for content, is_loaded in (
            (games, False),
            (codecs.BOM_UTF8 + games, False),
            (lzma.compress(games), True),
        ):
            libraries = self.list_optional_libraries(
                "import", "my.book", self.write_file("games.pgn", content)
            )
            self.assertEqual("archive" in libraries, is_loaded)

    def test_libraries_are_not_searched_in_the_current_directory(self) -> None:
        self.write_file("libz.so.1", "not a library")
        self.assertIn("bookctl", self.run_bookctl("--version"))
