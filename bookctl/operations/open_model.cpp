#include "operations/open_model.hpp"

#include "operations/suggest_moves.hpp"

namespace bookctl {
namespace {

class ModelMoveSource final : public MoveSource {
public:
    explicit ModelMoveSource(const ModelOptions& options)
        : model_(prediction::Model::load(options.path)), elos_{options.elo, options.elo} {
        if (!options.on_warning) return;
        for (const std::string& warning : get_elo_warnings(model_, elos_)) options.on_warning(warning);
    }

    [[nodiscard]] std::vector<book::Choice> get_choices(const book::Game& line) const override {
        std::vector<book::Choice> choices;
        for (const auto& [move, probability] : model_.predict(prediction::make_context(line, elos_)))
            choices.push_back({.move = move, .chance = probability});
        return choices;
    }

private:
    prediction::Model model_;
    prediction::PlayerElos elos_;
};

}  // namespace

std::unique_ptr<const MoveSource> open_model(const ModelOptions& options) {
    if (options.path.empty()) return nullptr;
    return std::make_unique<ModelMoveSource>(options);
}

}  // namespace bookctl
