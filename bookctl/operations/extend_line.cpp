#include "operations/extend_line.hpp"

#include "formats/pgn/annotation_reader.hpp"

namespace bookctl {

book::Game extend_line(book::Game line, std::string_view text) {
    if (text.find_first_of("[{(") != std::string_view::npos)
        return formats::read_annotations(line, text).get_main_line();
    line.play_line(text);
    return line;
}

}  // namespace bookctl
