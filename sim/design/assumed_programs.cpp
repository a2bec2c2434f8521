#include "sim/design/assumed_programs.h"

#include <algorithm>
#include <bit>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <deque>
#include <numeric>

#include "sim/design/operation_count.h"
#include "sim/design/program_builder.h"
#include "sim/design/volumes.h"

namespace aiestall {
namespace {

constexpr Words kDefaultWords = 32;

/// What a guess has to do with one port.
struct Duty {
    Words words = 0;  // Over the run; streams and cascades only.
    bool is_feedback = false;
    auto operator<=>(const Duty&) const = default;
};

class PlainPass {
public:
    PlainPass(KernelFunction& function, const Device& device, const std::vector<Duty>& duties,
              std::uint64_t calls)
        : function_(function),
          device_(device),
          duties_(duties),
          calls_(calls),
          builder_(function.body, device) {}

    /// Spreads `padding` idle cycles over the pass.
    void write(std::uint64_t padding) {
        const bool has_feedback = std::ranges::any_of(duties_, &Duty::is_feedback);
        for (std::size_t index = 0; index < duties_.size(); ++index) {
            Port& port = function_.ports[index];
            if (port.kind == Port::Kind::buffer)
                port.async = duties_[index].is_feedback || (has_feedback && port.is_output);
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
        for (std::size_t index = 0; index < duties_.size(); ++index) {
            if (function_.ports[index].async && duties_[index].is_feedback == feedback)
                add({verb + function_.ports[index].name});
        }
    }

    void write_phase(bool feedback, std::uint64_t padding) {
        std::vector<Strand> strands;
        std::vector<Strand> left_over;  // Of words that the calls do not divide evenly.
        for (std::size_t index = 0; index < duties_.size(); ++index) {
            const Port& port = function_.ports[index];
            if (duties_[index].is_feedback != feedback) continue;
            if (port.kind == Port::Kind::buffer) {
                const Bytes width =
                    std::min(std::bit_floor(port.half_bytes()), device_.vector_bytes);
                strands.push_back({fmt::format("{} {} bytes={}", port.is_output ? "store" : "load",
                                               port.name, width),
                                   port.half_bytes() / width});
            } else if (!port.has_memory()) {
                const std::string op = (port.is_output ? "put " : "get ") + port.name;
                if (duties_[index].words >= calls_)
                    strands.push_back({op, duties_[index].words / calls_});
                left_over.push_back({op, duties_[index].words % calls_});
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
    const std::vector<Duty>& duties_;
    std::uint64_t calls_;
    ProgramBuilder builder_;
    std::deque<char> tokens_;  // Their addresses tell the builder's items apart.
};

/// Which kernels lie on a common cycle.
std::vector<std::size_t> cycles_of(const Design& design) {
    boost::adjacency_list<> graph(design.kernels.size());
    for (const Net& net : design.nets) {
        if (design.port(net.from) != nullptr && design.port(net.to) != nullptr)
            boost::add_edge(net.from.node, net.to.node, graph);
    }
    std::vector<std::size_t> component(design.kernels.size());
    boost::strong_components(graph, component.data());
    return component;
}

std::vector<std::vector<Duty>> duties_of(const Design& design) {
    const Volumes volumes(design, design.iterations);
    const auto is_guessed = [&](Terminal end) {
        return design.port(end) != nullptr && !design.port(end)->has_memory() &&
               design.kernels[end.node].function->is_assumed;
    };
    std::map<Terminal, std::vector<Terminal>> ends_by_source;
    for (const Net& net : design.nets)
        ends_by_source.try_emplace(net.from, std::vector{net.from}).first->second.push_back(net.to);
    std::vector<std::vector<Duty>> duties;
    duties.reserve(design.kernels.size());
    for (const KernelNode& kernel : design.kernels)
        duties.emplace_back(kernel.function->ports.size());
    const std::vector<std::size_t> cycle = cycles_of(design);
    for (const auto& [source, ends] : ends_by_source) {
        std::optional<Words> words;
        std::uint64_t repeats = 1;
        for (const Terminal end : ends) {
            if (is_guessed(end)) {
                repeats = std::min<std::uint64_t>(
                    std::lcm(repeats, design.kernels[end.node].repeat), 1'000'000);
            } else if (!words && design.port(end) != nullptr) {
                words = volumes.of_kernel_port(end);
            } else if (!words && end.kind == Terminal::Kind::shared) {
                words = design.shared_buffers[end.node].ports[end.port].words() * design.iterations;
            }
        }
        for (const Terminal end : ends) {
            if (design.port(end) == nullptr) continue;
            Duty& duty = duties[end.node][end.port];
            if (is_guessed(end))
                duty.words = words.value_or(static_cast<Words>(
                    std::min<Wide>(Wide{kDefaultWords} * repeats * design.iterations, INT64_MAX)));
            duty.is_feedback = end != source && design.port(source) != nullptr &&
                               cycle[source.node] == cycle[end.node];
        }
    }
    return duties;
}

}  // namespace

void assume_programs(Design& design, Diagnostics& diagnostics) {
    if (std::ranges::none_of(design.kernels,
                             [](const KernelNode& kernel) { return kernel.function->is_assumed; }))
        return;
    const std::vector<std::vector<Duty>> duties = duties_of(design);
    using Key = std::tuple<std::shared_ptr<const KernelFunction>, std::vector<Duty>, std::uint64_t,
                           std::uint64_t>;
    std::map<Key, std::shared_ptr<const KernelFunction>> guesses;
    for (std::size_t node = 0; node < design.kernels.size(); ++node) {
        KernelNode& kernel = design.kernels[node];
        if (!kernel.function->is_assumed) continue;
        const auto guess = [&](std::uint64_t padding) {
            auto function = std::make_shared<KernelFunction>(*kernel.function);
            function->body.source = ProgramSource::assumed;
            PlainPass(*function, design.device, duties[node],
                      std::max<std::uint64_t>(design.calls(node), 1))
                .write(padding);
            return function;
        };
        std::shared_ptr<const KernelFunction>& known =
            guesses[{kernel.function, duties[node], design.calls(node), kernel.length}];
        if (!known) {
            known = guess(0);
            const std::uint64_t cycles =
                sum_over_calls(known->body, 1, [](const Instruction& step) {
                    return step.kind == Instruction::Kind::idle ? step.count : 1;
                });
            if (kernel.length > cycles) known = guess(kernel.length - cycles);
            if (kernel.length > 0 && kernel.length < cycles) {
                diagnostics.warn(
                    kernel.where, "assumed",
                    fmt::format("a plain pass of '{}' takes {} cycles, more than its length of {}",
                                kernel.name, cycles, kernel.length),
                    "give it a program");
            }
        }
        kernel.function = known;
    }
}

}  // namespace aiestall
