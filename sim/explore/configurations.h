#pragma once

#include "sim/explore/evaluate.h"

namespace aiestall {

/// What simulating each of a design's configurations has shown.
struct ConfigurationSurvey {
    /// Of the first that does not finish, or else of the one that takes longest. It has the
    /// warnings of all.
    Build build;
    std::unique_ptr<const FrontEnd> design;
};

/// `design` has configurations. Throws if any of them is illegal.
[[nodiscard]] ConfigurationSurvey survey_configurations(const FrontEnd& design,
                                                        const RunOptions& options);

/// The same for `check`: the layout is that of the first to fail, and the findings are those of
/// all.
[[nodiscard]] CheckResult check_configurations(const FrontEnd& design, CheckOptions options);

}  // namespace aiestall
