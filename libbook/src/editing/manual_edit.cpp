#include "editing/manual_edit.hpp"

#include "storage/editor.hpp"

namespace book {

std::vector<BaseRatingChange> apply_manual_edits(Store& store, const Game& line,
                                                 std::span<const ManualEdit> edits,
                                                 const std::string& command, const Precondition& precondition,
                                                 const std::function<void()>& on_applied) {
    Transaction transaction(store, Transaction::Kind::undoable, command);
    if (precondition) precondition(store);
    Editor editor(transaction);
    const Key key = line.position().key();
    const auto find_base_rating = [&](Move move) {
        const MoveEntry* entry = find_move(editor.get_entries(key), move);
        return entry != nullptr ? std::optional(entry->base()) : std::nullopt;
    };
    std::vector<BaseRatingChange> changes;
    for (const ManualEdit& edit : edits) {
        Game extended_line = line;
        extended_line.play(edit.move);  // Throws if it is illegal.
        const std::optional<Rating> before = find_base_rating(edit.move);
        if (edit.lifts_ban) editor.lift_ban(key, edit.move);
        if (edit.clears_rating) editor.clear_rating(key, edit.move, Source::hand);
        if (edit.rating) {
            editor.add_line(line);
            editor.set_rating(key, edit.move, Source::hand, *edit.rating);
        }
        if (edit.comment) {
            if (edit.comment->empty()) {
                // Otherwise the comment from annotations would become visible.
                editor.set_comment(key, edit.move, Source::notes, {});
            } else {
                editor.add_line(extended_line);
            }
            editor.set_comment(key, edit.move, Source::hand, *edit.comment);
        }
        changes.push_back({edit.move, before, find_base_rating(edit.move)});
    }
    editor.flush();
    if (on_applied) on_applied();
    transaction.commit(std::to_string(edits.size()) + (edits.size() == 1 ? " move edited" : " moves edited"));
    return changes;
}

}  // namespace book
