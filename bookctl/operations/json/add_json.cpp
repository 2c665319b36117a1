#include "operations/json/add_json.hpp"

#include "book/chess/notation.hpp"
#include "operations/text_format.hpp"

namespace bookctl {

Json to_json(const AddAnnotationsResult& result) {
    Json changes = Json::array();
    for (const AnnotationChange& change : result.changes) {
        const book::Position& position = change.line.position();
        Json& json = changes.emplace_back(Json{{"kind", to_string(change.kind)},
                                               {"move", to_numbered_san(position, change.move)},
                                               {"line", format_line(change.line)},
                                               {"fen", position.fen()}});
        if (change.kind == AnnotationChange::Kind::rating_change) json["before"] = to_json(change.before);
        if (change.after) json["after"] = to_json(change.after);
    }
    return {{"new_moves", result.new_move_count},           {"changed_ratings", result.rating_change_count},
            {"transpositions", result.transposition_count}, {"comments", result.comment_count},
            {"withdrawn", result.cleared_move_count},       {"changes", changes}};
}

}  // namespace bookctl
