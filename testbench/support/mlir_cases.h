#pragma once

#include "testbench/support/workspace.h"

namespace aiestall::test {

inline std::string mlir_case(const std::string& name) {
    return source_path("testbench/cases/mlir/" + name + ".mlir");
}

/// Pairs of a piece of text and what takes its place everywhere.
using Replacements = std::vector<std::pair<std::string, std::string>>;

class MlirWorkspace : public Workspace {
protected:
    /// Writes an edited copy of a file, and returns its path.
    std::string edited(const std::string& file, const Replacements& edits) {
        std::string text = contents_of(file);
        for (const auto& [before, after] : edits) {
            std::size_t at = text.find(before);
            EXPECT_NE(at, std::string::npos) << before;
            for (; at != std::string::npos; at = text.find(before, at + after.size()))
                text.replace(at, before.size(), after);
        }
        return write("edited.mlir", text);
    }

    /// `body` stands in line 3 of an NPU design, after the tile `%t`.
    std::string on_one_tile(const std::string& body) {
        return write("tile.mlir", "aie.device(npu1) {\n%t = aie.tile(0, 2)\n" + body + "\n}\n");
    }
};

/// What each DMA channel of the array has moved, by its name.
inline std::map<std::string, double> bytes_by_channel(const Json& summary) {
    std::map<std::string, double> bytes;
    for (const Json& channel : summary["dma"].items())
        bytes[channel["port"].text()] = channel["bytes"].number();
    return bytes;
}

inline std::map<std::string, double> addresses_in(const Json& report) {
    std::map<std::string, double> addresses;
    for (const Json& buffer : report["buffers"].items())
        addresses[buffer.key()] = buffer[0]["address"].number();
    return addresses;
}

/// The rules of the findings of one severity.
inline Strings rules_in(const Json& report, const std::string& severity) {
    Strings rules;
    for (const Json& finding : report["findings"].items()) {
        if (finding["severity"].text() == severity) rules.push_back(finding["rule"].text());
    }
    return rules;
}

}  // namespace aiestall::test
