// Probes through the library, beside the two ways in which engines usually read a Polyglot book.
// Usage: bench_library BOOK BIN COPY_OF_BOOK SMALL_BOOK, where BIN has the moves of BOOK. The books learn
// games.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <fstream>

#include "book/book.h"
#include "book/book.hpp"
#include "formats/io/input_reader.hpp"
#include "learning/learning.hpp"
#include "storage/polyglot_entry.hpp"

namespace {

using book::PolyglotEntry;
constexpr std::size_t kEntryBytes = sizeof(PolyglotEntry::Bytes);

struct BenchmarkFixture {
    std::string book;
    std::string bin;
    std::vector<PolyglotEntry> entries;
    std::vector<book::Key> keys;  ///< Random positions of the book; too many to fit in a CPU cache.

    BenchmarkFixture(std::string book_file, std::string bin_file)
        : book(std::move(book_file)), bin(std::move(bin_file)) {
        const std::string bytes = formats::read_file(bin);
        for (std::size_t offset = 0; offset < bytes.size(); offset += kEntryBytes)
            entries.push_back(PolyglotEntry::from_bytes(bytes.data() + offset));
        book::Rng rng(1);
        keys.resize(std::size_t{1} << 21);
        for (book::Key& key : keys) key = entries[rng() % entries.size()].key;
    }
};

/// `probe(key)` returns the number of moves found.
template <class Probe>
void time_probes(benchmark::State& state, const BenchmarkFixture& fixture, Probe probe) {
    std::size_t next = 0;
    for ([[maybe_unused]] auto iteration : state) {
        if (probe(fixture.keys[next++ % fixture.keys.size()]) == 0)
            state.SkipWithError("a position was not found");
    }
}

void seek_and_read(benchmark::State& state, const BenchmarkFixture* fixture) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(fixture->bin.c_str(), "rb"), std::fclose);
    const auto read_key = [&](std::size_t entry_index) {
        PolyglotEntry::Bytes bytes{};
        std::fseek(file.get(), static_cast<long>(entry_index * kEntryBytes), SEEK_SET);
        return std::fread(bytes.data(), kEntryBytes, 1, file.get()) == 1
                   ? PolyglotEntry::from_bytes(bytes.data()).key
                   : 0;
    };
    time_probes(state, *fixture, [&](book::Key key) {
        std::size_t low = 0;
        for (std::size_t high = fixture->entries.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            read_key(middle) < key ? low = middle + 1 : high = middle;
        }
        std::size_t found = 0;
        while (read_key(low + found) == key) ++found;
        return found;
    });
}

void lower_bound(benchmark::State& state, const BenchmarkFixture* fixture) {
    time_probes(state, *fixture, [&](book::Key key) {
        std::size_t found = 0;
        for (auto entry = std::ranges::lower_bound(fixture->entries, key, {}, &PolyglotEntry::key);
             entry != fixture->entries.end() && entry->key == key; ++entry)
            ++found;
        return found;
    });
}

void probe_cpp(benchmark::State& state, const BenchmarkFixture* fixture, const book::Book* book) {
    std::vector<book::Choice> choices;
    time_probes(state, *fixture, [&](book::Key key) {
        book->probe(key, choices);
        return choices.size();
    });
}

void probe_c(benchmark::State& state, const BenchmarkFixture* fixture, book_handle* handle) {
    std::array<book_move, 64> moves{};
    time_probes(state, *fixture,
                [&](book::Key key) { return book_probe(handle, key, moves.data(), moves.size()); });
}

void open_pick_close(benchmark::State& state, const std::string& file) {
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(book::Book(file).pick(book::Game()));
}

void learn_one_game(benchmark::State& state, const std::string& file) {
    const book::Game game = book::Game::parse(
        "", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7 Qd2 O-O O-O-O Nbd7");
    book::Book book(file);
    bool won = false;
    for ([[maybe_unused]] auto iteration : state) {
        won = !won;
        book.learn(game, book::Color::white, won ? book::Result::white_wins : book::Result::black_wins);
    }
}

/// Returns the growth in resident memory from opening `file`, playing a line and learning that game.
std::size_t measure_resident_growth(const std::string& file) {
    const auto read_resident_bytes = [] {
        std::size_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return pages * 4096;
    };
    const std::size_t before = read_resident_bytes();
    book::Book book(file);
    book::Game game;
    while (const std::optional<book::Move> move = book.pick(game)) game.play(*move);
    book.learn(game, book::Color::white, book::Result::draw);
    return read_resident_bytes() - before;
}

}  // namespace

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    const std::vector<std::string> files(argv + 1, argv + argc);
    benchmark::AddCustomContext("resident_growth", std::to_string(measure_resident_growth(files.at(0))));

    const BenchmarkFixture fixture(files.at(0), files.at(1));
    const book::Book from_file(fixture.book);
    const book::Book preloaded(fixture.book, {.preload = true});
    using Handle = std::unique_ptr<book_handle, void (*)(book_handle*)>;
    const Handle c_from_file(book_open(fixture.book.c_str(), 0), book_close);
    const Handle c_preloaded(book_open(fixture.book.c_str(), BOOK_PRELOAD), book_close);

    benchmark::RegisterBenchmark("seek_and_read", seek_and_read, &fixture);
    benchmark::RegisterBenchmark("file_cpp", probe_cpp, &fixture, &from_file);
    benchmark::RegisterBenchmark("file_c", probe_c, &fixture, c_from_file.get());
    benchmark::RegisterBenchmark("lower_bound", lower_bound, &fixture);
    benchmark::RegisterBenchmark("preloaded_cpp", probe_cpp, &fixture, &preloaded);
    benchmark::RegisterBenchmark("preloaded_c", probe_c, &fixture, c_preloaded.get());
    // Uses copies that no other handle has open, so that each open and close pays the full cost.
    for (const auto& [size, file] : {std::pair{"large", files.at(2)}, {"small", files.at(3)}}) {
        benchmark::RegisterBenchmark((std::string("open_") + size).c_str(), open_pick_close, file)
            ->UseRealTime();
        benchmark::RegisterBenchmark((std::string("learn_") + size).c_str(), learn_one_game, file)
            ->UseRealTime();
    }
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
