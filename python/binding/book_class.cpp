#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding/board_conversion.hpp"
#include "binding/keyword_arguments.hpp"
#include "binding/registration.hpp"
#include "book/book.hpp"
#include "selection/selection.hpp"

namespace binding {
namespace {

namespace nb = nanobind;

/// Keeps the position, so that the SAN is computed only on request.
struct PositionedMove : book::BookMove {
    std::string uci;
    book::Position position;
};

void register_book_move(nb::module_& module) {
    using Self = const PositionedMove&;
    nb::class_<PositionedMove>(module, "BookMove", "A legal book move with its rating and statistics.")
        .def_ro("uci", &PositionedMove::uci, "The move in UCI notation.")
        .def_prop_ro(
            "san", [](Self self) { return to_san(self.position, self.move); },
            "The move in standard algebraic notation.")
        .def_prop_ro(
            "chance", [](Self self) { return self.chance; }, "The probability of being picked.")
        .def_prop_ro(
            "rating", [](Self self) { return self.rating.points(); },
            "The rating including learning, from 0 to 7.5.")
        .def_prop_ro(
            "base", [](Self self) { return self.base.points(); }, "The rating before learning.")
        .def_prop_ro(
            "source", [](Self self) { return to_string(self.source); }, "The source of `base`.")
        .def_prop_ro(
            "barred",
            [](Self self) {
                return self.bar == book::Bar::none ? std::nullopt : std::optional(to_string(self.bar));
            },
            "Why the move is excluded, if it is.")
        .def_prop_ro(
            "games", [](Self self) { return self.counts.games(); }, "The number of imported games.")
        .def_prop_ro(
            "results",
            [](Self self) {
                return std::tuple(self.counts.wins(), self.counts.draws(), self.counts.losses());
            },
            "The wins, draws and losses of the moving side in the imported games.")
        .def_prop_ro(
            "learned",
            [](Self self) {
                return std::tuple(self.learned.wins(), self.learned.draws(), self.learned.losses());
            },
            "The wins, draws and losses of the moving side in the learned games.")
        .def_prop_ro(
            "layer", [](Self self) { return self.layer; },
            "The index of the layer that supplies the move; 0 is the top.")
        .def("__repr__", [](Self self) {
            return fmt::format("<BookMove {} rating={} chance={:.3f}>", to_san(self.position, self.move),
                               to_string(self.rating), self.chance);
        });
}

std::vector<book::Move> parse_allowed_moves(const book::Game& game, const std::vector<std::string>& texts) {
    std::vector<book::Move> moves;
    moves.reserve(texts.size());
    for (const std::string& text : texts) moves.push_back(parse_move(game.position(), text));
    return moves;
}

// Probes keep the GIL: they take microseconds, and reacquiring it from a busy thread takes milliseconds.
nb::list list_moves(const book::Book& self, const GameArgument& argument,
                    const std::vector<std::string>& allowed) {
    nb::list moves;
    for (const book::BookMove& move : self.moves(argument.game, parse_allowed_moves(argument.game, allowed)))
        moves.append(
            PositionedMove{move, to_uci(argument.game.position(), move.move), argument.game.position()});
    return moves;
}

std::optional<std::string> pick_move(book::Book& self, const GameArgument& argument,
                                     const std::vector<std::string>& allowed) {
    return self.pick(argument.game, parse_allowed_moves(argument.game, allowed))
        .transform([&](book::Move move) { return to_uci(argument.game.position(), move); });
}

/// Returns the ply, the SAN and the ratings before and after, for each change.
nb::list learn_game(book::Book& self, const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    const book::Game game = arguments.get_game("game");
    if (game.moves().empty())
        throw book::Error(book::ErrorCode::invalid_argument,
                          "game has no moves; pass the whole game, not its last position");
    const std::optional<book::Color> side = arguments.get_side("side");
    if (!side) throw nb::type_error("side cannot be None");
    const book::Result result = book::parse_result(arguments.get<std::string>("result"));
    book::GameDetails details{.provisional = arguments.get_flag("provisional")};
    arguments.read_integer("elo_gap", details.elo_gap, -100'000, 100'000);
    arguments.read_integer("first_ply", details.first_ply, 0, 100'000);
    std::vector<book::RatingChange> changes;
    {
        const nb::gil_scoped_release release;
        changes = self.learn(game, *side, result, details);
    }
    nb::list rows;
    for (const book::RatingChange& change : changes) {
        rows.append(nb::make_tuple(change.ply, to_san(game.prefix(change.ply).position(), change.move),
                                   change.before.points(), change.after.points()));
    }
    return rows;
}

/// Throws the error that `Book::set` would.
void validate_setting(std::string_view name, std::string_view value) {
    name == "seed" ? static_cast<void>(book::parse_seed(value)) : book::Settings().set(name, value);
}

book::Book open_book(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    const auto path = arguments.get<std::filesystem::path>("path");
    const book::OpenOptions options{
        .read_only = arguments.get_flag("read_only"),
        .preload = arguments.get_flag("preload"),
        .under = arguments.get<std::vector<std::filesystem::path>>("under"),
        .busy_timeout = std::chrono::milliseconds(arguments.get<int>("busy_timeout_ms")),
        .create = arguments.get_flag("create")};
    const nb::gil_scoped_release release;
    return book::Book(path, options);
}

}  // namespace

void register_book(nb::module_& module) {
    register_book_move(module);
    nb::class_<book::Book>(module, "Book")
        .def("set", &book::Book::set)
        .def("moves", &list_moves)
        .def("pick", &pick_move)
        .def("learn", &learn_game)
        .def("opening", [](const book::Book& self, const GameArgument& argument) {
            return self.opening(argument.game).transform([](const book::OpeningName& opening) {
                return std::pair(opening.eco, opening.name);
            });
        });
    module.def("validate_setting", &validate_setting);
    module.def("open_book", &open_book);
}

}  // namespace binding
