#include "platform/executable.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace platform {

std::filesystem::path get_executable_path() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

void* load_symbol(const char* module, const char* name) {
    void* handle = dlopen(module, RTLD_NOW);
    void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (symbol == nullptr)
        throw std::runtime_error(std::string(dlerror()) + "; the installation is incomplete");
    return symbol;
}

}  // namespace platform
