#pragma once

#include "sim/analysis/run.h"

namespace aiestall {

// The parts of an Image, in a form that can stand in a sentence.

[[nodiscard]] std::string phrase_for(const Run& run, const Peer& peer);
[[nodiscard]] std::string channel_phrase(const Image& image, ChannelId id);
/// "in (line 12)" if the user's file spells it out; else just the name.
[[nodiscard]] std::string with_line(const Image& image, LabelId id);
/// "packet 3 of core_0_2.MM2S0 (line 12)".
[[nodiscard]] std::string packet_phrase(const Image& image, FlowId id);
/// "a word every 20 cycles", or "a word a cycle".
[[nodiscard]] std::string word_rate(double cycles_a_word);
/// What holds the rate of a port to DDR down.
[[nodiscard]] std::string ddr_limit_phrase(const Run& run, IoPortId id);
/// "the period", or where the work is fixed "the run".
[[nodiscard]] const char* length_phrase(const Result& result);
/// "33 %", or "2.5 %".
[[nodiscard]] std::string percent_text(double percent);
[[nodiscard]] std::string capitalised(std::string text);

/// A piece of advice in words.
struct AdviceText {
    std::string problem;
    std::string cure;  ///< Empty where the settings say it all.
    SourceChange change;
};

}  // namespace aiestall
