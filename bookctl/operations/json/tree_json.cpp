#include "operations/json/tree_json.hpp"

#include "book/chess/notation.hpp"

namespace bookctl {

Json to_json(const book::TreeNode& node, const std::optional<book::OpeningName>& opening) {
    return {{"depth", node.depth},
            {"san", to_san(node.before, node.step.move)},
            {"uci", to_uci(node.before, node.step.move)},
            {"rating", to_json(node.step.rating)},
            {"chance", round_fraction(node.chance)},
            {"opening", to_json(opening)},
            {"transposes_to", node.transposes_to.empty() ? Json() : Json(node.transposes_to)}};
}

}  // namespace bookctl
