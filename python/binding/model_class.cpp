#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "binding/board_conversion.hpp"
#include "binding/keyword_arguments.hpp"
#include "binding/registration.hpp"
#include "book/chess/notation.hpp"
#include "operations/suggest_moves.hpp"

namespace binding {
namespace {

namespace nb = nanobind;
using bookctl::prediction::Model;

Model load_model(const std::filesystem::path& path) {
    const nb::gil_scoped_release release;
    return Model::load(path);
}

/// Returns the UCI notation, the SAN and the probability of each move.
nb::list predict_moves(const Model& self, const nb::dict& dictionary) {
    constexpr int kMaxElo = bookctl::prediction::EloRange::kMaxElo;
    const KeywordArguments arguments(dictionary);
    bookctl::SuggestOptions options{.line = arguments.get_game("position")};
    arguments.read_integer("elo", options.elos.own, 1, kMaxElo);
    arguments.read_integer("opponent_elo", options.elos.opponent, 1, kMaxElo);
    arguments.read_integer("limit", options.max_move_count, 1, INT64_MAX);
    const auto [position, moves] = bookctl::suggest_moves(self, options);
    nb::list rows;
    for (const auto& [move, probability] : moves)
        rows.append(nb::make_tuple(to_uci(position, move), to_san(position, move), probability));
    return rows;
}

}  // namespace

void register_model(nb::module_& module) {
    nb::class_<Model>(module, "Model")
        .def("predict", &predict_moves)
        .def("get_elo_range",
             [](const Model& self) { return nb::make_tuple(self.elo_range.min, self.elo_range.max); });
    module.def("load_model", &load_model);
}

}  // namespace binding
