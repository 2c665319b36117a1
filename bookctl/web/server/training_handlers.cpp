#include "web/server/training_handlers.hpp"

#include <array>

#include "book/chess/notation.hpp"
#include "chess/game_termination.hpp"
#include "operations/check_answer.hpp"
#include "operations/trainer.hpp"
#include "storage/transaction.hpp"
#include "web/server/json_response.hpp"
#include "web/server/line_json.hpp"

namespace bookctl {
namespace {

constexpr auto kLineKindNames = std::to_array<std::string_view>({"review", "learn", "practice"});
constexpr auto kQuestionStateNames = std::to_array<std::string_view>({"due", "unseen", "scheduled"});
constexpr auto kAnswerOutcomeNames =
    std::to_array<std::string_view>({"correct", "revealed", "missing", "banned", "not_qualifying"});

TrainingOptions parse_training_options(const BookProvider& book_provider, const Query& query,
                                       BookProvider::ReadSession& session) {
    return {.start = book::Game::parse(query.get_parameter("start-fen"), query.get_parameter("start-at")),
            .side = query.parse_side().value_or(book::Color::white),
            .settings = query.parse_settings(book_provider.settings()),
            .max_plies = query.parse_integer("plies", 1, book::ImportedGame::kMaxPlies),
            .now = book::get_unix_time(),
            .revision = session.get_moves_revision(),
            .opponent = query.get_parameter("model").empty() ? nullptr : book_provider.model()};
}

Json render_training_summary(const TrainingSummary& summary, std::int64_t now) {
    Json weak_lines = Json::array();
    for (const auto& [line, schedule] : summary.weak_lines) {
        weak_lines.push_back({{"location", render_location(line)},
                              {"first_ply", line.start().ply()},
                              {"reviews", schedule.review_count},
                              {"mistakes", schedule.mistake_count},
                              {"due_in", schedule.due_time - now}});
    }
    return {{"questions", summary.question_count},
            {"due", summary.due_count},
            {"unseen", summary.unseen_count},
            {"truncated", summary.is_truncated},
            {"next_due_in", summary.next_due_time ? Json(*summary.next_due_time - now) : Json()},
            {"weak_lines", weak_lines}};
}

http::Response make_step_response(Trainer& trainer, const TrainingOptions& options,
                                  const TrainingStep& step) {
    const std::optional<book::GameTermination> termination = find_game_termination(step.line);
    return make_json_response(
        {{"side", to_string(options.side)},
         {"kind", kLineKindNames[book::index(step.kind)]},
         {"location", render_location(step.line)},
         {"question", step.question ? Json(kQuestionStateNames[book::index(*step.question)]) : Json()},
         {"free_play", step.is_free_play},
         {"termination", termination ? Json(to_string(termination->reason)) : Json()},
         {"review_index", step.review_index},
         {"summary", render_training_summary(step.summary, options.now)},
         {"unsaved_reason", trainer.review_log().get_unsaved_reason()}});
}

}  // namespace

http::Response handle_drill_start(BookProvider& book_provider, const Query& query) {
    BookProvider::ReadSession session(book_provider);
    TrainingOptions options = parse_training_options(book_provider, query, session);
    if (!query.get_parameter("detect-side").empty())
        options.side = Trainer::detect_side(session.layered_book(), options);
    std::optional<book::Key> skipped_key;
    if (!query.get_parameter("skip").empty()) skipped_key = query.parse_line().position().key();
    Trainer& trainer = book_provider.trainer();
    const TrainingStep step =
        query.get_parameter("practice").empty()
            ? trainer.start_line(session.layered_book(), options, skipped_key)
            : trainer.continue_line(session.layered_book(), options, LineKind::practice, options.start);
    return make_step_response(trainer, options, step);
}

http::Response handle_drill_step(BookProvider& book_provider, const Query& query) {
    const auto kind =
        static_cast<LineKind>(parse_choice("kind", query.get_parameter("kind"), kLineKindNames));
    BookProvider::ReadSession session(book_provider);
    const TrainingOptions options = parse_training_options(book_provider, query, session);
    Trainer& trainer = book_provider.trainer();
    return make_step_response(
        trainer, options, trainer.continue_line(session.layered_book(), options, kind, query.parse_line()));
}

http::Response handle_drill_answer(BookProvider& book_provider, const Query& query) {
    const std::optional<int> review_index = query.parse_integer("review-index", 0, INT32_MAX);
    if (!review_index) throw_bad_request("an answer requires the parameter review-index");
    CheckAnswerOptions options{.line = query.parse_line(),
                               .review_index = static_cast<std::size_t>(*review_index),
                               .settings = query.parse_settings(book_provider.settings()),
                               .now = book::get_unix_time()};
    const book::Position& position = options.line.position();
    if (const std::string move = query.get_parameter("move"); !move.empty())
        options.move = parse_move(position, move);

    ReviewLog& review_log = book_provider.trainer().review_log();
    const CheckAnswerResult result =
        check_answer(BookProvider::ReadSession(book_provider).layered_book(), review_log, options);
    if (result.review) review_log.add_review(position.key(), *result.review);
    Json answers = Json::array();
    for (const book::Move answer : result.answers) answers.push_back(to_san(position, answer));
    return make_json_response({{"outcome", kAnswerOutcomeNames[book::index(result.outcome)]},
                               {"answers", answers},
                               {"counted", result.review.has_value()},
                               {"due_in", result.due_time - options.now}});
}

http::Response handle_drill_due(BookProvider& book_provider, const Query& query) {
    BookProvider::ReadSession session(book_provider);
    TrainingOptions options = parse_training_options(book_provider, query, session);
    Json counts = Json::object();
    for (const book::Color side : {book::Color::white, book::Color::black}) {
        options.side = side;
        counts[std::string(to_string(side))] =
            book_provider.trainer().count_due_questions(session.layered_book(), options);
    }
    return make_json_response(counts);
}

}  // namespace bookctl
