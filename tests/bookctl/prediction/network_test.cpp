#include "prediction/network/network.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

namespace {

using namespace bookctl::prediction;

/// Returns positions of a random game, and one with promotions and castling, each with a random played move.
Batch make_random_batch(Design design, int position_count) {
    std::mt19937_64 rng(1);
    const auto draw_move = [&](const Context& context) {
        const std::vector<book::Move> moves = context.position.legal_moves();
        return moves[rng() % moves.size()];
    };
    Batch batch(design, {1500, 2000, 2500});
    Context context{.position =
                        book::Position::from_fen("r3k2r/1P3ppp/8/3pP3/8/8/5PPP/R3K2R w KQkq d6 0 20")};
    batch.add(context, draw_move(context));
    context = {.elos = {1800, 2300}};
    for (int i = 1; i < position_count; ++i) {
        for (int ply = 0; ply < 3; ++ply) context.play(draw_move(context));
        batch.add(context, draw_move(context));
    }
    return batch;
}

double compute_loss(const ParameterVector& parameters, const Batch& batch) {
    const std::vector<float> probabilities = run_network(parameters, batch);
    double loss = 0;
    for (const PositionInput& position : batch.positions)
        loss -= std::log(double{probabilities[static_cast<std::size_t>(position.played_move_index)]});
    return loss;
}

ParameterVector compute_gradient(const ParameterVector& parameters, const Batch& batch,
                                 float sampling_threshold = 0, const Kernels& kernels = select_kernels()) {
    ParameterVector gradient(parameters.size());
    run_network(parameters, batch, {gradient, sampling_threshold}, kernels);
    return gradient;
}

/// Returns the length of `actual` minus `expected`, relative to that of `expected`.
double compute_relative_error(std::span<const float> actual, std::span<const float> expected) {
    double squared_error = 0;
    double squared_length = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        squared_error += double{actual[i] - expected[i]} * (actual[i] - expected[i]);
        squared_length += double{expected[i]} * expected[i];
    }
    return std::sqrt(squared_error / squared_length);
}

/// Compares the gradient of `tensor` with a central difference in a random direction, which also reveals an
/// entry that is wrongly 0. Returns the error relative to the length of the gradient.
double measure_gradient_error(const ParameterVector& parameters, const ParameterVector& gradient,
                              const Batch& batch, const Tensor& tensor, std::mt19937_64& rng) {
    constexpr float kStep = 5e-5F;
    ParameterVector above = parameters;
    ParameterVector below = parameters;
    double derivative = 0;
    double squared_length = 0;
    const auto offset = static_cast<std::size_t>(tensor.offset);
    const int size = tensor.row_count * tensor.column_count;
    for (std::size_t i = offset; i < offset + static_cast<std::size_t>(size); ++i) {
        const float sign = rng() % 2 == 0 ? 1 : -1;
        above[i] += sign * kStep;
        below[i] -= sign * kStep;
        derivative += sign * gradient[i];
        squared_length += gradient[i] * gradient[i];
    }
    REQUIRE(squared_length > 0);
    const double difference = (compute_loss(above, batch) - compute_loss(below, batch)) / (2 * kStep);
    return std::abs(difference - derivative) / std::sqrt(squared_length);
}

}  // namespace

TEST_CASE("the gradient of each tensor equals a central difference of the loss") {
    constexpr std::size_t kTrialCount = 5;
    const Design design = GENERATE(Design::features, Design::original);
    const Batch batch = make_random_batch(design, 2);
    const std::span tensors = get_tensors(design);
    std::vector<std::array<double, kTrialCount>> errors(tensors.size());
    std::mt19937_64 rng(2);
    for (std::size_t trial = 0; trial < kTrialCount; ++trial) {
        const ParameterVector parameters = make_initial_parameters(design, trial);
        const ParameterVector gradient = compute_gradient(parameters, batch);
        for (std::size_t i = 0; i < tensors.size(); ++i)
            errors[i][trial] = measure_gradient_error(parameters, gradient, batch, tensors[i], rng);
    }
    // The median ignores a trial whose step crosses the kink of a ReLU, where no derivative exists.
    for (std::size_t tensor_id = 0; tensor_id < tensors.size(); ++tensor_id) {
        std::ranges::sort(errors[tensor_id]);
        CAPTURE(design, tensor_id);
        CHECK(errors[tensor_id][kTrialCount / 2] < 0.02);
    }
}

TEST_CASE("the selected kernels compute what the portable ones do") {
    const Design design = GENERATE(Design::features, Design::original);
    const Batch batch = make_random_batch(design, 8);
    const ParameterVector parameters = make_initial_parameters(design, 3);
    CHECK(compute_relative_error(run_network(parameters, batch),
                                 run_network(parameters, batch, {}, portable::kKernels)) < 1e-5);
    CHECK(compute_relative_error(compute_gradient(parameters, batch),
                                 compute_gradient(parameters, batch, 0, portable::kKernels)) < 1e-4);
}

TEST_CASE("sampling the improbable moves changes the gradient only a little") {
    const Batch batch = make_random_batch(Design::features, 16);
    const ParameterVector parameters = make_initial_parameters(Design::features, 4);
    const double error = compute_relative_error(compute_gradient(parameters, batch, 0.05F),
                                                compute_gradient(parameters, batch));
    CHECK(error > 0);
    CHECK(error < 0.2);
}

TEST_CASE("the first optimizer step moves each parameter by the learning rate, against its gradient") {
    const Kernels* kernels = GENERATE(&select_kernels(), &portable::kKernels);
    std::vector<float> parameters = {1, 1, 1};
    std::vector<float> first_moments(3);
    std::vector<float> second_moments(3);
    std::vector<float> first_gradient = {5, 1, 0};
    std::vector<float> second_gradient = {-2, -3, 0};
    const std::array gradients = {first_gradient.data(), second_gradient.data()};
    kernels->apply_optimizer_step({.size = 3,
                                   .parameters = parameters.data(),
                                   .first_moments = first_moments.data(),
                                   .second_moments = second_moments.data(),
                                   .gradients = gradients.data(),
                                   .gradient_count = 2,
                                   .gradient_scale = 0.5F,
                                   .learning_rate = 0.1F,
                                   .weight_decay = 0.2F,
                                   .step_number = 1});
    CHECK_THAT(parameters, Catch::Approx(std::vector{0.88F, 1.08F, 0.98F}).margin(1e-4F));
    CHECK(first_gradient == std::vector<float>(3));
    CHECK(second_gradient == std::vector<float>(3));
}
