#include "formats/split/split.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "book/error.hpp"
#include "formats/import/external_book.hpp"
#include "formats/import/game_selector.hpp"
#include "formats/io/output_file.hpp"
#include "formats/parallel/thread_limit.hpp"
#include "formats/pgn/parallel_reader.hpp"
#include "formats/split/split_file.hpp"
#include "formats/stored_games/stored_game.hpp"

namespace formats {
namespace {

/// The encoded games of one chunk.
struct EncodedGames {
    struct RecordHeader {
        std::size_t part;
        std::size_t size;
    };

    GameCounts counts;
    book::ByteWriter bytes;
    std::vector<RecordHeader> record_headers;
};

/// All versions of a game have the same pairing. Without one, it uses the low bits of the fingerprint,
/// because an import shards its games by the high bits.
std::size_t get_part_index(const GameIdentity& identity, int parts) noexcept {
    const std::uint64_t pairing = identity.signature.pairing;
    return (pairing != 0 ? pairing : identity.fingerprint >> 2) % static_cast<std::uint64_t>(parts);
}

class GameEncoder {
public:
    void encode(const Chunk& chunk, const SplitOptions& options, EncodedGames& encoded,
                std::vector<ParseError>& parse_errors) {
        encoded.counts = {};
        encoded.bytes.truncate();
        encoded.record_headers.clear();
        selector_.for_each_selected_game(chunk, options.import.filter, header_, encoded.counts, parse_errors,
                                         [&](const PgnGame& game) { return encode(game, options, encoded); });
    }

private:
    std::optional<ParseError> encode(const PgnGame& game, const SplitOptions& options,
                                     EncodedGames& encoded) {
        if (std::optional<ParseError> parse_error =
                read_main_line(game, static_cast<std::size_t>(options.import.plies), line_))
            return parse_error;
        const std::size_t before = encoded.bytes.size();
        encode_game(header_, line_.moves, encoded.bytes);
        if (options.import.store_games) {
            make_game_record(game, header_.start, record_);
            write_game_record(encoded.bytes, record_);
        }
        encoded.record_headers.push_back(
            {get_part_index(header_.identity, options.parts), encoded.bytes.size() - before});
        ++encoded.counts.counted;
        return std::nullopt;
    }

    GameSelector selector_;
    GameHeader header_;
    MainLine line_;
    book::GameRecord record_;
};

}  // namespace

std::vector<std::filesystem::path> list_split_inputs(std::span<const std::filesystem::path> paths) {
    std::vector<std::filesystem::path> files = expand_directories(paths);
    if (const auto other = std::ranges::find_if(files, is_external_book); other != files.end()) {
        throw book::Error(book::ErrorCode::bad_input,
                          other->string() + " is a book, which has no games to split; import it afterwards");
    }
    return files;
}

SplitReport split_games(const InputList& inputs, const SplitOptions& options, ByteSink& out) {
    const ImportOptions& import = options.import;
    if (options.parts < 1 || options.parts > SplitOptions::kMaxParts || import.plies < 1 ||
        import.plies > book::ImportedGame::kMaxPlies) {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            fmt::format("parts must be from 1 to {} and plies from 1 to {}, got {} and {}",
                        SplitOptions::kMaxParts, book::ImportedGame::kMaxPlies, options.parts, import.plies));
    }
    SplitWriter writer(out, options.parts, import.plies, import.store_games);
    SplitReport report{{}, std::vector<std::uint64_t>(static_cast<std::size_t>(options.parts))};
    tbb::enumerable_thread_specific<GameEncoder> encoders;
    const auto encode = [&](const Chunk& chunk, EncodedGames& encoded,
                            std::vector<ParseError>& parse_errors) {
        encoders.local().encode(chunk, options, encoded, parse_errors);
    };
    const auto write_parts = [&](const EncodedGames& encoded, std::uint64_t done, std::uint64_t total) {
        book::ByteReader bytes(encoded.bytes.view());
        for (const auto& [part, size] : encoded.record_headers) {
            writer.add(part, bytes.read_bytes(size));
            ++report.games_by_part[part];
        }
        report.games += encoded.counts;
        if (import.on_progress)
            import.on_progress({ImportProgress::Phase::reading, done, total, report.games.get_total_count()});
    };
    run_with_thread_limit(import.threads, [&] {
        read_in_parallel<EncodedGames>(inputs, import.strict, import.on_diagnostic, encode, write_parts);
    });
    writer.finish();
    return report;
}

SplitReport split_files(const std::filesystem::path& target, const InputList& inputs,
                        const SplitOptions& options) {
    if (has_gzip_extension(target)) {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            target.string() + " cannot be compressed, because reading a part requires random access");
    }
    OutputFile out(target);
    SplitReport report = split_games(inputs, options, out);
    out.commit();
    return report;
}

}  // namespace formats
