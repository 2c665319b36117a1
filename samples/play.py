#!/usr/bin/env python3
"""Plays a line from a book, and learns that White lost with it. libbook.so must be on the library path."""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_uint, c_void_p
from typing import NoReturn

BOOK_WHITE = 0

lib = ctypes.CDLL("libbook.so")
lib.book_open.argtypes = [c_char_p, c_uint]
lib.book_open.restype = c_void_p
lib.book_pick.argtypes = [c_void_p, c_char_p, c_char_p, c_char_p]
lib.book_learn.argtypes = [c_void_p, c_char_p, c_char_p, c_int, c_char_p]
lib.book_close.argtypes = [c_void_p]
lib.book_close.restype = None
lib.book_last_error.restype = c_char_p


def exit_with_error() -> NoReturn:
    sys.exit(lib.book_last_error().decode(errors="replace"))


def check_status(status: int) -> int:
    return status if status >= 0 else exit_with_error()


def main(path: str = "my.book") -> None:
    book = lib.book_open(path.encode(), 0) or exit_with_error()
    try:
        line = b""
        move = ctypes.create_string_buffer(6)
        while check_status(lib.book_pick(book, None, line, move)):
            line += b" " + move.value
        print(line.decode().strip())
        print(check_status(lib.book_learn(book, None, line, BOOK_WHITE, b"0-1")), "ratings changed")
    finally:
        lib.book_close(book)


if __name__ == "__main__":
    main(*sys.argv[1:2])
