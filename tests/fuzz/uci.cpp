#include <algorithm>

#include "engine/uci/protocol.hpp"
#include "invariant.hpp"
#include "targets.hpp"

namespace fuzz {

/// `input` is one line from a GUI or an engine.
void uci(std::string_view input) {
    namespace protocol = bookctl::uci;
    const std::string_view line = protocol::skip_to_command(input);
    check_invariant(input.ends_with(line), "a command is the rest of its line");

    if (const std::optional<protocol::Info> info = protocol::read_info(input)) {
        const protocol::Score score = info->score;
        check_invariant(std::abs(score.centipawns) <= protocol::Score::kMate, "a score is within its range");
        check_invariant(score.mate.has_value() == (std::abs(score.centipawns) > 31'000),
                        "only a mate exceeds the mate threshold");
        const book::Position start;
        const book::Move move = protocol::read_move(start, protocol::peek_token(info->pv));
        check_invariant(!move || start.is_legal(move), "an engine's move is legal or none");
    }

    const protocol::Go go = protocol::read_go(line);
    const std::string command = format_go_command(go);
    const protocol::Go reparsed = protocol::read_go(command);
    check_invariant(format_go_command(reparsed) == command && reparsed.time == go.time &&
                        reparsed.searchmoves == go.searchmoves,
                    "go round-trips");
    if (const auto longest = go.get_max_search_time(book::Color::white))
        check_invariant(std::chrono::nanoseconds(*longest * 4) / 4 == *longest,
                        "search times do not overflow");

    for (const book::Variant variant : {book::Variant::standard, book::Variant::chess960}) {
        const std::optional<book::Game> game = protocol::read_position(line, variant);
        if (!game) continue;
        const std::optional<book::Game> sent =
            protocol::read_position(protocol::format_position_command(*game), variant);
        check_invariant(sent && std::ranges::equal(sent->keys(), game->keys()), "a position round-trips");
    }

    const protocol::Option option = protocol::read_option(line, "value");
    std::string setting;
    if (!is_accepted([&] { setting = format_setoption_command(option); })) return;
    check_invariant(setting.find_first_of("\r\n") == std::string::npos, "a command is one line");
    const protocol::Option reparsed_option = protocol::read_option(setting, "value");
    check_invariant(reparsed_option.name == option.name && reparsed_option.value == option.value,
                    "an option round-trips");
}

}  // namespace fuzz
