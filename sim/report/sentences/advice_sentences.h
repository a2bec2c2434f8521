#pragma once

#include "sim/report/sentences/phrases.h"

namespace aiestall {

/// A piece of advice, with its edits spelt in the user's language.
struct SpeltAdvice {
    std::string problem;
    std::string cure;
    std::vector<std::string> settings;  ///< Each is an argument for `--set`.
    std::string in_source;
    std::string gain;       ///< What a simulation of it has shown; may be empty.
    std::string sentences;  ///< All of that as one text.
};

[[nodiscard]] SpeltAdvice word_advice(const Run& run, const Advice& advice);
/// The conflict that it ends; none if it is about something else.
[[nodiscard]] const Conflict* conflict_of(const Result& result, const Advice& advice);

}  // namespace aiestall
