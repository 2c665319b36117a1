#include "formats/import/import.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/info.h>

#include "book/error.hpp"
#include "editing/pruning.hpp"
#include "editing/unfinished_games.hpp"
#include "formats/import/archived_books.hpp"
#include "formats/import/external_book.hpp"
#include "formats/import/import_worker.hpp"
#include "formats/import/move_count_aggregator.hpp"
#include "formats/import/posting_aggregator.hpp"
#include "formats/import/table_writer.hpp"
#include "formats/io/parallel_zstd_source.hpp"
#include "formats/pgn/parallel_reader.hpp"
#include "formats/split/split.hpp"
#include "formats/split/split_file.hpp"
#include "formats/stored_games/game_query.hpp"
#include "formats/stored_games/maintenance.hpp"
#include "storage/game_ratings.hpp"
#include "storage/games/game_tables.hpp"
#include "storage/undo.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;

/// The allocation of `ImportOptions::memory`.
struct MemoryBudget {
    static constexpr std::size_t kBaseBytes = std::size_t{24} << 20;  ///< Code, libraries and decompression.
    /// Chunks, token caches and a partly used slab.
    static constexpr std::size_t kBytesPerThread = std::size_t{4} << 20;
    /// A second partly used slab, a block of games and the state of its compression.
    static constexpr std::size_t kStorageBytesPerThread = std::size_t{4} << 20;
    /// Per record during the sort: two copies, the sort's bins, and the record and its page in each pending
    /// job.
    static constexpr std::size_t kBytesPerSortedRecord =
        2 * sizeof(MoveCountRecord) + 16 + 2 * 32 * kJobsPerThread;

    explicit MemoryBudget(const ImportOptions& options) {
        std::size_t available_bytes = options.memory - std::min(options.memory, kBaseBytes);
        const auto core_count = static_cast<std::size_t>(tbb::info::default_concurrency());
        const std::size_t requested_threads =
            options.threads > 0 ? static_cast<std::size_t>(options.threads) : core_count;
        const std::size_t fixed_bytes = kBytesPerThread + (options.store_games ? kStorageBytesPerThread : 0);
        threads = std::clamp<std::size_t>(available_bytes / (2 * fixed_bytes), 1,
                                          std::min(requested_threads, core_count));
        parallel_frame_count = std::min(threads, available_bytes / 4 / kReadAheadBytesPerFrame);
        if (parallel_frame_count > 1) available_bytes -= parallel_frame_count * kReadAheadBytesPerFrame;
        const std::size_t bytes_per_thread =
            available_bytes / threads - std::min(available_bytes / threads, fixed_bytes);
        buffer_bytes = bytes_per_thread / 5 * (options.store_games ? 2 : 4);
        max_sorted_records = bytes_per_thread / 5 / kBytesPerSortedRecord;
    }

    std::size_t threads;
    std::size_t parallel_frame_count;  ///< The zstd frames that are decoded at once.
    std::size_t buffer_bytes;          ///< For each spill buffer.
    std::size_t max_sorted_records;
};

fs::path get_spill_directory(const book::Store& store) {
    return store.path().empty() ? fs::temp_directory_path() : store.path().parent_path();
}

/// Throws `GamesNotStoredError` if `store` would be left with only some of its games stored.
bool must_store_games(book::Store& store, const ImportOptions& options) {
    if (store.is_new()) return options.store_games;
    const book::Snapshot snapshot(store);
    if (options.store_games && !options.replace) require_no_unstored_games(store);
    return options.store_games || book::stores_games(store);
}

bool has_counted_move(book::Store& store) {
    for (book::Cursor<book::Table::moves> cursor(store); cursor.next();) {
        if (has_games(cursor.records())) return true;
    }
    return false;
}

/// Throws `ExistingCountsError` if the threshold `options.prune_below` would not see all the games of a move.
void check_prunable(book::Store& store, const ImportOptions& options) {
    if (options.prune_below <= 1 || options.replace || store.is_new()) return;
    const book::Snapshot snapshot(store);
    if (store.get_metadata().game_count > 0 || has_counted_move(store))
        throw ExistingCountsError(store.name());
}

