#include "operations/trainer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <ranges>
#include <unordered_map>

#include "analysis/repertoire_side.hpp"
#include "chess/game_termination.hpp"
#include "operations/text_format.hpp"
#include "repertoire/prepared_moves.hpp"

namespace bookctl {
namespace {

/// The schedules of the questions within the depth limit, for one request. All arguments must outlive it.
class TrainingSession {
public:
    TrainingSession(book::LayeredBook& layered_book, const ReviewLog& review_log,
                    std::shared_ptr<const QuestionSet> question_set, const TrainingOptions& options)
        : layered_book_(&layered_book),
          read_scope_(layered_book),
          review_log_(&review_log),
          question_set_(std::move(question_set)),
          options_(&options),
          selection_(layered_book.resolve_settings(options.settings)) {
        for (const book::Key key : review_log.get_reviewed_keys(layered_book.top())) {
            if (const Question* question = find_question(key))
                schedules_[key] =
                    compute_schedule(review_log.get_reviews(layered_book.top(), key), question->answers);
        }
    }

    [[nodiscard]] TrainingStep start_line(std::optional<book::Key> skipped_key) const {
        for (const QuestionState state : {QuestionState::due, QuestionState::unseen}) {
            const auto found =
                std::ranges::find_if(question_set_->questions(), [&](const Question& question) {
                    return question.key != skipped_key && is_within_depth(question) &&
                           get_state(question.key) == state;
                });
            if (found == question_set_->questions().end()) continue;
            return continue_line(state == QuestionState::due ? LineKind::review : LineKind::learn,
                                 question_set_->get_line(*found));
        }
        return continue_line(LineKind::practice, options_->start);
    }

    [[nodiscard]] TrainingStep continue_line(LineKind kind, const book::Game& line) const {
        TrainingStep step{.kind = kind, .line = line, .summary = summarize()};
        const MoveSource* opponent = kind == LineKind::practice ? options_->opponent : nullptr;
        if (line.position().side_to_move() != options_->side) {
            if (opponent != nullptr && find_game_termination(line)) return step;
            const std::optional<book::Move> reply = sample_reply(kind, line, opponent);
            if (!reply) return step;
            step.line.play(*reply);
        }
        const book::Position& position = step.line.position();
        const std::vector<book::Move> answers = list_moves(get_answers(*layered_book_, position, selection_));
        if (answers.empty()) {
            step.is_free_play = opponent != nullptr && !find_game_termination(step.line);
            return step;
        }
        const std::vector<book::Review> reviews =
            review_log_->get_reviews(layered_book_->top(), position.key());
        step.question = compute_schedule(reviews, answers).get_state(options_->now);
        step.review_index = reviews.size();
        return step;
    }

    [[nodiscard]] TrainingSummary summarize() const {
        constexpr std::size_t kMaxWeakLineCount = 5;
        constexpr std::int64_t kMaxWeakInterval = 21 * kSecondsPerDay;
        TrainingSummary summary{.is_truncated = question_set_->is_truncated()};
        std::vector<const Question*> weak_questions;
        for (const Question& question : question_set_->questions()) {
            if (!is_within_depth(question)) continue;
            const Schedule schedule = get_schedule(question.key);
            ++summary.question_count;
            switch (schedule.get_state(options_->now)) {
                case QuestionState::due: ++summary.due_count; break;
                case QuestionState::unseen: ++summary.unseen_count; break;
                case QuestionState::scheduled:
                    summary.next_due_time =
                        std::min(summary.next_due_time.value_or(INT64_MAX), schedule.due_time);
            }
            if (schedule.mistake_count > 0 && schedule.interval < kMaxWeakInterval)
                weak_questions.push_back(&question);
        }
        std::ranges::stable_sort(weak_questions, {}, [&](const Question* question) {
            const Schedule schedule = get_schedule(question->key);
            return std::pair(schedule.interval, -schedule.mistake_count);
        });
        weak_questions.resize(std::min(weak_questions.size(), kMaxWeakLineCount));
        for (const Question* question : weak_questions)
            summary.weak_lines.push_back({question_set_->get_line(*question), get_schedule(question->key)});
        return summary;
    }

private:
    [[nodiscard]] bool is_within_depth(const Question& question) const noexcept {
        return !options_->max_plies || question.depth <= *options_->max_plies;
    }

    [[nodiscard]] const Question* find_question(book::Key key) const {
        const Question* question = question_set_->find_question(key);
        return question != nullptr && is_within_depth(*question) ? question : nullptr;
    }

    [[nodiscard]] Schedule get_schedule(book::Key key) const {
        const auto found = schedules_.find(key);
        return found == schedules_.end() ? Schedule{} : found->second;
    }

