#pragma once

#include <initializer_list>
#include <random>

namespace aiestall::test {

/// Seeded choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int between(int least, int most) {
        return least + static_cast<int>(engine_() % (most - least + 1));
    }
    bool one_in(int times) { return between(1, times) == 1; }
    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[engine_() % choices.size()];
    }

private:
    std::mt19937 engine_;
};

}  // namespace aiestall::test