ConversionOptions make_conversion_options(const book::Store& store, const ImportOptions& options) {
    return {options.memory, get_spill_directory(store), [&options](std::uint64_t done, std::uint64_t total) {
                if (options.on_progress)
                    options.on_progress({ImportProgress::Phase::reading, done, total, 0});
            }};
}

bool has_game_counts(const ConvertedBook& external_book) {
    bool has_counts = false;
    external_book.read_batches([&](const MoveBatch& moves, const AnnotationBatch& /*annotations*/) {
        for (book::BatchCursor cursor(moves); !has_counts && cursor.next();)
            has_counts = has_games(cursor.records());
    });
    return has_counts;
}

class Importer {
public:
    Importer(book::Store& store, const ImportOptions& options, const MemoryBudget& budget)
        : store_(&store),
          options_(&options),
          budget_(budget),
          duplicate_index_(store, options.replace, get_spill_directory(store)),
          workers_([this] { return make_worker(); }) {
        if (options.store_games) game_spool_.emplace(get_spill_directory(store));
    }

    /// Counts the games of `inputs`, and appends the books in their archives to `books`.
    void read(InputList inputs, std::vector<ConvertedBook>& books) {
        struct ChunkCounts {
            GameCounts games;
            std::optional<std::string> ended_file;
        };
        ArchivedBooks archived_books(make_conversion_options(*store_, *options_));
        if (inputs.size() == 1 && inputs.front().name() != "-") input_name_ = inputs.front().name();
        GameCounts file_counts;
        read_in_parallel<ChunkCounts>(
            std::move(inputs), options_->strict, options_->on_diagnostic,
            [&](const Chunk& chunk, ChunkCounts& counts, std::vector<ParseError>& parse_errors) {
                counts = {workers_.local().count_games(chunk, parse_errors),
                          chunk.ends_file() ? std::optional(chunk.file()) : std::nullopt};
            },
            [&](const ChunkCounts& counts, std::uint64_t done, std::uint64_t total) {
                report_.games += counts.games;
                file_counts += counts.games;
                if (counts.ended_file) {
                    if (file_counts.variation_move_count > file_counts.main_line_move_count)
                        report_.annotated_files.push_back(*counts.ended_file);
                    file_counts = {};
                }
                report_progress(ImportProgress::Phase::reading, done, total);
            },
            [&](const BookMember& member) { archived_books.add_member(member); },
            budget_.parallel_frame_count);
        read_archived_books(archived_books, books);
    }

    void read_part(std::span<const fs::path> files, std::size_t part, std::uint64_t total) {
        struct Job {
            std::string block;
            GameCounts counts;
        };
        std::optional<SplitReader> reader;
        std::uint64_t done = 0;
        run_pipeline<Job>(
            [&](Job& job) {
                for (; !reader || !reader->next(job.block); files = files.subspan(1)) {
                    if (files.empty()) return false;
                    reader.emplace(files.front(), part);
                    if (options_->store_games && !reader->has_whole_games()) {
                        throw book::Error(
                            book::ErrorCode::bad_input,
                            fmt::format("{} stores its games, but {} was split without whole games",
                                        store_->name(), files.front().string()));
                    }
                }
                return true;
            },
            [&](Job& job) { job.counts = workers_.local().count_encoded_games(job.block); },
            [&](Job& job) {
                report_.games += job.counts;
                report_progress(ImportProgress::Phase::reading, done += job.block.size(), total);
            });
    }

