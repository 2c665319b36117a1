#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <new>
#include <optional>
#include <ranges>
#include <tuple>

#include "book/book.h"
#include "book/book.hpp"

struct book_handle {
    book::Book book;
    std::atomic<std::optional<book::Variant>> variant{};  ///< Declared for the FENs of all calls.
};

namespace {

using book::Error;
using book::ErrorCode;

struct LastError {
    book_error_code code = BOOK_ERROR_NONE;
    /// A fixed buffer, so that reporting an allocation failure does not allocate.
    std::array<char, 1024> message{};
};

LastError& get_last_error() noexcept {
    thread_local LastError last_error;
    return last_error;
}

void set_last_error(book_error_code code, std::string_view message) noexcept {
    LastError& last_error = get_last_error();
    last_error.code = code;
    last_error.message[message.copy(last_error.message.data(), last_error.message.size() - 1)] = '\0';
}

book_error_code to_c_error_code(ErrorCode code) noexcept {
    // There is no default case, so the compiler reports a new code that book.h lacks.
    switch (code) {
        case ErrorCode::invalid_argument: return BOOK_ERROR_INVALID_ARGUMENT;
        case ErrorCode::bad_input: return BOOK_ERROR_BAD_INPUT;
        case ErrorCode::not_found: return BOOK_ERROR_NOT_FOUND;
        case ErrorCode::not_a_book: return BOOK_ERROR_NOT_A_BOOK;
        case ErrorCode::newer_format: return BOOK_ERROR_NEWER_FORMAT;
        case ErrorCode::damaged: return BOOK_ERROR_DAMAGED;
        case ErrorCode::read_only: return BOOK_ERROR_READ_ONLY;
        case ErrorCode::busy: return BOOK_ERROR_BUSY;
        case ErrorCode::io: return BOOK_ERROR_IO;
        case ErrorCode::already_exists: return BOOK_ERROR_ALREADY_EXISTS;
        case ErrorCode::interrupted: return BOOK_ERROR_INTERRUPTED;
        case ErrorCode::engine_failure: return BOOK_ERROR_ENGINE_FAILURE;
    }
    return BOOK_ERROR_INTERNAL;
}

/// Returns the result of `call`. If it throws, sets the last error and returns -1.
template <class Call>
int catch_exceptions(Call call) noexcept {
    try {
        return static_cast<int>(call());
    } catch (const Error& error) {
        set_last_error(to_c_error_code(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        set_last_error(BOOK_ERROR_OUT_OF_MEMORY, "out of memory");
    } catch (const std::filesystem::filesystem_error& error) {
        set_last_error(BOOK_ERROR_IO, error.what());
    } catch (const std::exception& error) {
        set_last_error(BOOK_ERROR_INTERNAL, error.what());
    } catch (...) {
        set_last_error(BOOK_ERROR_INTERNAL, "unknown exception");
    }
    return -1;
}

template <class Pointee>
Pointee* require_non_null(Pointee* pointer, const char* parameter_name) {
    if (pointer == nullptr)
        throw Error(ErrorCode::invalid_argument, std::string(parameter_name) + " must not be null");
    return pointer;
}

book::Book& get_book(book_handle* handle) {
    return require_non_null(handle, "handle")->book;
}

std::filesystem::path to_path(const char* utf8) {
    const std::string_view text = require_non_null(utf8, "path");
    return std::u8string(text.begin(), text.end());
}

/// `handle` may be null.
book::Game parse_game(const book_handle* handle, const char* fen, const char* moves) {
    return book::Game::parse(fen == nullptr ? "" : fen, moves == nullptr ? "" : moves,
                             handle == nullptr ? std::nullopt : handle->variant.load());
}

void write_uci(const std::string& text, char* uci) {
    uci[text.copy(uci, sizeof(book_move::uci) - 1)] = '\0';
}

template <class Choices, class FormatMove>
std::size_t write_moves(const Choices& choices, book_move* out, int capacity, FormatMove format_move) {
    if (capacity < 0)
        throw Error(ErrorCode::invalid_argument, "capacity must be >= 0, got " + std::to_string(capacity));
    if (capacity > 0) require_non_null(out, "out");
    for (const book::Choice& choice : choices | std::views::take(capacity)) {
        *out = {{}, choice.move.code(), choice.rating.points(), choice.chance};
        write_uci(format_move(choice.move), out++->uci);
    }
    return choices.size();
}

int learn_game(book_handle* handle, const char* fen, const char* moves, int side, const char* result,
               const book::GameDetails& details) {
    return catch_exceptions([&] {
        if (side != BOOK_WHITE && side != BOOK_BLACK)
            throw Error(ErrorCode::invalid_argument,
                        "side must be BOOK_WHITE or BOOK_BLACK, got " + std::to_string(side));
        return get_book(handle)
            .learn(parse_game(handle, fen, moves), static_cast<book::Color>(side),
                   book::parse_result(require_non_null(result, "result")), details)
            .size();
    });
}

}  // namespace

book_handle* book_open(const char* path, unsigned flags) {
    std::unique_ptr<book_handle> handle;
    catch_exceptions([&] {
        if (flags > (BOOK_READ_ONLY | BOOK_PRELOAD | BOOK_CREATE))
            throw Error(ErrorCode::invalid_argument,
                        "flags must be a combination of BOOK_READ_ONLY, BOOK_PRELOAD and BOOK_CREATE, got " +
                            std::to_string(flags));
        const book::OpenOptions options{.read_only = (flags & BOOK_READ_ONLY) != 0,
                                        .preload = (flags & BOOK_PRELOAD) != 0,
                                        .create = (flags & BOOK_CREATE) != 0};
        handle = std::make_unique<book_handle>(book::Book(to_path(path), options));
        return 0;
    });
    return handle.release();
}

int book_under(book_handle* handle, const char* path) {
    return catch_exceptions([&] {
        get_book(handle).put_under(to_path(path));
        return 0;
    });
}

int book_set(book_handle* handle, const char* name, const char* value) {
    return catch_exceptions([&] {
        book::Book& opened_book = get_book(handle);
        if (std::string_view(require_non_null(name, "name")) == "variant") {
            handle->variant = book::parse_variant(require_non_null(value, "value"));
        } else {
            opened_book.set(name, require_non_null(value, "value"));
        }
        return 0;
    });
}

int book_set_busy_timeout(book_handle* handle, int milliseconds) {
    return catch_exceptions([&] {
        get_book(handle).set_busy_timeout(std::chrono::milliseconds(milliseconds));
        return 0;
    });
}

int book_moves(book_handle* handle, const char* fen, const char* moves, book_move* out, int capacity) {
    return catch_exceptions([&] {
        const book::Game game = parse_game(handle, fen, moves);
        return write_moves(get_book(handle).moves(game), out, capacity,
                           [&](book::Move move) { return to_uci(game.position(), move); });
    });
}

int book_probe(book_handle* handle, uint64_t key, book_move* out, int capacity) {
    return catch_exceptions([&] {
        thread_local std::vector<book::Choice> choices;  // Reused, so that a probe does not allocate.
        get_book(handle).probe(key, choices);
        std::ranges::sort(choices, std::greater{}, [](const book::Choice& choice) {
            return std::tuple(choice.chance, choice.rating, choice.move);
        });
        return write_moves(choices, out, capacity, book::to_coordinates);
    });
}

int book_pick(book_handle* handle, const char* fen, const char* moves, char uci[6]) {
    return catch_exceptions([&] {
        require_non_null(uci, "uci");
        const book::Game game = parse_game(handle, fen, moves);
        const std::optional<book::Move> move = get_book(handle).pick(game);
        write_uci(move ? to_uci(game.position(), *move) : "", uci);
        return move.has_value();
    });
}

int book_learn(book_handle* handle, const char* fen, const char* moves, int side, const char* result) {
    return book_learn_with_elo_gap(handle, fen, moves, side, result, 0);
}

int book_learn_with_elo_gap(book_handle* handle, const char* fen, const char* moves, int side,
                            const char* result, int elo_gap) {
    return learn_game(handle, fen, moves, side, result, {.elo_gap = elo_gap});
}

int book_learn_provisional(book_handle* handle, const char* fen, const char* moves, int side,
                           const char* result, int elo_gap) {
    return learn_game(handle, fen, moves, side, result, {.elo_gap = elo_gap, .provisional = true});
}

int64_t book_time_budget(const char* fen, const char* moves, const book_clock* clock) {
    using std::chrono::milliseconds;
    int64_t budget = -1;
    catch_exceptions([&] {
        if (require_non_null(clock, "clock")->average <= 0)
            throw Error(ErrorCode::invalid_argument,
                        "clock->average must be > 0, got " + std::to_string(clock->average));
        const book::TimeSituation situation{
            .clock = {milliseconds(clock->left), milliseconds(clock->increment), clock->moves_to_go},
            .average = milliseconds(clock->average),
            .margin = milliseconds(clock->margin),
            .opponent_time = milliseconds(clock->opponent_time),
            .expected = clock->expected != 0,
            .moves_out_of_book = clock->moves_out_of_book};
        budget = time_budget(parse_game(nullptr, fen, moves).position(), situation).count();
        return 0;
    });
    return budget;
}

void book_close(book_handle* handle) {
    const std::unique_ptr<book_handle> owner(handle);
}

const char* book_last_error(void) {
    return get_last_error().message.data();
}

book_error_code book_last_error_code(void) {
    return get_last_error().code;
}
