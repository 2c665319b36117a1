#pragma once

#include <stdexcept>
#include <string>

#include "book/export.h"

namespace book {

/// The category of an `Error`. `book_error_code` in book.h mirrors it, so new codes are appended.
enum class ErrorCode {
    invalid_argument,  ///< An argument is malformed or out of range: an invalid FEN, a rating of 9.
    bad_input,         ///< The contents of an input file, such as a PGN file, cannot be used.
    not_found,         ///< A file or directory does not exist.
    not_a_book,        ///< The file exists but is not a book.
    newer_format,      ///< The book's format version is newer than this library supports.
    damaged,           ///< The book is corrupt or truncated.
    read_only,         ///< The book cannot be written, because of its open options or its permissions.
    busy,              ///< The busy timeout expired, or a concurrent writer made a conflicting change.
    io,                ///< A system call failed, for example because the disk is full.
    already_exists,    ///< The operation would overwrite an existing file.
    interrupted,       ///< A signal or a stop request canceled the operation.
    engine_failure,    ///< A chess engine did not start, crashed, timed out or violated the protocol.
};

/// The exception type for all expected failures. `what()` is a message that can be shown to a user.
class BOOK_API Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace book
