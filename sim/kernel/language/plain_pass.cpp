#include "sim/kernel/language/plain_pass.h"

#include <algorithm>
#include <bit>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <deque>
#include <numeric>

#include <fmt/format.h>
#include "sim/kernel/language/program_builder.h"

namespace aiestall {
namespace {

class PlainPass {
public:
    PlainPass(KernelFunction& function, const Device& device,
              const std::vector<PortTraffic>& traffic, std::uint64_t calls)
        : function_(function),
          device_(device),
          traffic_(traffic),
          calls_(calls),
          builder_(function.body, device) {}

    /// Spreads `padding` idle cycles over the pass.
    void write(std::uint64_t padding) {
        const bool has_feedback = std::ranges::any_of(traffic_, &PortTraffic::is_feedback);
        for (std::size_t index = 0; index < traffic_.size(); ++index) {
            Port& port = function_.ports[index];
            if (port.kind == Port::Kind::buffer)
                port.async = traffic_[index].is_feedback || (has_feedback && port.is_output);
        }
        write_phase(false, padding);
        if (has_feedback) write_phase(true, 0);
        if (function_.body.code.empty()) add({"nop"});
    }

private:
    struct Strand {
        std::string op;
        std::uint64_t steps;
    };

    void add(const std::vector<std::string>& ops) {
        std::vector<Operation> parsed;
        parsed.reserve(ops.size());
        for (const std::string& op : ops)
            parsed.push_back(parse_operation(op, {}, function_, device_));
        builder_.visit(&tokens_.emplace_back());
        if (parsed.size() == 1) return builder_.add_bundle(parsed, {});
        builder_.add_schedule(parsed, {}, {});
    }

    /// Every strand that still has steps takes one in each pass.
    void add_side_by_side(std::vector<Strand> strands) {
        for (;;) {
            std::erase_if(strands, [](const Strand& strand) { return strand.steps == 0; });
            if (strands.empty()) return;
            const std::uint64_t passes = std::ranges::min(strands, {}, &Strand::steps).steps;
            std::vector<std::string> ops{"mac"};
            for (Strand& strand : strands) {
                ops.push_back(strand.op);
                strand.steps -= passes;
            }
            builder_.open_loop(passes, {});
            add(ops);
            builder_.close();
        }
    }

    void add_locks(const char* verb, bool feedback) {
        for (std::size_t index = 0; index < traffic_.size(); ++index) {
            if (function_.ports[index].async && traffic_[index].is_feedback == feedback)
                add({verb + function_.ports[index].name});
        }
    }

    void write_phase(bool feedback, std::uint64_t padding) {
        std::vector<Strand> strands;
        std::vector<Strand> left_over;  // Of words that the calls do not divide evenly.
        for (std::size_t index = 0; index < traffic_.size(); ++index) {
            const Port& port = function_.ports[index];
            if (traffic_[index].is_feedback != feedback) continue;
            if (port.kind == Port::Kind::buffer) {
                const Bytes width =
                    std::min(std::bit_floor(port.half_bytes()), device_.vector_bytes);
                strands.push_back({fmt::format("{} {} bytes={}", port.is_output ? "store" : "load",
                                               port.name, width),
                                   port.half_bytes() / width});
            } else if (!port.has_memory()) {
                const std::string op = (port.is_output ? "put " : "get ") + port.name;
                if (traffic_[index].words >= calls_)
                    strands.push_back({op, traffic_[index].words / calls_});
                left_over.push_back({op, traffic_[index].words % calls_});
            }
        }
        const std::uint64_t rounds =
            strands.empty() ? 1 : std::ranges::min(strands, {}, &Strand::steps).steps;
        std::vector<Strand> rest = strands;
        for (Strand& strand : strands) strand.steps /= rounds;
        for (Strand& strand : rest) strand.steps %= rounds;
        add_locks("acquire ", feedback);
        builder_.open_loop(rounds, {});
        add_side_by_side(strands);
        add({fmt::format("nop {}", padding / rounds)});
        builder_.close();
        add_side_by_side(rest);
        add({fmt::format("nop {}", padding % rounds)});
        builder_.open_every(calls_, {});
        add_side_by_side(left_over);
        builder_.close();
        add_locks("release ", feedback);
    }

    KernelFunction& function_;
    const Device& device_;
    const std::vector<PortTraffic>& traffic_;
    std::uint64_t calls_;
    ProgramBuilder builder_;
    std::deque<char> tokens_;  // Their addresses tell the builder's items apart.
};

}  // namespace

KernelFunction with_plain_pass(KernelFunction function, const Device& device,
                               const std::vector<PortTraffic>& traffic, std::uint64_t calls,
                               std::uint64_t padding) {
    function.body.source = ProgramSource::assumed;
    PlainPass(function, device, traffic, calls).write(padding);
    return function;
}

}  // namespace aiestall