    /// If `requires_games` is set, `books` alone are not sufficient input.
    ImportReport write(std::span<const ConvertedBook> books, bool requires_games) {
        const GameCounts& games = report_.games;
        const bool has_game_inputs =
            requires_games || books.empty() || games.counted + games.duplicates + games.filtered > 0;
        if (has_game_inputs && games.counted + games.duplicates == 0)
            throw book::Error(book::ErrorCode::bad_input, describe_no_usable_games());
        if (options_->store_games && std::ranges::any_of(books, has_game_counts)) {
            throw book::Error(book::ErrorCode::bad_input,
                              "an external book has counts without games, which " + store_->name() +
                                  " cannot take because it stores its games; import it into another book");
        }
        if (options_->prune_below > 1 && std::ranges::any_of(books, has_game_counts)) {
            throw book::Error(book::ErrorCode::bad_input,
                              "the counts of an external book cannot be pruned during an import; import it, "
                              "and then prune " +
                                  store_->name());
        }
        report_.has_missing_counts = games.counted + games.duplicates > 0 && !options_->replace &&
                                     !store_->is_new() && has_incomplete_counts(*store_);
        report_.metadata = store_->get_metadata();
        if (games.counted == 0 && books.empty()) return report_;

        report_progress(ImportProgress::Phase::writing, 0, 1);
        using enum book::Transaction::Kind;
        book::Transaction transaction(*store_, options_->undoable ? undoable : permanent, options_->command);
        if (options_->precondition) options_->precondition(*store_);
        // Another import may have changed the book since `run_importer` checked it.
        if (must_store_games(*store_, *options_) != options_->store_games) throw ConcurrentImportError();
        check_prunable(*store_, *options_);
        if (transaction.metadata().position_count == 0 && !has_game_inputs)
            set_default_mode(transaction, books);
        const auto write_games = [&] {
            for (const ConvertedBook& external_book : books) {
                import_external_book(transaction, external_book);
                report_.external_move_count += external_book.move_count;
                report_.invalid_record_count += external_book.invalid_record_count;
            }
            if (game_spool_) write_stored_games(transaction, *game_spool_);
            duplicate_index_.write(transaction, options_->plies, options_->keep_duplicates);
            write_roots(transaction);
            write_counts(transaction, store_->is_new() && books.empty() ? options_->move_stream : nullptr);
        };
        const bool must_keep_counts = options_->prune_below > 1 && has_counted_move(*store_);
        options_->replace ? replace_counts(transaction, write_games) : write_games();
        if (must_keep_counts && !has_counted_move(*store_)) {
            throw book::Error(
                book::ErrorCode::bad_input,
                fmt::format("no move has {} games, so {} would lose all its counts; lower the threshold",
                            options_->prune_below, store_->name()));
        }
        if (options_->prune_below > 1 && games.counted > 0)
            transaction.set_count_effect(book::LogEntry::CountEffect::incomplete);
        if (games.counted == 0 && books.empty()) return report_;  // All were superseded; rolls back.
        if (games.counted > 0) update_outdated_ratings(transaction);
        report_.metadata = transaction.metadata();
        report_.is_move_stream_complete = streamed_moves_revision_ == report_.metadata.moves_revision;
        transaction.commit(
            has_game_inputs
                ? fmt::format("{} game{} counted", fmt::group_digits(games.counted),
                              games.counted == 1 ? "" : "s")
                : fmt::format("{} moves imported", fmt::group_digits(report_.external_move_count)));
        return report_;
    }

private:
    ImportWorker make_worker() {
        const fs::path directory = get_spill_directory(*store_);
        std::unique_ptr<ImportWorker::GameOutput> game_output;
        if (game_spool_) {
            game_output = std::make_unique<ImportWorker::GameOutput>(
                GameBlockWriter(*game_spool_),
                PartitionedSpillBuffer<book::Posting>(budget_.buffer_bytes, directory));
        }
        return {*options_, duplicate_index_, MoveCountBuffer(budget_.buffer_bytes, directory),
                std::move(game_output)};
    }

    void read_archived_books(const ArchivedBooks& archived_books, std::vector<ConvertedBook>& books) {
        std::vector<std::string>& errors = report_.skipped_book_errors;
        for (ArchivedBooks::MemberBook& member : archived_books.read_all(errors)) {
            books.push_back(std::move(member.content));
            if (member.has_other_editions) report_.selected_editions.push_back(std::move(member.name));
        }
        if (!errors.empty() && (options_->strict || (books.empty() && report_.games.get_total_count() == 0)))
            throw book::Error(book::ErrorCode::bad_input, errors.front());
    }

