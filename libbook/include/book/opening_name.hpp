#pragma once

#include <string>

namespace book {

struct OpeningName {
    std::string eco;  ///< The ECO code, such as `B20`.
    std::string name;
};

}  // namespace book
