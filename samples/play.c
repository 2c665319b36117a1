// Plays a line from a book, and learns that White lost with it. This is C23; the header needs only C99.
#include <book/book.h>
#include <stdio.h>

static int report_failure(book_handle* book) {
    fprintf(stderr, "%s\n", book_last_error());
    book_close(book);
    return 1;
}

int main(int argc, char** argv) {
    book_handle* book = book_open(argc > 1 ? argv[1] : "my.book", 0);
    if (book == nullptr || book_set(book, "depth", "40") < 0) return report_failure(book);

    char line[40 * 6 + 1] = "";
    char move[6];
    size_t length = 0;
    int found = 0;
    while ((found = book_pick(book, nullptr, line, move)) == 1)
        length += (size_t)snprintf(line + length, sizeof line - length, length == 0 ? "%s" : " %s", move);
    if (found < 0) return report_failure(book);
    puts(line);

    const int change_count = book_learn(book, nullptr, line, BOOK_WHITE, "0-1");
    if (change_count < 0) return report_failure(book);
    printf("%d ratings changed\n", change_count);
    book_close(book);
    return 0;
}