    [[nodiscard]] QuestionState get_state(book::Key key) const {
        return get_schedule(key).get_state(options_->now);
    }

    /// Samples among the replies that lead to the most urgent questions. If `opponent` is not null, it
    /// supplies their weights, and the move if there is no such reply.
    [[nodiscard]] std::optional<book::Move> sample_reply(LineKind kind, const book::Game& line,
                                                         const MoveSource* opponent) const {
        const bool is_practice = kind == LineKind::practice;
        if (is_practice && options_->max_plies &&
            line.position().ply() - options_->start.position().ply() >= *options_->max_plies)
            return std::nullopt;
        QuestionState least_urgent = is_practice               ? QuestionState::scheduled
                                     : kind == LineKind::learn ? QuestionState::unseen
                                                               : QuestionState::due;
        std::vector<book::Choice> choices;
        for (const PreparedReply& reply : get_prepared_replies(*layered_book_, line.position(), selection_)) {
            const book::Key key = line.position().after(reply.move).key();
            const QuestionState state =
                find_question(key) != nullptr ? get_state(key) : QuestionState::scheduled;
            if (state > least_urgent || line.visits(key) > 0) continue;
            // A practice line ignores the schedule, so that it can reach every reply.
            if (state < least_urgent && !is_practice) {
                choices.clear();
                least_urgent = state;
            }
            choices.push_back({.move = reply.move, .chance = reply.probability});
        }
        if (opponent != nullptr) {
            std::vector<book::Choice> predictions = opponent->get_choices(line);
            if (!choices.empty())
                std::erase_if(predictions, [&](const book::Choice& choice) {
                    return find_move(choices, choice.move) == nullptr;
                });
            choices = std::move(predictions);
        }
        normalize_chances(choices);
        book::Rng rng(std::random_device{}());
        return sample_move(choices, rng);
    }

    book::LayeredBook* layered_book_;
    book::LayeredBook::ReadScope read_scope_;
    const ReviewLog* review_log_;
    std::shared_ptr<const QuestionSet> question_set_;
    const TrainingOptions* options_;
    book::ResolvedSettings selection_;
    std::unordered_map<book::Key, Schedule> schedules_;
};

}  // namespace

book::Color Trainer::detect_side(book::LayeredBook& layered_book, const TrainingOptions& options) {
    const book::Position& position = options.start.position();
    if (const std::optional<book::Color> side = find_repertoire_side(layered_book, position.key()))
        return *side;
    const book::ResolvedSettings selection = layered_book.resolve_settings(options.settings);
    for (const book::Color side : {options.side, ~options.side}) {
        if (has_answer_within_one_ply(layered_book, position, side, selection)) return side;
    }
    return find_repertoire_side(layered_book, options.start.start().key()).value_or(options.side);
}

TrainingStep Trainer::start_line(book::LayeredBook& layered_book, const TrainingOptions& options,
                                 std::optional<book::Key> skipped_key) {
    return TrainingSession(layered_book, review_log_, get_question_set(layered_book, options), options)
        .start_line(skipped_key);
}

TrainingStep Trainer::continue_line(book::LayeredBook& layered_book, const TrainingOptions& options,
                                    LineKind kind, const book::Game& line) {
    return TrainingSession(layered_book, review_log_, get_question_set(layered_book, options), options)
        .continue_line(kind, line);
}

std::size_t Trainer::count_due_questions(book::LayeredBook& layered_book, const TrainingOptions& options) {
    if (review_log_.get_reviewed_keys(layered_book.top()).empty()) return 0;
    return TrainingSession(layered_book, review_log_, get_question_set(layered_book, options), options)
        .summarize()
        .due_count;
}

std::shared_ptr<const QuestionSet> Trainer::get_question_set(book::LayeredBook& layered_book,
                                                             const TrainingOptions& options) {
    constexpr std::size_t kCacheCapacity = 6;
    const book::ResolvedSettings selection = layered_book.resolve_settings(options.settings);
    const std::string cache_key =
        fmt::format("{} {} {} {} {} {} {}", options.revision, to_string(options.side),
                    to_string(selection.mode), to_string(selection.policy), to_string(selection.min_rating),
                    selection.exponent, format_line(options.start));
    const std::lock_guard lock(cache_mutex_);
    for (const auto& [key, question_set] : cache_) {
        if (key == cache_key) return question_set;
    }
    cache_.emplace_front(cache_key,
                         std::make_shared<QuestionSet>(layered_book, options.start, options.side, selection));
    cache_.resize(std::min(cache_.size(), kCacheCapacity));
    return cache_.front().second;
}

}  // namespace bookctl
