#include "prediction/training/trainer.hpp"

#include <chrono>
#include <cmath>

#include "book/error.hpp"
#include "formats/parallel/pipeline.hpp"
#include "formats/parallel/thread_limit.hpp"
#include "prediction/network/network.hpp"
#include "prediction/training/sampler.hpp"

namespace bookctl::prediction {
namespace {

using Clock = std::chrono::steady_clock;

/// The positions of one pass through the network. Their activations fit in the L2 cache.
constexpr std::size_t kPassSize = 32;
constexpr std::size_t kMinStepSize = 1024;
constexpr std::size_t kMinStepSizePerThread = 256;
/// Skips the backward pass of more than half of the moves.
constexpr float kSamplingThreshold = 0.02F;
constexpr double kPeakLearningRate = 0.003;
constexpr float kWeightDecay = 0.1F;

/// A linear warm-up, then a linear decay to 0 at the end.
double compute_learning_rate(double progress, std::uint64_t step_number) {
    constexpr double kWarmUpStepCount = 50;
    const double warm_up = std::max(static_cast<double>(step_number) / kWarmUpStepCount, 10 * progress);
    return kPeakLearningRate * std::min(warm_up, 1.0) * (1 - progress);
}

/// Returns part `index` of `count` nearly equal parts of `samples`.
std::span<const Sample> get_shard(std::span<const Sample> samples, std::size_t index, std::size_t count) {
    const std::size_t begin = samples.size() * index / count;
    return samples.subspan(begin, samples.size() * (index + 1) / count - begin);
}

class Trainer {
public:
    Trainer(const GameSet& games, const Sampler& sampler, Model& model, TrainingState& state)
        : games_(&games),
          sampler_(&sampler),
          model_(&model),
          state_(&state),
          gradients_(static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                     ParameterVector(model.parameters.size())),
          epoch_(sampler.draw_epoch(state.seed, state.epoch_index)) {}

    [[nodiscard]] std::size_t epoch_size() const noexcept { return epoch_.size(); }

    [[nodiscard]] double compute_progress() const {
        const auto divide = [](std::uint64_t done, std::uint64_t total) {
            return total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total);
        };
        return std::min(1.0, std::max(divide(state_->position_count, state_->max_position_count),
                                      divide(state_->milliseconds, state_->max_milliseconds)));
    }

    void run_step() {
        const std::vector<Sample> samples = take_samples();
        run_in_parallel(gradients_.size(), [&](std::size_t shard_index) {
            for_each_batch(get_shard(samples, shard_index, gradients_.size()), [&](const Batch& batch) {
                run_network(model_->parameters, batch, {gradients_[shard_index], kSamplingThreshold});
            });
        });
        update_parameters(samples.size());
        state_->position_count += samples.size();
    }

    [[nodiscard]] Accuracy measure_accuracy(std::span<const Sample> samples) const {
        std::vector<Accuracy> sums(gradients_.size());
        run_in_parallel(sums.size(), [&](std::size_t shard_index) {
            for_each_batch(get_shard(samples, shard_index, sums.size()),
                           [&](const Batch& batch) { add_accuracy(batch, sums[shard_index]); });
        });
        Accuracy mean;
        const auto count = static_cast<double>(samples.size());
        for (const auto& [loss, top_1, top_3] : sums)
            mean = {mean.loss + loss / count, mean.top_1 + top_1 / count, mean.top_3 + top_3 / count};
        return mean;
    }

private:
    template <class Task>
    static void run_in_parallel(std::size_t task_count, Task task) {
        formats::run_indexed_pipeline<bool>(
            task_count, [&](std::size_t index, bool& /*result*/) { task(index); }, [](std::size_t, bool) {});
    }

    template <class Visit>
    void for_each_batch(std::span<const Sample> samples, Visit visit) const {
        Batch batch(model_->design, model_->elo_range);
        for (std::size_t offset = 0; offset < samples.size(); offset += kPassSize) {
            batch.clear();
            for (const auto [game_index, ply] :
                 samples.subspan(offset, std::min(kPassSize, samples.size() - offset))) {
                const GameSet::Game& game = games_->games[game_index];
                batch.add(games_->replay(game, ply), games_->get_moves(game)[ply]);
            }
            visit(batch);
        }
    }

    void add_accuracy(const Batch& batch, Accuracy& sum) const {
        const std::vector<float> probabilities = run_network(model_->parameters, batch);
        for (const PositionInput& position : batch.positions) {
            const float played = probabilities[static_cast<std::size_t>(position.played_move_index)];
            const auto rank = std::count_if(probabilities.begin() + position.moves.begin,
                                            probabilities.begin() + position.moves.end,
                                            [&](float probability) { return probability >= played; });
            sum = {sum.loss - std::log(played), sum.top_1 + (rank <= 1 ? 1 : 0),
                   sum.top_3 + (rank <= 3 ? 1 : 0)};
        }
    }

