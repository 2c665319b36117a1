#include "learning/history.hpp"

#include "learning/learning.hpp"
#include "learning/learning_statistics.hpp"
#include "storage/editor.hpp"
#include "storage/integrity_check.hpp"
#include "storage/statistics.hpp"
#include "support/games.hpp"
#include "support/property.hpp"

namespace {

/// A deterministic operation on a book.
struct Operation {
    enum class Kind : std::uint8_t {
        live_game,
        file_game,
        manual_edit,
        annotation_edit,
        forget_all,
        forget_line,
        import_game,
        undo
    };
    Kind kind;
    std::uint64_t seed;

    [[nodiscard]] bool is_command() const { return kind != Kind::live_game; }
};

constexpr std::uint64_t kShortLines = 12;
book::Game generate_short_line(std::uint64_t seed) {
    return test::generate_random_game(seed % kShortLines, 8, 2);
}

/// Updates the counts as an import does.
void count_game(book::Transaction& transaction, const book::Game& game, book::Result result) {
    for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
        std::vector<book::MoveEntry> entries = transaction.store().get_entries(game.keys()[ply]);
        find_or_insert_move(entries, game.moves()[ply]).counts.add(outcome_for(game.mover(ply), result), 5);
        rate_by_counts(entries);
        transaction.put<book::Table::moves>(game.keys()[ply], entries);
    }
}

void apply_operation(book::LayeredBook& layered_book, const Operation& operation) {
    using Kind = Operation::Kind;
    using Logging = book::Transaction::Kind;
    const auto [kind, seed] = operation;
    if (kind == Kind::undo) return static_cast<void>(undo_last_change(layered_book));
    std::mt19937_64 rng(seed);
    const book::Game game = generate_short_line(seed);
    const auto result = static_cast<book::Result>(rng() % 3);
    const std::size_t ply = rng() % 4;
    const Logging logging = kind == Kind::import_game ? Logging::permanent : Logging::undoable;
    book::Transaction transaction(layered_book.top(), operation.is_command() ? logging : Logging::unlogged,
                                  "test");
    if (kind == Kind::live_game || kind == Kind::file_game) {
        book::LearnedGame learned_game = make_learned_game(game.start(), game.moves(), game.mover(ply),
                                                           outcome_for(game.mover(ply), result));
        learned_game.fingerprint = kind == Kind::file_game ? seed + 1 : 0;
        book::GameReport report{learned_game};
        learn_games(transaction, layered_book, std::span(&report, 1), {.credit = book::CreditRule::all});
    } else if (kind == Kind::manual_edit || kind == Kind::annotation_edit) {
        book::Editor editor(transaction);
        editor.set_rating(game.keys()[ply], game.moves()[ply],
                          kind == Kind::manual_edit ? book::Source::hand : book::Source::notes,
                          rng() % 8 == 0 ? book::Rating::ban() : book::points(static_cast<int>(rng() % 8)));
        editor.flush();
    } else if (kind == Kind::import_game) {
        count_game(transaction, game, result);
    } else {
        remove_learned_games(
            transaction, layered_book,
            {.position_key = kind == Kind::forget_line ? std::optional(game.keys()[ply + 1]) : std::nullopt});
    }
    transaction.commit();
}

/// Creates a book of all short lines and applies `operations` to it.
book::LayeredBook create_book_after(const std::vector<Operation>& operations) {
    book::LayeredBook layered_book(book::Store::create_in_memory("test"));
    for (std::uint64_t seed = 0; seed < kShortLines; ++seed)
        apply_operation(layered_book, {Operation::Kind::import_game, seed});
    for (const Operation& operation : operations) apply_operation(layered_book, operation);
    return layered_book;
}

std::vector<book::BookMove> get_all_moves(book::LayeredBook& layered_book) {
    std::vector<book::BookMove> all;
    for (book::Cursor<book::Table::moves> cursor(layered_book.top()); cursor.next();) {
        std::vector<book::Choice> choices;
        layered_book.get_choices(cursor.key(), choices);
        for (const book::BookMove& move : layered_book.attach_statistics(cursor.key(), choices))
            all.push_back(move);
    }
    return all;
}

std::string describe_state(book::LayeredBook& layered_book) {
    std::string state = std::to_string(count_learned_games(layered_book.top())) + " games:";
    for (const book::BookMove& move : get_all_moves(layered_book)) {
        state += " " + to_string(move.base);
        if (move.learned.games() > 0 || move.rating != move.base)
            state += ">" + to_string(move.rating) + "/" + std::to_string(move.learned.games());
        if (move.asleep) state += "z";
    }
    return state;
}

/// Generates up to `max_count` operations, of the kinds from the first to `last`.
std::vector<Operation> generate_operations(std::size_t max_count, Operation::Kind last) {
    std::vector<Operation> operations(test::generate_index(max_count + 1));
    for (Operation& operation : operations) {
        const std::size_t kinds = test::generate_index(2) == 0 ? 1 : book::index(last) + 1;
        operation = {static_cast<Operation::Kind>(test::generate_index(kinds)), test::generate_index(1000)};
        RC_LOG() << book::index(operation.kind) << ':' << operation.seed << ' ';
    }
    return operations;
}

}  // namespace

