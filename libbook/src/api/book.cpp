#include "book/book.hpp"

#include "api/book_factory.hpp"
#include "api/book_impl.hpp"
#include "learning/learning.hpp"

namespace book {

LayeredBook open_layers(const std::filesystem::path& path, const OpenOptions& options,
                        LayerOpener open_layer) {
    if (options.create && options.read_only)
        throw Error(ErrorCode::invalid_argument, "a book cannot be opened with both create and read-only");
    validate_busy_timeout(options.busy_timeout);
    // The lower layers are opened first, so that their failure creates no file.
    std::vector<Store> lower_layers;
    lower_layers.reserve(options.under.size());
    for (const std::filesystem::path& lower_path : options.under)
        lower_layers.push_back(open_layer(lower_path));
    if (options.create) Store::create_if_absent(path, options.busy_timeout);
    LayeredBook layered_book(open_layer(path));
    for (Store& store : lower_layers) layered_book.add_lower_layer(std::move(store));
    return layered_book;
}

Book make_book(LayeredBook layered_book, const OpenOptions& options) {
    return BookAccess::create_book(std::move(layered_book), options);
}

Book::Book(const std::filesystem::path& path, const OpenOptions& options)
    : Book(make_book(open_layers(path, options), options)) {}
Book::Book(std::unique_ptr<Impl> impl) noexcept : impl_(std::move(impl)) {}
Book::Book(Book&&) noexcept = default;
Book& Book::operator=(Book&&) noexcept = default;
Book::~Book() = default;

void Book::put_under(const std::filesystem::path& path) {
    impl_->add_lower_layer(Store::open_for_probing(path));
}

void Book::configure(const Settings& settings) {
    impl_->update_settings([&](Settings& current) { current = settings; });
}

void Book::set(std::string_view name, std::string_view value) {
    if (name != "seed") return impl_->update_settings([&](Settings& current) { current.set(name, value); });
    seed(parse_seed(value));
}

void Book::seed(std::uint64_t seed) {
    impl_->set_seed(seed);
}

void Book::set_busy_timeout(std::chrono::milliseconds timeout) {
    impl_->set_busy_timeout(timeout);
}

std::vector<BookMove> Book::moves(const Position& position) const {
    return moves(Game(position));
}

std::vector<BookMove> Book::moves(const Game& game, std::span<const Move> allowed) const {
    return impl_->get_moves(game, allowed);
}

std::optional<OpeningName> Book::opening(const Game& game) const {
    return impl_->find_opening_name(game);
}

std::optional<Move> Book::pick(const Game& game, std::span<const Move> allowed) {
    return impl_->pick_move(game, allowed);
}

void Book::probe(Key key, std::vector<Choice>& choices) const {
    impl_->probe_key(key, choices);
}

std::optional<Move> Book::pick(Key key) {
    return impl_->pick_move(key);
}

std::vector<RatingChange> Book::learn(const Game& game, Color side, Result result, int elo_gap) {
    return learn(game, side, result, GameDetails{.elo_gap = elo_gap});
}

std::vector<RatingChange> Book::learn(const Game& game, Color side, Result result,
                                      const GameDetails& details) {
    return impl_->learn_game(make_live_report(game, side, result, details));
}

}  // namespace book
