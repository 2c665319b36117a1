#pragma once

// Parsing and escaping of PGN comments.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "book/rating.hpp"
#include "storage/annotation_records.hpp"

namespace formats {

struct CommentParts {
    /// Its text is UTF-8 on one line, without `[%…]` commands. A text that consists of symbols, such as `?!`,
    /// gives NAGs instead. The shapes are from `[%cal]` and `[%csl]`, and the chapters from `[%chapter]`.
    book::Annotation annotation;
    std::optional<book::Rating> rating;  ///< From `[%rating 6.5]`, `[%rating ban]` or `[%placeholder 2]`.
    bool is_placeholder = false;
    bool skip = false;             ///< From `[%skip]`: the move is traversed but not stored.
    bool is_continuation = false;  ///< From `[%join]`: it continues the previous comment, without a space.
};

/// Parses `raw`, the text between the braces. Throws `book::Error` if a rating is out of range.
CommentParts parse_comment(std::string_view raw);

/// Replaces by character references everything in `text` that could end a comment or be parsed as a command
/// or a tag. A text that would be parsed as NAGs gets the prefix `[%text]`. `parse_comment` reverses it.
std::string escape_comment(std::string_view text);

/// Returns the contents of the adjacent comments that hold `commands` and then `text`. There are several only
/// if one would approach the size limit of the reader.
std::vector<std::string> format_comments(std::string_view commands, std::string_view text);

/// Returns the `[%csl]` and `[%cal]` commands for `shapes`.
std::string format_shape_commands(std::span<const book::BoardShape> shapes);
/// Returns the `[%chapter]` command for `title`, which may be empty.
std::string format_chapter_command(std::string_view title);
/// Returns `shape` as in `[%cal]` or `[%csl]`: `Gd2d4` or `Rf7`.
std::string format_shape(const book::BoardShape& shape);

}  // namespace formats