    void write_counts(book::Transaction& transaction, MoveStream* move_stream) {
        const std::span<const book::Key> unfinished_games = options_->keep_duplicates
                                                                ? std::span<const book::Key>()
                                                                : duplicate_index_.unfinished_fingerprints();
        // A superseded game must not count toward the threshold, so its positions are pruned last.
        const std::vector<book::Key> deferred_keys = options_->prune_below > 1
                                                         ? list_counted_positions(*store_, unfinished_games)
                                                         : std::vector<book::Key>();
        write_moves(transaction, deferred_keys, move_stream);
        if (move_stream != nullptr) streamed_moves_revision_ = transaction.metadata().moves_revision;
        if (!unfinished_games.empty()) remove_superseded_games(transaction, unfinished_games);
        if (options_->prune_below <= 1) return;
        MoveBatch batch;
        for (const book::Key key : deferred_keys) {
            std::vector<book::MoveEntry> entries = store_->get_entries(key);
            prune_and_rate(entries, options_->prune_below);
            batch.add(key, entries);
        }
        transaction.put(batch);
        prune_game_index(transaction);
    }

    void remove_superseded_games(book::Transaction& transaction,
                                 std::span<const book::Key> unfinished_games) {
        const bool is_incomplete = !options_->replace && has_incomplete_counts(*store_);
        const auto old_limits = read_ply_limits(unfinished_games);
        for (const book::Key fingerprint : book::remove_superseded_games(
                 transaction, unfinished_games, is_incomplete, options_->unique_move_filter)) {
            if (duplicate_index_.is_claimed_unfinished_game(fingerprint)) {
                --report_.games.counted;
                ++report_.games.duplicates;
            } else {
                ++report_.superseded_game_count;
            }
        }
        if (game_spool_ && read_ply_limits(unfinished_games) != old_limits)
            retire_superseded_games(transaction);
    }

    std::vector<DuplicateGameIndex::PlyLimits> read_ply_limits(std::span<const book::Key> fingerprints) {
        std::vector<DuplicateGameIndex::PlyLimits> limits;
        for (const book::Key fingerprint : fingerprints)
            limits.push_back(
                store_->get<book::Table::games>(fingerprint).value_or(book::ImportedGame{}).plies);
        return limits;
    }

    void report_progress(ImportProgress::Phase phase, std::uint64_t done, std::uint64_t total) const {
        if (options_->on_progress)
            options_->on_progress({phase, done, total, report_.games.get_total_count()});
    }

    [[nodiscard]] std::string describe_no_usable_games() const {
        const GameCounts& games = report_.games;
        if (games.get_total_count() == 0)
            return fmt::format("no usable game: {} contains no PGN game with moves", input_name_);
        std::string advice = games.filter_report.format_error_suffix();
        if (advice.empty() && games.filtered > 0)
            advice = "; relax the filters, which also reject a game that lacks the tag they test";
        return fmt::format("no usable game: {} filtered out, {} skipped{}", games.filtered,
                           games.get_skipped_count(), advice);
    }

    void write_roots(book::Transaction& transaction) {
        for (const ImportWorker& worker : workers_) {
            book::RecordBatch<book::Table::roots> batch;
            for (const auto& [key, fen] : worker.roots()) batch.add(key, book::RootPosition{fen});
            transaction.merge(batch);
        }
    }

