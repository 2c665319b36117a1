#include "engine/proxy/launcher.hpp"

#include <fmt/format.h>

#include <fstream>

#include "formats/io/output_file.hpp"
#include "platform/executable.hpp"

namespace bookctl {
namespace {

constexpr std::string_view kLauncherHeader =
    "#!/bin/sh\n# A UCI engine, written by `bookctl uci --launcher`.\n";

std::string shell_quote(std::string_view text) {
    std::string token = "'";
    for (const char c : text) token += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
    return token + '\'';
}

std::vector<std::string> resolve_engine_command(const EngineSpec& engine) {
    return translate_process_errors([&] { return platform::resolve_command(engine.command); });
}

/// Uses the absolute path, because the GUI's PATH may differ.
std::string format_engine_command(const EngineSpec& engine) {
    std::string command;
    for (const std::string& token : resolve_engine_command(engine))
        command += (command.empty() ? "" : " ") +
                   (token.empty() || token.find_first_of(" \t\n'\"\\$`|&;<>(){}*?[~#") != std::string::npos
                        ? shell_quote(token)
                        : token);
    return command;
}

bool is_launcher(const std::filesystem::path& path) {
    std::string header(kLauncherHeader.size(), '\0');
    std::ifstream(path).read(header.data(), std::ssize(header));
    return header == kLauncherHeader;
}

std::string format_launcher_flags(const UciProxyOptions& options) {
    std::string flags;
    const auto add_flag = [&](std::string_view name, const auto& value) {
        flags += fmt::format(" \\\n  {} {}", name, shell_quote(fmt::format("{}", value)));
    };
    if (!options.engine.command.empty()) add_flag("--engine", format_engine_command(options.engine));
    for (const uci::Option& option : options.engine.options)
        add_flag("--option", option.name + '=' + option.value);
    add_flag("--patience", std::chrono::ceil<std::chrono::seconds>(options.engine.timeout).count());
    if (options.name) add_flag("--name", *options.name);
    if (!options.book.empty()) add_flag("--book", absolute(options.book).string());
    for (const std::filesystem::path& lower_layer_path : options.lower_layer_paths)
        add_flag("--under", absolute(lower_layer_path).string());
    if (const ProxyModelOptions& model = options.model; !model.path.empty()) {
        add_flag("--model", absolute(model.path).string());
        if (model.elo) add_flag("--model-elo", *model.elo);
        if (!options.engine.command.empty()) add_flag("--model-plies", model.plies);
        add_flag("--model-temperature", model.temperature);
    }

    const book::Settings& settings = options.settings;
    if (settings.mode) add_flag("--mode", to_string(*settings.mode));
    if (settings.policy) add_flag("--policy", to_string(*settings.policy));
    if (settings.min_rating) add_flag("--min-rating", to_string(*settings.min_rating));
    if (settings.exponent) add_flag("--exponent", *settings.exponent);
    if (settings.depth != 0) add_flag("--depth", settings.depth);
    if (options.seed) add_flag("--seed", *options.seed);
    if (options.elo != 0) add_flag("--elo", options.elo);
    if (options.time_margin) add_flag("--time-margin", *options.time_margin);
    if (!options.learning) flags += " --no-learning";
    if (options.time_budget) flags += " --time-budget";
    return flags;
}

}  // namespace

void write_launcher(const std::filesystem::path& path, const UciProxyOptions& options) {
    namespace fs = std::filesystem;
    if (fs::exists(path) && !(fs::is_regular_file(path) && is_launcher(path)))
        throw book::Error(book::ErrorCode::invalid_argument,
                          path.string() + " exists and is not a launcher; choose another name");
    if (fs::exists(path) && !options.engine.command.empty() &&
        fs::equivalent(path, resolve_engine_command(options.engine).front()))
        throw book::Error(book::ErrorCode::invalid_argument, path.string() + " cannot be its own engine");
    formats::OutputFile file(path);
    file.write(fmt::format(
        "{}cd {} || exit\nexec {} uci{} \"$@\"\n", kLauncherHeader, shell_quote(fs::current_path().string()),
        shell_quote(platform::get_executable_path().string()), format_launcher_flags(options)));
    file.commit();
    fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
}

}  // namespace bookctl
