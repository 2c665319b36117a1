#include "formats/suite/writer.hpp"

#include "formats/pgn/writer.hpp"
#include "formats/suite/epd.hpp"

namespace formats {

void write_suite(book::LayeredBook& layered_book, std::span<const book::Game> lines, SuiteFormat format,
                 ByteSink& out) {
    PgnWriter writer;
    std::size_t round = 0;
    for (const book::Game& line : lines) {
        if (format == SuiteFormat::epd) {
            out.write(format_epd_position(line.position()) + '\n');
            continue;
        }
        TagList tags = {{"Event", "Opening suite"}, {"Round", std::to_string(++round)}};
        if (const std::optional<book::OpeningName> opening = layered_book.find_opening_name(line.keys()))
            tags.insert(tags.end(), {{"ECO", opening->eco}, {"Opening", opening->name}});
        writer.write_game(line, book::Result::unknown, tags);
        out.write(writer.take_text());
    }
}

}  // namespace formats
