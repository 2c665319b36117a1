#include "operations/train_model.hpp"

#include <fmt/format.h>

#include "formats/io/input_reader.hpp"
#include "formats/io/overwrite_check.hpp"

namespace bookctl {
namespace {

/// Throws `book::Error` if one of `settings` is neither its default nor that of the checkpoint.
prediction::ModelFile read_checkpoint(const std::filesystem::path& path,
                                      const prediction::TrainingSettings& settings) {
    prediction::ModelFile checkpoint = prediction::read_model_file(path);
    if (!checkpoint.training_state)
        throw book::Error(book::ErrorCode::bad_input, path.string() + " is not a checkpoint");
    const prediction::TrainingState& state = *checkpoint.training_state;
    const prediction::TrainingSettings defaults;
    const auto check_setting = [&](std::string_view name, const auto& value, const auto& default_value,
                                   const auto& stored_value) {
        if (value == default_value || value == stored_value) return;
        throw book::Error(
            book::ErrorCode::invalid_argument,
            fmt::format("{} has another {}, which cannot change when resuming", path.string(), name));
    };
    check_setting("design", settings.design, defaults.design, checkpoint.model.design);
    check_setting("seed", settings.seed, defaults.seed, state.seed);
    check_setting("position limit", settings.max_position_count, defaults.max_position_count,
                  state.max_position_count);
    check_setting("time limit", settings.max_seconds, defaults.max_seconds, state.max_milliseconds / 1000);
    return checkpoint;
}

/// If the user omits the model's name, `path` is the first file of games.
void reject_other_content(const std::filesystem::path& path) {
    if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return;
    try {
        prediction::read_model_file(path);
    } catch (const book::Error& error) {
        if (error.code() == book::ErrorCode::damaged || error.code() == book::ErrorCode::newer_format) return;
        if (error.code() != book::ErrorCode::bad_input) throw;
        throw book::Error(
            book::ErrorCode::already_exists,
            path.string() + " exists and is not a model; name the model first and then the games");
    }
}

/// Returns the checkpoint to resume, or an empty file.
prediction::ModelFile prepare_model_files(const TrainModelOptions& options,
                                          const formats::InputList& inputs) {
    const auto input_paths = formats::get_input_paths(inputs);
    const std::filesystem::path checkpoint_path = get_checkpoint_path(options.path);
    for (const std::filesystem::path& path : {options.path, checkpoint_path})
        formats::check_overwrite(path, input_paths, /*force=*/true);
    reject_other_content(options.path);
    if (!options.resume && !options.force && std::filesystem::exists(checkpoint_path)) {
        throw formats::ProtectedFileError(
            fmt::format("{} holds an unfinished training; resume it", checkpoint_path.string()));
    }
    formats::check_new_file(options.path, input_paths, options.force);
    return options.resume ? read_checkpoint(checkpoint_path, options.settings) : prediction::ModelFile();
}

}  // namespace

std::filesystem::path get_checkpoint_path(const std::filesystem::path& model_path) {
    return model_path.string() + ".checkpoint";
}

TrainModelResult train_model(const TrainModelOptions& options) {
    const formats::InputList inputs = formats::expand_inputs(options.inputs);
    prediction::ModelFile file = prepare_model_files(options, inputs);
    const prediction::GameSet games = prediction::read_game_set(inputs, options.reading);
    const auto write_checkpoint = [&](const prediction::Model& model, const prediction::TrainingState& state,
                                      const prediction::TrainingReport& report) {
        write_model_file(get_checkpoint_path(options.path), model, &state);
        if (options.on_checkpoint) options.on_checkpoint(report);
    };
    const prediction::TrainingReport report = train_network(
        games, options.settings,
        {options.reading.threads, options.checkpoint_seconds, options.on_step, write_checkpoint}, file);
    TrainModelResult result{games.counts, report, file.model.elo_range, file.model.parameters.size()};
    if (result.is_complete()) {
        write_model_file(options.path, file.model);
        std::filesystem::remove(get_checkpoint_path(options.path));
    }
    return result;
}

}  // namespace bookctl