TEST_CASE("ratings keep their limits through games, edits, imports, forget and undo") {
    test::check_property(40, [] {
        book::LayeredBook layered_book = create_book_after({});
        for (const Operation& operation : generate_operations(80, Operation::Kind::undo)) {
            apply_operation(layered_book, operation);
            RC_ASSERT(std::ranges::all_of(get_all_moves(layered_book), [](const book::BookMove& move) {
                const int rating_delta = move.rating.hundredths() - move.base.hundredths();
                const bool fixed = move.base.banned() || move.learned.games() == 0 ||
                                   (move.source == book::Source::notes && move.base == book::points(0));
                return move.rating.hundredths() <= 750 && rating_delta >= -300 &&
                       (!fixed || rating_delta == 0);
            }));
        }
        RC_ASSERT(check_integrity(layered_book.top()).empty());
        apply_operation(layered_book, {Operation::Kind::forget_all, 0});
        for (const book::BookMove& move : get_all_moves(layered_book))
            RC_ASSERT((move.rating == move.base && !move.asleep));
    });
}

TEST_CASE("undo leaves the book as if the commands had never run, and keeps every live game") {
    test::check_property(100, [] {
        std::vector<Operation> operations = generate_operations(25, Operation::Kind::forget_line);
        book::LayeredBook layered_book = create_book_after({});
        std::erase_if(operations, [&](const Operation& operation) {
            const std::uint64_t before = layered_book.top().get_metadata().last_log_id;
            apply_operation(layered_book, operation);
            return operation.is_command() && layered_book.top().get_metadata().last_log_id == before;
        });
        for (std::size_t i = operations.size(); i-- > 0;) {
            if (!operations[i].is_command()) continue;
            RC_ASSERT(undo_last_change(layered_book).status == book::UndoReport::Status::undone);
            operations.erase(operations.begin() + static_cast<std::ptrdiff_t>(i));
            book::LayeredBook model = create_book_after(operations);
            RC_ASSERT(describe_state(layered_book) == describe_state(model));
        }
        RC_ASSERT(undo_last_change(layered_book).status == book::UndoReport::Status::stopped_at_import);
    });
}

TEST_CASE("redo restores the book from before the undo") {
    test::check_property(30, [] {
        book::LayeredBook layered_book =
            create_book_after(generate_operations(25, Operation::Kind::forget_line));
        std::vector<std::string> states;
        while (find_undoable_entry(layered_book.top())) {
            states.push_back(describe_state(layered_book));
            undo_last_change(layered_book);
        }
        for (; !states.empty(); states.pop_back()) {
            RC_ASSERT(redo_last_undo(layered_book).status == book::UndoReport::Status::redone);
            RC_ASSERT(describe_state(layered_book) == states.back());
        }
        RC_ASSERT(redo_last_undo(layered_book).status == book::UndoReport::Status::nothing_to_redo);
        RC_ASSERT(check_integrity(layered_book.top()).empty());
    });
}

TEST_CASE("forgetting a line leaves the book as if its games had never been learned") {
    test::check_property(100, [] {
        std::vector<Operation> operations = generate_operations(30, Operation::Kind::live_game);
        book::LayeredBook layered_book = create_book_after(operations);
        const book::Key key = generate_short_line(test::generate_index(kShortLines)).keys()[2];
        book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, "forget");
        const std::size_t forgotten = remove_learned_games(transaction, layered_book, {.position_key = key});
        transaction.commit();
        const std::size_t expected_count = std::erase_if(operations, [&](const Operation& operation) {
            return generate_short_line(operation.seed).visits(key) > 0;
        });
        RC_ASSERT(forgotten == expected_count);
        book::LayeredBook model = create_book_after(operations);
        RC_ASSERT(describe_state(layered_book) == describe_state(model));
    });
}

TEST_CASE("the rating history of each move ends at its current rating") {
    test::check_property(100, [] {
        book::LayeredBook layered_book = create_book_after(generate_operations(60, Operation::Kind::undo));
        for (std::uint64_t seed = 0; seed < kShortLines; ++seed) {
            const book::Position position = generate_short_line(seed).prefix(seed % 4).position();
            const std::vector<book::RatingHistoryEntry> history = get_rating_history(layered_book, position);
            for (const book::BookMove& move : layered_book.get_moves(position, book::ResolvedSettings())) {
                book::Rating rating = move.base;
                std::uint64_t game_count = 0;
                for (const book::RatingHistoryEntry& entry : history) {
                    if (entry.move != move.move) continue;
                    RC_ASSERT(entry.before == rating);
                    rating = entry.after;
                    ++game_count;
                }
                RC_ASSERT(rating == move.rating);
                RC_ASSERT(game_count == move.learned.games());
            }
        }
    });
}
