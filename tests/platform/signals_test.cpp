#include "platform/signals.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "platform/temporary_directory.hpp"

TEST_CASE("InterruptCleanup calls its callback before the signal terminates the process") {
    const platform::TemporaryDirectory directory;
    const std::filesystem::path marker = directory.path() / "marker";
    const pid_t child = ::fork();
    if (child == 0) {
        std::signal(SIGTERM, SIG_DFL);  // Catch2 installs a handler.
        const platform::InterruptCleanup cleanup([&] { std::filesystem::create_directory(marker); });
        ::kill(::getpid(), SIGTERM);
        ::sleep(60);
        ::_exit(0);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM));
    CHECK(std::filesystem::exists(marker));
}

TEST_CASE("InterruptCleanup does not call its callback without a signal") {
    bool was_called = false;
    {
        const platform::InterruptCleanup cleanup([&] { was_called = true; });
    }
    CHECK_FALSE(was_called);
}

TEST_CASE("the first interrupt signal only sets an InterruptFlag") {
    const platform::InterruptFlag flag(nullptr, [] { return 0; });
    CHECK_FALSE(flag.is_set());
    std::raise(SIGTERM);
    CHECK(flag.is_set());
}
