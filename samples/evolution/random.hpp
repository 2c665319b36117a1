#pragma once

// Random numbers that are the same with every standard library. The standard specifies the output of its
// generators, but not that of its distributions or of `std::shuffle`.

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace sample {

using Random = std::mt19937_64;

/// Returns an independent generator for task `task` of generation `generation`.
inline Random make_random(int seed, int generation, int task) {
    std::seed_seq sequence{seed, generation, task};
    return Random(sequence);
}

/// Returns a value from 0 to `count - 1`.
inline std::size_t sample_index(Random& random, std::size_t count) {
    return random() % count;
}

template <class Element>
void shuffle_elements(std::vector<Element>& elements, Random& random) {
    for (std::size_t count = elements.size(); count > 1; --count)
        std::swap(elements[count - 1], elements[sample_index(random, count)]);
}

}  // namespace sample
