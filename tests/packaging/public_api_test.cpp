// Checks the installed headers and the exports of the shared library.

#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "support/sandbox.hpp"

namespace {

/// A sandbox with this build installed in `prefix`.
class InstallationFixture {
public:
    InstallationFixture() {
        sandbox.run_checked("cmake --install " + test::shell_quote(BOOK_BINARY_DIR) +
                            " --prefix \"$PWD/prefix\"");
    }

    [[nodiscard]] std::set<std::string> run_for_lines(const std::string& command) const {
        std::istringstream output(sandbox.run_checked(command).out);
        std::set<std::string> lines;
        for (std::string line; std::getline(output, line);) lines.insert(line);
        return lines;
    }
    [[nodiscard]] std::set<std::string> list_headers() const {
        return run_for_lines("find prefix/include -type f -printf '%P\\n'");
    }
    /// Returns the mangled names.
    [[nodiscard]] std::set<std::string> list_exported_symbols() const {
        return run_for_lines("nm -Dj --defined-only prefix/" BOOK_INSTALL_LIBDIR "/libbook.so");
    }

    test::Sandbox sandbox;
};

/// Adds to `symbols` the mangled name of each function under the Clang AST `node` that is neither private nor
/// defined in a header.
void collect_external_functions(const test::Json& node, std::set<std::string>& symbols) {
    const test::Json children = node.value("inner", test::Json::array());
    const std::string kind = node.value("kind", "");
    if (kind == "FunctionDecl" || kind == "CXXMethodDecl" || kind == "CXXConstructorDecl" ||
        kind == "CXXDestructorDecl") {
        const bool has_body = std::ranges::any_of(
            children, [](const test::Json& child) { return child.value("kind", "") == "CompoundStmt"; });
        if (!has_body && !node.contains("isImplicit") && !node.contains("explicitlyDefaulted"))
            symbols.insert(node.at("mangledName").get<std::string>());
        return;
    }
    bool is_private = node.value("tagUsed", "") == "class";
    for (const test::Json& child : children) {
        if (child.contains("access")) is_private = child.at("access") == "private";
        if (!is_private) collect_external_functions(child, symbols);
    }
}

}  // namespace

TEST_CASE_METHOD(InstallationFixture, "at most 20 headers are installed, and each compiles alone") {
    const std::set<std::string> headers = list_headers();
    CHECK(headers.size() <= 20);
    CHECK(headers == run_for_lines("find " + test::shell_quote(test::get_source_path("libbook/include")) +
                                   " -type f -printf '%P\\n'"));
    for (const std::string& header : headers) {
        sandbox.run_checked("echo '#include <" + header +
                            ">' | c++ -std=c++23 -Wall -Wextra -Wpedantic -Werror -Iprefix/include "
                            "-fsyntax-only -x c++ -");
    }
}

TEST_CASE_METHOD(InstallationFixture, "the installed headers name no storage type") {
    const test::CommandResult result = sandbox.run(
        "grep -rnE '\\b(Store|LayeredBook|Transaction|Table|MoveEntry|sqlite3)\\b' prefix/include");
    CHECK(result.out.empty());
    CHECK(result.status == 1);
}

TEST_CASE_METHOD(InstallationFixture,
                 "the shared library exports at most 200 symbols, none of them internal") {
    CHECK(list_exported_symbols().size() <= 200);
    for (const std::string& symbol :
         run_for_lines("nm -DCj --defined-only prefix/" BOOK_INSTALL_LIBDIR "/libbook.so")) {
        CHECK_THAT(symbol,
                   Catch::Matches("(book_|book::|(typeinfo|typeinfo name|vtable) for book::Error).*") &&
                       !Catch::Contains("Store") && !Catch::Contains("::Impl"));
    }
}

TEST_CASE_METHOD(InstallationFixture, "the shared library exports every function of the public headers") {
    std::string source;
    for (const std::string& header : list_headers()) source += "#include <" + header + ">\n";
    sandbox.write("all.cpp", source);
    std::istringstream ast(
        sandbox
            .run_checked(
                "clang++-22 --gcc-install-dir=\"$(dirname \"$(g++ -print-libgcc-file-name)\")\" -std=c++23"
                " -Iprefix/include -fsyntax-only -Xclang -ast-dump=json -Xclang -ast-dump-filter=book "
                "all.cpp")
            .out);
    std::set<std::string> declared;
    for (test::Json node; !(ast >> std::ws).eof() && ast >> node;) collect_external_functions(node, declared);
    REQUIRE(declared.contains("book_open"));
    REQUIRE(declared.contains("_ZN4book4Book4seedEm"));  // book::Book::seed

    const std::set<std::string> exported = list_exported_symbols();
    for (const std::string& symbol : declared) {
        INFO(symbol << " needs BOOK_API");
        CHECK(exported.contains(symbol));
    }
}

TEST_CASE_METHOD(InstallationFixture, "errors cross the boundary of the shared library") {
    sandbox.write("client.cpp", R"(
        #include <book/book.h>
        #include <book/book.hpp>
        #include <cstdlib>
        #include <iostream>

        enum class Failure { none, bad_alloc, unexpected } failure = Failure::none;
        [[gnu::visibility("default")]] void* operator new(std::size_t size) {
            if (failure == Failure::bad_alloc) throw std::bad_alloc();
            if (failure == Failure::unexpected) throw 0;
            return std::malloc(size);
        }

        book_error_code open_with(Failure injected) {
            failure = injected;
            book_open("absent.book", 0);
            failure = Failure::none;
            return book_last_error_code();
        }

        int main() {
            try {
                book::Book book("absent.book");
            } catch (const book::Error& error) {
                std::cout << (error.code() == book::ErrorCode::not_found);
            }
            std::cout << (open_with(Failure::bad_alloc) == BOOK_ERROR_OUT_OF_MEMORY)
                      << (open_with(Failure::unexpected) == BOOK_ERROR_INTERNAL);
        })");
    sandbox.run_checked(
        "c++ -std=c++23 -fvisibility=hidden -Iprefix/include client.cpp -o client "
        "-Lprefix/" BOOK_INSTALL_LIBDIR " -lbook");
    CHECK(sandbox.run_checked("LD_LIBRARY_PATH=prefix/" BOOK_INSTALL_LIBDIR " ./client").out == "111");
}

TEST_CASE_METHOD(InstallationFixture, "the API reference names every exported function") {
    const std::string reference = sandbox.read(test::get_source_path("docs/api.md"));
    const std::set<std::string> names = run_for_lines("nm -DCj --defined-only prefix/" BOOK_INSTALL_LIBDIR
                                                      "/libbook.so | grep ^book |"
                                                      " sed -E 's/[[(].*//; s/.*[:~]//; /^operator/d'");
    REQUIRE(names.contains("book_open"));
    for (const std::string& name : names) {
        INFO(name);
        CHECK(reference.contains(name + "("));
    }
}
