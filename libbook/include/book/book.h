/* The C API of libbook (C99). Threads may share a handle, and processes may share a book file.
 *
 * A position is given as `fen` (NULL for the starting position) and `moves` (NULL for none), a
 * space-separated list in UCI or SAN notation. Pass the moves of the game, not only its last FEN, so that the
 * book can avoid repetitions. `fen` may be X-FEN or Shredder-FEN. In a Chess960 game, set "variant" to
 * "chess960", so that castling is always returned as the king capturing its rook.
 *
 * A call that fails returns NULL or -1, has no effect, and sets book_last_error_code() and
 * book_last_error(). */
#ifndef BOOK_BOOK_H
#define BOOK_BOOK_H

#include <stdint.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct book_handle book_handle;

/* Flags of book_open. */
enum {
    BOOK_READ_ONLY = 1, /* Makes learning fail. */
    BOOK_PRELOAD = 2,   /* Caches all moves in memory. */
    BOOK_CREATE = 4     /* Creates an empty book if there is none. Excludes BOOK_READ_ONLY. */
};
enum { BOOK_WHITE = 0, BOOK_BLACK = 1 }; /* Sides. */

/* The positive values mirror book::ErrorCode, which error.hpp documents. All values are stable. */
typedef enum {
    BOOK_ERROR_INTERNAL = -2, /* An unexpected exception. */
    BOOK_ERROR_OUT_OF_MEMORY = -1,
    BOOK_ERROR_NONE = 0, /* No call has failed on this thread. */
    BOOK_ERROR_INVALID_ARGUMENT = 1,
    BOOK_ERROR_BAD_INPUT = 2,
    BOOK_ERROR_NOT_FOUND = 3,
    BOOK_ERROR_NOT_A_BOOK = 4,
    BOOK_ERROR_NEWER_FORMAT = 5,
    BOOK_ERROR_DAMAGED = 6,
    BOOK_ERROR_READ_ONLY = 7,
    BOOK_ERROR_BUSY = 8,
    BOOK_ERROR_IO = 9,
    BOOK_ERROR_ALREADY_EXISTS = 10,
    BOOK_ERROR_INTERRUPTED = 11,
    BOOK_ERROR_ENGINE_FAILURE = 12
} book_error_code;

typedef struct book_move {
    char uci[6];       /* "e2e4". Castling is "e1g1", but "e1h1" in Chess960 and from book_probe. */
    uint16_t polyglot; /* The move in Polyglot's encoding. */
    double rating;     /* 0 to 7.5, including learning. */
    double chance;     /* The probability of being picked; 0 if the move does not qualify. */
} book_move;

/* Opens the native or Polyglot (.bin) book at `path`, which is UTF-8. `flags` is a bitwise OR of the flags
 * above, or 0. A Polyglot book is never written; to learn, put it under a native book. */
BOOK_API book_handle* book_open(const char* path, unsigned flags);
/* Adds the native or Polyglot book at `path` as the lowest layer. Returns 0. */
BOOK_API int book_under(book_handle* handle, const char* path);
/* Sets "mode", "policy", "seed", "depth" (in plies), "min-rating", "exponent" or "variant" ("standard" or
 * "chess960"). Returns 0. */
BOOK_API int book_set(book_handle* handle, const char* name, const char* value);
/* Sets how long learning waits for another writer before it fails with BOOK_ERROR_BUSY. `milliseconds` must
 * be >= 0; the default is one hour. Returns 0. */
BOOK_API int book_set_busy_timeout(book_handle* handle, int milliseconds);

/* Writes up to `capacity` book moves of the position to `out`, most probable first. Returns the number of
 * book moves, which may exceed `capacity`. */
BOOK_API int book_moves(book_handle* handle, const char* fen, const char* moves, book_move* out,
                        int capacity);
/* Like book_moves, by Polyglot key. Keys can collide, so check that a move is legal before playing it. */
BOOK_API int book_probe(book_handle* handle, uint64_t key, book_move* out, int capacity);
/* Samples a move by its probability, writes it to `uci` and returns 1. Returns 0 when out of book. */
BOOK_API int book_pick(book_handle* handle, const char* fen, const char* moves, char uci[6]);

/* Learns a game for `side`, the side that used the book. `result` is "1-0", "0-1" or "1/2-1/2".
 * Returns the number of ratings that changed. */
BOOK_API int book_learn(book_handle* handle, const char* fen, const char* moves, int side,
                        const char* result);
/* Like book_learn. `elo_gap` is the opponent's Elo minus the learner's; the policy "bayes" uses it. */
BOOK_API int book_learn_with_elo_gap(book_handle* handle, const char* fen, const char* moves, int side,
                                     const char* result, int elo_gap);
/* Like book_learn_with_elo_gap, for a `result` that is inferred from a mate score. A later report of the same
 * game, or its PGN, replaces it. */
BOOK_API int book_learn_provisional(book_handle* handle, const char* fen, const char* moves, int side,
                                    const char* result, int elo_gap);

/* Times are in milliseconds. `average` is the time control's average time per move and must be > 0.
 * `margin` is the overhead of each move, and `opponent_time` the duration of the opponent's last move. */
typedef struct book_clock {
    int64_t left, increment, average, margin, opponent_time;
    int moves_to_go;       /* 0 for sudden death. */
    int moves_out_of_book; /* By the side to move, including this move. */
    int expected;          /* Nonzero if the opponent played the predicted move. */
} book_clock;
/* Returns the search time in milliseconds for the side to move, by the rules of Blondie25. Needs no book. */
BOOK_API int64_t book_time_budget(const char* fen, const char* moves, const book_clock* clock);

/* Closes `handle`, which may be NULL. No other call on it may be in progress. */
BOOK_API void book_close(book_handle* handle);

/* Returns the message of this thread's last failed call. Never NULL. A successful call does not reset it. */
BOOK_API const char* book_last_error(void);
/* Returns the code of this thread's last failed call. A successful call does not reset it. */
BOOK_API book_error_code book_last_error_code(void);

#ifdef __cplusplus
}
#endif

#endif