    void write_stored_games(book::Transaction& transaction, GameSpool& spool) {
        if (options_->replace) clear_stored_games(transaction);
        std::vector<const PartitionedSpillBuffer<book::Posting>*> spill_buffers;
        for (ImportWorker& worker : workers_) {
            worker.game_output()->blocks.flush();
            spill_buffers.push_back(&worker.game_output()->postings);
        }
        const BucketSizes bucket_sizes = count_bucket_sizes<book::Posting>(spill_buffers);
        const std::vector<KeyRange> ranges = plan_key_ranges(bucket_sizes, budget_.max_sorted_records);
        index_range_count_ = ranges.size();
        tbb::enumerable_thread_specific<PostingAggregator> aggregators(
            PostingAggregator(spool.write(transaction), budget_.max_sorted_records, options_->prune_below));
        book::GameIndexWriter index_writer(
            transaction, std::ranges::fold_left(bucket_sizes, std::uint64_t{0}, std::plus{}));
        run_indexed_pipeline<std::vector<book::IndexBatch>>(
            ranges.size(),
            [&](std::size_t index, auto& batches) {
                batches = aggregators.local().aggregate(spill_buffers, ranges[index]);
            },
            [&](std::size_t index, const auto& batches) {
                for (const book::IndexBatch& batch : batches) index_writer.append(batch);
                // The moves, which follow, have about as many ranges.
                report_progress(ImportProgress::Phase::writing, index + 1, 2 * ranges.size());
            });
    }

    /// The positions `exempt_keys` are not pruned. `move_stream` may be null.
    void write_moves(book::Transaction& transaction, std::span<const book::Key> exempt_keys,
                     MoveStream* move_stream) {
        std::vector<const PartitionedSpillBuffer<MoveCountRecord>*> spill_buffers;
        for (ImportWorker& worker : workers_) {
            worker.spill_buffer().flush_cache();
            spill_buffers.push_back(&worker.spill_buffer());
            report_.spilled_run_count += worker.spill_buffer().run_count();
        }
        const BucketSizes bucket_sizes = count_bucket_sizes<MoveCountRecord>(spill_buffers);
        const std::vector<KeyRange> ranges = plan_key_ranges(bucket_sizes, budget_.max_sorted_records);
        transaction.expect_positions(std::ranges::fold_left(bucket_sizes, std::uint64_t{0}, std::plus{}));
        tbb::enumerable_thread_specific<MoveCountAggregator> aggregators(options_->prune_below, exempt_keys);
        std::vector<std::string> encoded_ranges(move_stream != nullptr ? ranges.size() : 0);
        write_key_ranges<book::Table::moves>(
            transaction, ranges,
            [&](std::size_t index, MoveBatch& batch) {
                aggregators.local().aggregate(spill_buffers, ranges[index], batch);
                if (move_stream != nullptr) move_stream->encode(batch, encoded_ranges[index]);
            },
            [&](std::size_t index) {
                if (move_stream != nullptr) move_stream->write(std::exchange(encoded_ranges[index], {}));
                report_progress(ImportProgress::Phase::writing, index_range_count_ + index + 1,
                                index_range_count_ + ranges.size());
            });
    }

    book::Store* store_;
    const ImportOptions* options_;
    MemoryBudget budget_;
    DuplicateGameIndex duplicate_index_;
    std::optional<GameSpool> game_spool_;  ///< Set if the games are stored.
    std::size_t index_range_count_ = 0;    ///< For the progress.
    tbb::enumerable_thread_specific<ImportWorker> workers_;
    std::optional<std::uint64_t> streamed_moves_revision_;  ///< When the move stream ended.
    ImportReport report_;
    std::string input_name_ = "the input";  ///< For error messages.
};

bool may_be_archive(const Input& input) {
    return has_archive_extension(input.name()) || !fs::path(input.name()).has_extension();
}

/// Returns the external books under the directories among `inputs`, except those that are inputs themselves.
std::vector<fs::path> list_ignored_books(const InputList& inputs) {
    std::vector<fs::path> paths;
    for (const Input& input : inputs) {
        std::error_code error;
        if (input.is_path() && input.name() != "-" && fs::is_directory(input.name(), error))
            paths.append_range(list_external_books(input.name()));
    }
    std::erase_if(paths, [&](const fs::path& path) {
        return std::ranges::contains(inputs, path.string(), &Input::name);
    });
    return paths;
}

