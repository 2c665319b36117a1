"""The examples of the manual, the docstrings and the types."""

import doctest
import inspect
import os
import re
from pathlib import Path

import libbook
from pip_commands import SOURCE_DIRECTORY
from support import BookTestCase


class DocumentationTest(BookTestCase):
    def test_examples_of_the_manual_print_the_documented_output(self) -> None:
        os.symlink(SOURCE_DIRECTORY / "samples", "samples")
        page = (SOURCE_DIRECTORY / "docs/python.md").read_text()
        text = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", page))
        examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, None)
        failed_count, attempted_count = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
        self.assertEqual(failed_count, 0)
        self.assertGreater(attempted_count, 10)

    def test_public_names_have_docstrings(self) -> None:
        objects = {name: getattr(libbook, name) for name in libbook.__all__}
        for cls in libbook.Book, libbook.BookMove:
            objects |= {name: member for name, member in vars(cls).items() if not name.startswith("_")}
        self.assertEqual([name for name, value in objects.items() if not inspect.getdoc(value)], [])

    def test_stub_declares_the_members_of_the_extension_module(self) -> None:
        stub = Path(libbook.__file__).with_name("_core.pyi").read_text()
        scopes = libbook._core, libbook._core.Book, libbook._core.Model, libbook.BookMove
        members = [name for scope in scopes for name in vars(scope)]
        self.assertCountEqual(
            re.findall(r"(?m)^(?: *def |class |(?=\w+: ))(\w+)", stub),
            [name for name in members if not name.startswith("_")],
        )
