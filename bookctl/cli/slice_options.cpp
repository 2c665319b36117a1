#include "cli/slice_options.hpp"

#include "base/quote.hpp"
#include "cli/output.hpp"

namespace bookctl {

void declare_slice(OptionRegistry& registry, book::KeyPartition& slice, std::uint32_t max_count,
                   const std::string& help) {
    registry.add_option("--slice", "K/N", help, [&slice, max_count](const std::string& text) {
        const std::size_t slash_index = text.find('/');
        if (slash_index == std::string::npos)
            throw_usage_error(book::quote(text) + " is not K/N, such as 3/16");
        const std::int64_t count = OptionRegistry::parse_number(text.substr(slash_index + 1), 1, max_count);
        const std::int64_t number = OptionRegistry::parse_number(text.substr(0, slash_index), 1, count);
        slice = {static_cast<std::uint32_t>(number - 1), static_cast<std::uint32_t>(count)};
    });
}

void print_new_book_size(const std::filesystem::path& path, const book::BookMetadata& metadata,
                         bool as_json) {
    if (as_json) return print_json({{"positions", metadata.position_count}, {"moves", metadata.move_count}});
    fmt::print("{}\n", format_book_size(path, metadata.move_count, metadata.position_count));
}

}  // namespace bookctl
