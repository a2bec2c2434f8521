#pragma once

#include <fmt/format.h>

#include <set>

#include "testbench/support/dice.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {

/// An acyclic graph of streams, buffers, multicasts and cascades along a row, in which every port
/// moves 64 words a call, in an order of its own. Many of them hang.
class RandomGraph {
public:
    explicit RandomGraph(unsigned seed) : dice_(seed), kernels_(dice_.between(2, 5)) {
        sources_.emplace_back("source");
        for (std::size_t index = 0; index < kernels_.size(); ++index) {
            for (int input = dice_.between(1, 2); input > 0; --input)
                connect(add_port(index, "input", dice_.pick({"stream", "stream", "buffer"})));
            if (index > 0 && dice_.one_in(3)) {
                const std::string from = add_port(index - 1, "output", "cascade");
                nets_ += fmt::format("  c{}: {{from: {}, to: {}}}\n", index, from,
                                     add_port(index, "input", "cascade"));
            }
            for (int output = dice_.between(1, 2); output > 0; --output)
                sources_.push_back(
                    add_port(index, "output", dice_.pick({"stream", "stream", "buffer"})));
        }
        for (const std::string& source : sources_) {
            if (used_.contains(source)) continue;
            io_ += fmt::format("  out{}: {{kind: output_plio, bits: {}}}\n", nets,
                               dice_.pick({32, 128}));
            add_net(source, fmt::format("out{}", nets));
        }
    }

    [[nodiscard]] std::string text() const {
        std::string functions;
        std::string kernels;
        for (std::size_t index = 0; index < kernels_.size(); ++index) {
            functions += fmt::format("  f{}:\n    ports:\n{}    program: [nop{}]\n", index,
                                     kernels_[index].ports, fmt::join(kernels_[index].loops, ""));
            kernels +=
                fmt::format("  k{0}: {{function: f{0}, tile: [{1}, 2]}}\n", index, 10 + index);
        }
        return fmt::format(
            "device: vck190\nhardware: {{mhz: 1000}}\nfunctions:\n{}kernels:\n{}io:\n{}nets:\n{}",
            functions, kernels, io_, nets_);
    }

    int nets = 0;

private:
    struct Kernel {
        std::string ports;
        Strings loops;
    };

    std::string add_port(std::size_t index, const std::string& direction, const std::string& kind) {
        Kernel& kernel = kernels_[index];
        const std::string name = fmt::format("p{}", kernel.loops.size());
        const bool is_buffer = kind == "buffer";
        kernel.ports += fmt::format("      {}: {{kind: {}_{}{}}}\n", name, direction, kind,
                                    is_buffer ? ", bytes: 256" : "");
        const char* verb =
            direction == "input" ? (is_buffer ? "load" : "get") : (is_buffer ? "store" : "put");
        const bool is_wide = kind == "stream" && dice_.one_in(3);
        const std::string loop =
            fmt::format(", {{loop: {}, do: [{} {}{}, nop {}]}}",
                        is_buffer ? 8
                        : is_wide ? 16
                                  : 64,
                        verb, name, is_wide ? " words=4" : "", dice_.between(0, 3));
        kernel.loops.insert(dice_.one_in(4) ? kernel.loops.begin() : kernel.loops.end(), loop);
        return fmt::format("k{}.{}", index, name);
    }

    void connect(const std::string& sink) {
        const auto count = static_cast<int>(sources_.size());
        add_net(sources_[dice_.between(std::max(count - 3, 0), count - 1)], sink);
    }

    void add_net(const std::string& from, const std::string& to) {
        used_.insert(from);
        nets_ += fmt::format("  n{}: {{from: {}, to: {}, fifo_depth: {}}}\n", nets++, from, to,
                             dice_.pick({0, 0, 0, 16, 96}));
    }

    Dice dice_;
    std::vector<Kernel> kernels_;
    Strings sources_;
    std::set<std::string> used_;
    std::string io_ = "  source: {kind: input_plio, bits: 64}\n";
    std::string nets_;
};

}  // namespace aiestall::test
