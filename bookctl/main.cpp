#include "cli/application.hpp"
#include "platform/signals.hpp"
#include "platform/standard_streams.hpp"
#include "web/server/server.hpp"

int main(int argc, char** argv) {
    platform::reserve_standard_streams();
    platform::ignore_broken_pipes();
    const bookctl::Application application(bookctl::run_web_server);
    return static_cast<int>(application.run({argv + 1, argv + argc}));
}
