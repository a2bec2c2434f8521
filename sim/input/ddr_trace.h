#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/base/dram.h"
#include "models/base/location.h"

namespace aiestall {

/// Streams an address trace of any length: `0xADDRESS R`, or DRAMsim3's `0xADDRESS READ CYCLE`.
class TraceReader {
public:
    /// `-` is standard input. `memory` outlives the reader.
    TraceReader(const std::string& path, const Memory& memory);

    /// Good until the next call; empty at the end. A bad line is a located error.
    [[nodiscard]] std::span<const TraceRequest> next_batch();

private:
    /// Appends to `text_`, as ASCII. Returns whether there was any more.
    bool read_block();
    void parse_line(std::string_view line);
    [[noreturn]] void fail(std::string_view line, std::string_view word, const std::string& problem,
                           std::string hint) const;

    const Memory& memory_;
    Location file_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
    std::string text_;
    std::vector<TraceRequest> batch_;
    std::uint64_t line_ = 0;
    bool has_begun_ = false;
    bool has_had_a_line_ = false;  // Other than a comment.
    bool is_utf16_ = false;
};

}  // namespace aiestall
