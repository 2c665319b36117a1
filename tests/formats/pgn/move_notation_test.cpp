#include <catch2/catch.hpp>

#include "parser_harness.hpp"

// clang-format off
TEST_CASE("moves can use any notation") {
    const std::string exchange = "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 1-0";
    test::check_movetext({
        {"clean", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"long algebraic", "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-b5 a7-a6 4. Bb5xc6 d7xc6 1-0", exchange},
        {"long, with spaces", "1. e2 - e4 e7 - e5 2. Ng1 - f3 Nb8 - c6 3. Bf1 - b5 a6 4. Bb5 x c6 d7 : c6 1-0", exchange},
        {"long, with wide spaces", "1. e2  -  e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bb5\txc6 dxc6 1-0", exchange},
        {"long, wrapped at the separator", "1. e2\n-e4 e7-\ne5 2. Nf3 Nc6 3. Bb5 a6 4. Bb5\r\nx c6 dxc6 1-0", exchange},
        {"long, with dashes", "1. e2–e4 e7—e5 2. Ng1‑f3 Nb8−c6 3. Bb5 a6 4. Bb5×c6 d7×c6 1-0", exchange},
        {"long, with entities", "1. e2&ndash;e4 e7 &ndash; e5 2. Nf3 Nc6 3. Bb5 a6 4. B&times;c6 dxc6 1-0", exchange},
        {"coordinates", "1. e2e4 e7e5 2. g1f3 b8c6 3. f1b5 a7a6 4. b5c6 d7c6 1-0", exchange},
        {"capital coordinates", "1. E2-E4 E7-E5 2. G1-F3 B8-C6 3. F1-B5 A7-A6 4. B5XC6 D7XC6 1-0", exchange},
        {"capital coordinates run together", "1. E2E4 E7E5 2. G1F3 B8C6 3. F1B5 A7A6 4. B5C6 D7C6 1-0", exchange},
        {"all capitals", "1. E4 E5 2. NF3 NC6 3. BB5 A6 4. BXC6 DXC6 1-0", exchange},
        {"all lower case", "1. e4 e5 2. nf3 nc6 3. bb5 a6 4. bxc6 dxc6 1-0", exchange},
        {"captures without x", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bc6 dc6 1-0", exchange},
        {"captures with a colon", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. B:c6 d:c6 1-0", exchange},
        {"a colon after the capture", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bc6: dc6: 1-0", exchange},
        {"spaces in a capture", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. B x c6 d x c6 1-0", exchange},
        {"pawn captures by files", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dc 1-0", exchange},
        {"the captured piece named", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bb5xNc6 dxBc6 1-0", exchange},
        {"a letter for the pawn", "1. Pe4 Pe5 2. Nf3 Nc6 3. Bb5 Pa6 4. Bxc6 Pdxc6 1-0", exchange},
        {"needless origins", "1. e4 e5 2. Ngf3 N8c6 3. Bf1b5 a6 4. Bbxc6 dxc6 1-0", exchange},
        {"a dash after the piece", "1. e4 e5 2. N-f3 N-c6 3. B-b5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"a space after the piece", "1. e4 e5 2. N f3 N c6 3. B b5 a6 4. B xc6 dxc6 1-0", exchange},
        {"figurines", "1. ♙e4 ♟e5 2. ♘f3 ♞c6 3. ♗b5 a6 4. ♗xc6 dxc6 1-0", exchange},
        {"figurines as emoji", "1. e4 ♟️e5 2. ♘︎f3 ♞ c6 3. ♗ b5 a6 4. ♗xc6 dxc6 1-0", exchange},
        {"figurines as entities", "1. e4 e5 2. &#9816;f3 &#x265E;c6 3. &#9815;b5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"full-width letters", "1. ｅ４ ｅ５ 2. Ｎｆ３ Nc6 3. Bb5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"Cyrillic lookalikes", "1. е4 е5 2. Nf3 Nс6 3. Bb5 а6 4. Bхс6 dxc6 1-0", exchange},
        {"invisible characters", "1. e\u200b4 e5\u200e 2. N\u00adf3 \ufeffNc6 3. Bb5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"false check signs", "1. e4+ e5 2. Nf3# Nc6 3. Bb5++ a6 4. Bxc6+ dxc6 1-0", exchange},
        {"a word processor's first capital", "1. E4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 1-0", exchange},
        {"first capitals on other files", "1. D4 d5 2. C4 e6 3. B3 a6 4. A3 h6 1-0", "d4 d5 c4 e6 b3 a6 a3 h6 1-0"},
    });
}

TEST_CASE("castling can use any notation") {
    const auto castling = [](const std::string& name, const std::string& white, const std::string& black) {
        return test::ParserTestCase{name, "1. e4 d5 2. Nf3 Bg4 3. Be2 Nc6 4. a3 Qd7 5. " + white + " " + black + " 0-1",
                           "e4 d5 Nf3 Bg4 Be2 Nc6 a3 Qd7 O-O O-O-O 0-1"};
    };
    test::check_movetext({
        castling("zeros", "0-0", "0-0-0"), castling("small letters", "o-o", "o-o-o"),
        castling("no dashes", "OO", "OOO"), castling("zeros without dashes", "00", "000"),
        castling("mixed", "O-0", "0-O-o"), castling("en dashes", "O–O", "0–0–0"),
        castling("double dashes", "O--O", "O--O--O"), castling("spaces", "O - O", "0 - 0 - 0"),
        castling("Windows-1252 dashes", "O\x96O", "O\x97O\x97O"), castling("Cyrillic", "О-О", "О-О-О"),
        castling("Greek", "Ο-Ο", "Ο-Ο-Ο"), castling("marks", "0-0!", "0-0-0?!"),
        castling("as the king's move", "e1g1", "Ke8-c8"), castling("as king takes rook", "e1h1", "e8a8"),
        castling("wrapped", "O-\nO", "O-O-\nO"), castling("wrapped before the dash", "O-O", "O-O\n-O"),
        castling("against the number", "O-O", "5...0-0-0"),
    });
}

TEST_CASE("promotion and en passant can use any notation") {
    const auto promotion = [](const std::string& move) {
        return test::ParserTestCase{move, "1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 h6 5. " + move + " e6 1-0",
                           "a4 b5 axb5 a6 bxa6 Bb7 axb7 h6 bxa8=R e6 1-0"};
    };
    const auto en_passant = [](const std::string& move) {
        return test::ParserTestCase{move, "1. e4 a6 2. e5 d5 3. " + move + " h6 1-0", "e4 a6 e5 d5 exd6 h6 1-0"};
    };
    test::check_movetext({
        promotion("bxa8R"), promotion("bxa8=r"), promotion("bxa8(R)"), promotion("bxa8/R"), promotion("bxa8=(R)"),
        promotion("b7a8r"), promotion("b7xa8=R"), promotion("bxa8 = R"), promotion("bxa8 =R"), promotion("bxa8= R"),
        promotion("bxa8 R"), promotion("bxa8 (R)"), promotion("bxa8=♖"), promotion("ba=R"), promotion("bxa8:R"),
        promotion("bxa8-R"), promotion("BXA8=R"),
        en_passant("exd6 e.p."), en_passant("exd6e.p."), en_passant("exd6ep"), en_passant("exd6 ep"),
        en_passant("exd6 (e.p.)"), en_passant("exd6 e. p."), en_passant("exd6 E.P."), en_passant("exd6/ep"),
        en_passant("exd6 en passant"), en_passant("e5d6"), en_passant("ed"),
    });
}

TEST_CASE("move numbers are optional and can use any notation") {
    const std::string game = "e4 e5 Nf3 Nc6 1-0";
    test::check_movetext({
        {"none", "e4 e5 Nf3 Nc6 1-0", game},
        {"tight", "1.e4 e5 2.Nf3 Nc6 1-0", game},
        {"without dots", "1 e4 e5 2 Nf3 Nc6 1-0", game},
        {"without dots or spaces", "1e4 e5 2Nf3 Nc6 1-0", game},
        {"for Black too", "1. e4 1... e5 2. Nf3 2...Nc6 1-0", game},
        {"with detached dots", "1. e4\n1. ... e5\n2. Nf3\n2 ... Nc6 1-0", game},
        {"with spaced dots", "1. e4\n1. . . . e5\n2. Nf3 2. .. Nc6 1-0", game},
        {"with ellipses", "1. e4\n1… e5\n2. Nf3 2.… Nc6 1-0", game},
        {"with a detached ellipsis", "1. e4\n1. … e5\n2. Nf3 …Nc6 1-0", game},
        {"with brackets", "1) e4 e5 2) Nf3 Nc6 1-0", game},
        {"with colons", "1: e4 e5 2: Nf3 Nc6 1-0", game},
        {"with dashes", "1- e4 e5 2.- Nf3 Nc6 1-0", game},
        {"with leading zeros", "01. e4 e5 02. Nf3 Nc6 1-0", game},
        {"with two leading zeros", "001. e4 e5 002. Nf3 Nc6 1-0", game},
        {"wrong", "1. e4 e5 7. Nf3 Nc6 1-0", game},
        {"against the move before", "1.e4 e52.Nf3Nc61-0", game},
        {"with commas", "1. e4, e5, 2. Nf3,Nc6. 1-0", game},
        {"in columns", "  1.\te4\te5\r\n  2.\tNf3\tNc6\r\n1-0", game},
        {"in a table", "1. | e4 | e5 |\n2. | Nf3 | Nc6 |\n1-0", game},
        {"with no-break spaces", "1.\u00a0e4\u00a0e5 2.\xa0Nf3&nbsp;Nc6\u202f1-0", game},
    });
}
// clang-format on