bool is_rereadable(const Input& input) {
    std::error_code error;
    return input.is_path() && input.name() != "-" && fs::is_regular_file(input.name(), error);
}

/// Returns `run(importer)`. If `can_retry` is set, starts again after each `ConcurrentImportError`. The loop
/// ends, because each such error means that another import has stored some of the games.
template <class Run>
ImportReport run_importer(book::Store& store, ImportOptions options, bool can_retry, Run run) {
    while (true) {
        options.store_games = must_store_games(store, options);
        check_prunable(store, options);
        const MemoryBudget budget(options);
        try {
            return tbb::task_arena(static_cast<int>(budget.threads)).execute([&] {
                Importer importer(store, options, budget);
                return run(importer);
            });
        } catch (const ConcurrentImportError&) {
            if (!can_retry) throw;
            options.on_diagnostic = [](const Diagnostic& /*already_reported*/) {};
        }
    }
}

}  // namespace

std::uint64_t GameCounts::get_skipped_count() const noexcept {
    return std::ranges::fold_left(skipped_by_error, std::uint64_t{0}, std::plus{});
}

void GameCounts::count_termination(const PgnGame& game, const GameFilter& filter) {
    if (!filter.terminations.empty() && has_unrecognized_termination(game))
        ++unrecognized_terminations[game.tags.get_text(Tag::termination)];
}

GameCounts& GameCounts::operator+=(const GameCounts& other) {
    counted += other.counted;
    duplicates += other.duplicates;
    filtered += other.filtered;
    main_line_move_count += other.main_line_move_count;
    variation_move_count += other.variation_move_count;
    for (std::size_t code = 0; code < skipped_by_error.size(); ++code)
        skipped_by_error[code] += other.skipped_by_error[code];
    for (const auto& [value, count] : other.unrecognized_terminations)
        unrecognized_terminations[value] += count;
    filter_report += other.filter_report;
    return *this;
}

ImportReport import_files(book::Store& store, const InputList& inputs, const ImportOptions& options) {
    if (options.plies < 1 || options.plies > book::ImportedGame::kMaxPlies) {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            fmt::format("plies must be from 1 to {}, got {}", book::ImportedGame::kMaxPlies, options.plies));
    }
    InputList game_files = expand_inputs(inputs);
    std::vector<fs::path> ignored_books = list_ignored_books(inputs);
    std::vector<ConvertedBook> books =
        read_external_books(game_files, make_conversion_options(store, options));
    std::erase_if(game_files, is_external_book);
    const std::size_t book_file_count = books.size();
    ImportReport report =
        run_importer(store, options, std::ranges::all_of(game_files, is_rereadable), [&](Importer& importer) {
            books.resize(book_file_count);  // Discards the archived books of an earlier attempt.
            importer.read(game_files, books);
            return importer.write(books, options.replace || !std::ranges::all_of(game_files, may_be_archive));
        });
    report.ignored_books = std::move(ignored_books);
    return report;
}

ImportReport gather_part(book::Store& store, std::span<const fs::path> files, std::size_t part,
                         ImportOptions options) {
    int parts = 0;
    std::uint64_t bytes = 0;
    for (const fs::path& file : files) {
        const SplitReader reader(file, part);
        if (parts != 0 && (reader.parts() != parts || reader.plies() != options.plies ||
                           reader.has_whole_games() != options.store_games)) {
            throw book::Error(book::ErrorCode::bad_input,
                              fmt::format("{} and {} were split with different part counts or ply limits, or "
                                          "only one has whole games",
                                          files.front().string(), file.string()));
        }
        parts = reader.parts();
        options.plies = reader.plies();
        options.store_games = reader.has_whole_games();
        bytes += reader.get_part_size();
    }
    if (bytes == 0) throw book::Error(book::ErrorCode::bad_input, "no usable game: this part is empty");
    return run_importer(store, options, /*can_retry=*/true, [&](Importer& importer) {
        importer.read_part(files, part, bytes);
        return importer.write({}, true);
    });
}

}  // namespace formats
