#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/pick_moves.hpp"

namespace bookctl {
namespace {

class PickCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, options_.book_paths);
        position_.declare(registry);
        declare_variant(registry, variant_,
                        "The variant, which selects the notation of castling (by the FEN)");
        declare_selection(registry, options_.settings);
        declare_seed(registry, options_.seed);
        registry.add_number_option("--count", options_.count, 1, 100'000'000, "Number of picks (1)");
        registry.add_number_option("--plies", options_.max_plies, 1, book::ImportedGame::kMaxPlies,
                                   "Pick lines of up to this many plies");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        Json picks = Json::array();
        options_.line = position_.parse_game(variant_);
        options_.on_pick = [&](const std::string& moves) {
            json_ ? picks.push_back(moves) : fmt::print("{}\n", moves);
        };
        const PickResult result = pick_moves(options_);
        if (json_) print_json({{"picks", picks}});
        if (!result.is_out_of_book) return ExitCode::success;
        print_to_stderr("Out of book: no move qualifies here. `bookctl show` gives the reason.\n");
        return ExitCode::no_result;
    }

private:
    PickOptions options_;
    PositionArguments position_;
    std::optional<book::Variant> variant_;
    bool json_ = false;
};

}  // namespace

Subcommand make_pick_subcommand() {
    return {"pick", "Sample moves by their probabilities", "pick my.book --seed 1 --count 5 --plies 8",
            std::make_unique<PickCommand>()};
}

}  // namespace bookctl
