#include "storage/annotation_records.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_set>

namespace book {
namespace {

std::vector<std::string_view> split_comments(const Annotation& annotation) {
    std::vector<std::string_view> comments;
    const std::string_view text = annotation.text;
    std::size_t begin = 0;
    for (const std::size_t offset : annotation.comment_offsets) {
        comments.push_back(text.substr(begin, offset - 1 - begin));
        begin = offset;
    }
    if (!text.empty()) comments.push_back(text.substr(begin));
    return comments;
}

void add_comments(Annotation& annotation, std::span<const Annotation* const> additions) {
    // Version 1 and the PGN export join comments without their offsets. Such a text is searched up to this
    // size.
    constexpr std::size_t kMaxSearchedSize = 4096;
    if (std::ranges::all_of(additions, [](const Annotation* addition) { return addition->text.empty(); }))
        return;
    const Annotation stored{.text = annotation.text, .comment_offsets = annotation.comment_offsets};
    const std::vector<std::string_view> stored_comments = split_comments(stored);
    const std::string searched =
        ' ' + std::string(stored_comments.empty() ? "" : stored_comments[0].substr(0, kMaxSearchedSize)) +
        ' ';
    std::unordered_set<std::string_view> known(stored_comments.begin(), stored_comments.end());
    known.insert(stored.text);
    for (const Annotation* addition : additions) {
        for (const std::string_view comment : split_comments(*addition)) {
            if (!known.insert(comment).second || searched.contains(' ' + std::string(comment) + ' '))
                continue;
            if (!annotation.text.empty()) {
                annotation.text += ' ';
                annotation.comment_offsets.push_back(static_cast<std::uint32_t>(annotation.text.size()));
            }
            annotation.text += comment;
        }
    }
}

void add_chapters(Annotation& annotation, std::span<const Annotation* const> additions) {
    std::vector<std::string>& chapters = annotation.chapters;
    std::size_t max_count = chapters.size();
    for (const Annotation* addition : additions) max_count += addition->chapters.size();
    if (max_count == chapters.size()) return;
    chapters.reserve(max_count);  // Keeps the views in `known` valid.
    std::unordered_set<std::string_view> known(chapters.begin(), chapters.end());
    for (const Annotation* addition : additions) {
        for (const std::string& chapter : addition->chapters) {
            if (known.insert(chapter).second) chapters.push_back(chapter);
        }
    }
}

template <class Element>
void add_to_sorted_set(Annotation& annotation, std::span<const Annotation* const> additions,
                       std::vector<Element> Annotation::* member) {
    std::vector<Element>& elements = annotation.*member;
    for (const Annotation* addition : additions)
        elements.insert(elements.end(), (addition->*member).begin(), (addition->*member).end());
    std::ranges::sort(elements);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
}

}  // namespace

Annotation& find_or_insert_annotation(std::vector<Annotation>& annotations, Move move, Source source,
                                      std::optional<Color> repertoire) {
    const auto get_sort_key = [](const Annotation& annotation) {
        return std::tuple(annotation.move, annotation.source, annotation.repertoire);
    };
    const std::tuple sort_key(move, source, repertoire);
    const auto found = std::ranges::lower_bound(annotations, sort_key, {}, get_sort_key);
    if (found != annotations.end() && get_sort_key(*found) == sort_key) return *found;
    return *annotations.insert(found, {.move = move, .source = source, .repertoire = repertoire});
}

void add_content(Annotation& annotation, std::span<const Annotation* const> additions) {
    if (additions.empty()) return;
    add_comments(annotation, additions);
    add_to_sorted_set(annotation, additions, &Annotation::nags);
    add_to_sorted_set(annotation, additions, &Annotation::shapes);
    add_chapters(annotation, additions);
}

Annotation combine_annotations(std::span<const Annotation> annotations, Move move) {
    std::vector<const Annotation*> matches;
    for (const Annotation& annotation : annotations) {
        if (annotation.move == move) matches.push_back(&annotation);
    }
    Annotation combined{.move = move};
    add_content(combined, matches);
    if (!matches.empty() && matches.back()->source == Source::hand) {
        combined.text = matches.back()->text;
        combined.comment_offsets.clear();
    }
    return combined;
}

void merge_annotations(std::vector<Annotation>& annotations, std::span<const Annotation> incoming) {
    for (const Annotation& addition : incoming) {
        Annotation& annotation =
            find_or_insert_annotation(annotations, addition.move, addition.source, addition.repertoire);
        if (annotation.source == Source::hand && !annotation.text.empty()) continue;
        const Annotation* const pointer = &addition;
        add_content(annotation, {&pointer, 1});
        annotation.sets_rating |= addition.sets_rating;
    }
}

void merge_evaluations(std::vector<Evaluation>& evaluations, std::span<const Evaluation> incoming) {
    evaluations.insert(evaluations.end(), incoming.begin(), incoming.end());
    std::ranges::stable_sort(evaluations, {}, &Evaluation::move);
    evaluations.erase(std::ranges::unique(evaluations, {}, &Evaluation::move).begin(), evaluations.end());
}

}  // namespace book
