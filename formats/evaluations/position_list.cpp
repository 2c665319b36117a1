#include "formats/evaluations/position_list.hpp"

#include "formats/evaluations/line_parser.hpp"

namespace formats {

void write_position_line(const book::Position& position, ByteSink& sink) {
    sink.write(position.fen() + '\n');
}

std::vector<book::Position> read_positions(const Input& input) {
    return parse_each_line(input, [](std::string_view line) { return book::Position::from_fen(line); });
}

}  // namespace formats
