// Types of the server's responses.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{fen: string, moves: string[]}} LineLocation A start FEN (empty for the standard position) and SAN moves.
 * @typedef {{mode: string, policy: string}} Selection An empty field selects the server's default.
 * @typedef {Record<string, string>} Filters The game filters that are set, by the names of `import`'s options.
 * @typedef {{eco: string, name: string}} Opening
 * @typedef {{san: string, uci: string}} Move
 * @typedef {Move & {probability: number}} Prediction
 * @typedef {Move & {rook?: string, king?: string}} LegalMove For castling, the rook's square and the king's destination.
 */

/**
 * @typedef {object} Annotation
 * @property {string} comment
 * @property {string} symbols The NAGs, such as `!? ±`.
 * @property {string[]} arrows Each is a color letter and two squares, such as `Gd2d4`.
 * @property {string[]} highlights Each is a color letter and a square.
 * @property {string[]} chapters
 */

/**
 * @typedef {BookMoveFields & Annotation} BookMove
 * @typedef {object} BookMoveFields
 * @property {string} san
 * @property {string} uci
 * @property {number} rating
 * @property {number} base
 * @property {number} learning
 * @property {{wins: number, draws: number, losses: number}} learned
 * @property {string} source
 * @property {boolean} placeholder
 * @property {boolean} banned
 * @property {string | null} barred
 * @property {number} chance
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} [average_elo]
 * @property {number | null} [performance]
 * @property {number | null} [last_year]
 * @property {number} layer
 * @property {{centipawns: number, engine: string, nodes: number} | null} score
 */

/**
 * @typedef {object} Book
 * @property {string} name
 * @property {number} positions
 * @property {number} games
 * @property {boolean} read_only
 * @property {boolean} stores_games
 * @property {{name: string, stores_games: boolean} | null} reference The book of `serve --against`.
 * @property {string | null} undo The command that would be undone.
 * @property {string | null} redo The command that would be redone.
 * @property {string} revision Changes with any layer.
 * @property {string[]} modes
 * @property {string[]} policies
 */

/**
 * @typedef {object} View A position with all of its book data.
 * @property {Book} book
 * @property {{history: string, line: string, moves: Record<string, string>}} revisions To be sent with an edit.
 * @property {LineLocation} location
 * @property {string} fen
 * @property {string} key
 * @property {string} mode
 * @property {string} policy
 * @property {Opening | null} opening
 * @property {Annotation} annotation Of the position, with the shapes of the last move.
 * @property {number} first_ply
 * @property {(Move & {in_book: boolean})[]} line
 * @property {Side} turn
 * @property {boolean} check
 * @property {LegalMove[]} legal_moves
 * @property {BookMove[]} moves
 * @property {Prediction[]} [predictions] Present if the server has a model; empty if a book move qualifies.
 * @property {string[]} [warnings] About the filters.
 * @property {Move[]} transposing_moves If no move qualifies, the moves that lead to a position where one does.
 */

/**
 * @typedef {Move & {depth: number, chance: number, opening: Opening | null, transposes_to: string | null}} TreeNode
 * @typedef {{san: string, played: number, outcome: string, before: number, after: number}} RatingHistoryEntry
 * @typedef {{name: string, side: Side, wins: number, draws: number, losses: number, location: LineLocation}} OpeningResults
 */

/**
 * @typedef {object} Blunder
 * @property {"blunder" | "bad_line"} kind
 * @property {LineLocation} location
 * @property {number} ply
 * @property {string} line
 * @property {string} san
 * @property {number} score
 * @property {string} better
 * @property {string} refutation
 */

/**
 * @typedef {object} AddResponse
 * @property {string} summary
 * @property {string} revision
 * @property {string} warning Names the moves of lower layers that would be hidden, if any.
 * @property {number} new_moves
 * @property {number} changed_ratings
 * @property {number} transpositions
 * @property {{kind: string, move: string, line: string, before?: number | "ban", after?: number | "ban"}[]} changes
 * @property {number} error_count
 * @property {string[]} first_errors
 */

/**
 * @typedef {{phase: "uploading" | "reading" | "writing", done: number, total: number, games: number}} ImportProgress
 * @typedef {object} ImportResponse
 * @property {string} summary
 * @property {string[]} annotated_files
 * @property {string[]} skipped_books
 * @property {number} error_count
 * @property {string[]} first_errors
 */

/**
 * @typedef {object} GameSummary
 * @property {number} id
 * @property {string | null} white
 * @property {string | null} black
 * @property {number | null} white_elo
 * @property {number | null} black_elo
 * @property {string | null} date
 * @property {string} result
 * @property {string | null} move The move that it plays in the position.
 */

/**
 * @typedef {object} StoredGame
 * @property {Record<string, string>} tags
 * @property {LineLocation} location All of its moves.
 * @property {number} ply The number of plies before the requested position; 0 if the game does not reach it.
 * @property {string} pgn
 */

/**
 * @typedef {{years: number[], moves: {san: string, games: number[]}[]}} YearReport `games` is parallel to `years`.
 * @typedef {{line: string, move: string, probability: number, opening: Opening | null, location: LineLocation}} Gap
 * @typedef {{side: Side, coverage: number, gap_count: number, gaps: Gap[], warnings: string[]}} CoverageReport
 */

export {};
