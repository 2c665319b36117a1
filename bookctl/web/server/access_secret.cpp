#include "web/server/access_secret.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdint>
#include <system_error>

#include "platform/private_file.hpp"
#include "platform/secure_random.hpp"

namespace bookctl {
namespace {

constexpr std::size_t kSecretByteCount = 16;

std::filesystem::path get_state_path(std::string_view name) {
    return platform::get_state_directory() / "bookctl" / name;
}

std::string generate_secret() {
    std::array<std::uint8_t, kSecretByteCount> bytes{};
    platform::fill_secure_random(bytes);
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<std::string> read_secret(const std::filesystem::path& path) {
    std::string text = platform::read_private_file(path).value_or("");
    if (text.ends_with('\n')) text.pop_back();
    if (text.size() != 2 * kSecretByteCount ||
        text.find_first_not_of("0123456789abcdef") != std::string::npos)
        return std::nullopt;
    return text;
}

}  // namespace

std::string load_access_secret(std::vector<std::string>& warnings) {
    using enum platform::IfExists;
    std::string new_secret = generate_secret();
    try {
        const std::filesystem::path path = get_state_path("web-secret");
        const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path));
        if (std::optional<std::string> secret = read_secret(path)) return *secret;
        // If several servers create the file simultaneously, all use the secret of the first.
        platform::write_private_file(path, new_secret + "\n", existed ? replace : keep);
        if (existed) {
            warnings.push_back(path.string() +
                               " was malformed or accessible to other users; it has a new "
                               "secret, so earlier bookmarks no longer work");
        }
        return read_secret(path).value_or(new_secret);
    } catch (const std::system_error& error) {
        warnings.push_back(fmt::format("{}; the URL is valid only until the server stops", error.what()));
        return new_secret;
    }
}

std::optional<std::string_view> strip_access_secret(std::string_view path, std::string_view secret) noexcept {
    if (!path.starts_with('/') || path.size() <= secret.size()) return std::nullopt;
    volatile int difference = 0;  // Prevents the compiler from ending the loop at the first mismatch.
    for (std::size_t i = 0; i < secret.size(); ++i) difference = difference | (path[i + 1] ^ secret[i]);
    path.remove_prefix(secret.size() + 1);
    if (difference != 0 || !(path.empty() || path.starts_with('/'))) return std::nullopt;
    return path;
}

std::optional<std::filesystem::path> write_redirect_file(const std::string& url) {
    try {
        std::filesystem::path path = get_state_path("open.html");
        platform::write_private_file(
            path, fmt::format("<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0; url={}\">\n", url),
            platform::IfExists::replace);
        return path;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

}  // namespace bookctl