    std::vector<Sample> take_samples() {
        // A short training takes smaller steps, so that it still has enough of them.
        constexpr std::uint64_t kMinStepCount = 200;
        const std::size_t full_size = std::max(kMinStepSize, kMinStepSizePerThread * gradients_.size());
        const std::uint64_t size = std::min(
            std::clamp<std::uint64_t>(state_->max_position_count / kMinStepCount, 4 * kPassSize, full_size),
            state_->max_position_count - state_->position_count);
        std::vector<Sample> samples;
        while (samples.size() < size) {
            if (state_->epoch_offset >= epoch_.size()) {
                epoch_ = std::vector<Sample>();  // Frees the memory before the next epoch is allocated.
                epoch_ = sampler_->draw_epoch(state_->seed, ++state_->epoch_index);
                state_->epoch_offset = 0;
            }
            samples.push_back(epoch_[state_->epoch_offset++]);
        }
        return samples;
    }

    void update_parameters(std::size_t sample_count) {
        constexpr std::size_t kPartSize = std::size_t{1} << 16;
        const std::size_t parameter_count = model_->parameters.size();
        const double learning_rate = compute_learning_rate(compute_progress(), ++state_->step_count);
        run_in_parallel((parameter_count + kPartSize - 1) / kPartSize, [&](std::size_t part_index) {
            const std::size_t offset = part_index * kPartSize;
            std::vector<float*> gradients;
            gradients.reserve(gradients_.size());
            for (ParameterVector& gradient : gradients_) gradients.push_back(&gradient[offset]);
            select_kernels().apply_optimizer_step(
                {.size = static_cast<int>(std::min(kPartSize, parameter_count - offset)),
                 .parameters = &model_->parameters[offset],
                 .first_moments = &state_->first_moments[offset],
                 .second_moments = &state_->second_moments[offset],
                 .gradients = gradients.data(),
                 .gradient_count = static_cast<int>(gradients.size()),
                 .gradient_scale = 1 / static_cast<float>(sample_count),
                 .learning_rate = static_cast<float>(learning_rate),
                 .weight_decay = kWeightDecay,
                 .step_number = static_cast<float>(state_->step_count)});
        });
    }

    const GameSet* games_;
    const Sampler* sampler_;
    Model* model_;
    TrainingState* state_;
    std::vector<ParameterVector> gradients_;  ///< One for each thread.
    std::vector<Sample> epoch_;
};

ModelFile make_initial_checkpoint(const GameSet& games, const TrainingSettings& settings) {
    const ParameterVector zeros(count_parameters(settings.design));
    return {
        {settings.design, games.compute_elo_range(), make_initial_parameters(settings.design, settings.seed)},
        TrainingState{.games_checksum = games.compute_checksum(),
                      .seed = settings.seed,
                      .max_position_count = settings.max_position_count.value_or(0),
                      .max_milliseconds = settings.max_seconds.value_or(0) * 1000,
                      .first_moments = zeros,
                      .second_moments = zeros}};
}

TrainingReport run_training(const GameSet& games, const TrainingOptions& options, Model& model,
                            TrainingState& state) {
    const Sampler sampler(games);
    const std::vector<Sample> validation_samples = sampler.draw_validation_samples();
    Trainer trainer(games, sampler, model, state);
    if (state.max_position_count == 0) state.max_position_count = kDefaultEpochCount * trainer.epoch_size();

    TrainingReport report{.validation_game_count = sampler.count_validation_games()};
    const Clock::time_point start_time = Clock::now() - std::chrono::milliseconds(state.milliseconds);
    Clock::time_point checkpoint_time = Clock::now();
    while (true) {
        if (trainer.compute_progress() < 1) trainer.run_step();
        const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_time);
        state.milliseconds = static_cast<std::uint64_t>(elapsed.count());
        report.position_count = state.position_count;
        report.seconds = std::chrono::duration<double>(elapsed).count();
        report.progress = trainer.compute_progress();
        const bool is_stopped = options.on_step && !options.on_step(report);
        const bool is_checkpoint_due =
            Clock::now() >= checkpoint_time + std::chrono::seconds(options.checkpoint_seconds);
        if (report.progress < 1 && !is_stopped && !is_checkpoint_due) continue;
        report.validation = trainer.measure_accuracy(validation_samples);
        if (report.progress >= 1) return report;
        if (options.on_checkpoint) options.on_checkpoint(model, state, report);
        if (is_stopped) return report;
        checkpoint_time = Clock::now();
    }
}

}  // namespace

TrainingReport train_network(const GameSet& games, const TrainingSettings& settings,
                             const TrainingOptions& options, ModelFile& file) {
    if (!file.training_state) {
        file = make_initial_checkpoint(games, settings);
    } else if (file.training_state->games_checksum != games.compute_checksum()) {
        throw book::Error(
            book::ErrorCode::bad_input,
            "the checkpoint was trained on other games; resume with the same files and filters");
    }
    TrainingReport report;
    formats::run_with_thread_limit(options.thread_count, [&] {
        report = run_training(games, options, file.model, *file.training_state);
    });
    return report;
}

}  // namespace bookctl::prediction
