#include "sim/input/graph/multirate.h"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "sim/input/graph/volumes.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr std::uint64_t kMostRepeats = 1'000'000;

/// How often one thing runs for each run of another.
struct Rate {
    std::uint64_t times = 1;
    std::uint64_t in = 1;

    bool operator==(const Rate&) const = default;

    /// Nothing if that is far beyond any count of calls.
    [[nodiscard]] std::optional<Rate> scaled(std::uint64_t by, std::uint64_t over) const {
        constexpr Wide kLargest = 1'000'000'000'000'000;
        const std::uint64_t common = std::gcd(by, over);
        by /= common;
        over /= common;
        const Wide top = Wide{times / std::gcd(times, over)} * (by / std::gcd(by, in));
        const Wide bottom = Wide{in / std::gcd(by, in)} * (over / std::gcd(times, over));
        if (std::max(top, bottom) > kLargest) return {};
        return Rate{static_cast<std::uint64_t>(top), static_cast<std::uint64_t>(bottom)};
    }
};

/// The balance equations of a graph. Its actors are the kernels, then the shared buffers, and then
/// the external ones.
class Balance {
public:
    explicit Balance(Design& design)
        : design_(design),
          volumes_(design, 1),
          actors_(design.kernels.size() + design.shared_buffers.size() +
                  design.external_buffers.size()) {
        std::size_t next = design.kernels.size();
        for (const SharedNode& shared : design.shared_buffers)
            actors_[next++].runs_whole = std::ranges::any_of(shared.ports, &SharedPort::has_tiling);
        for (const ExternalNode& external : design.external_buffers) {
            for (const std::size_t io : external.ports) external_of_[io] = next;
            actors_[next++].runs_whole = true;
        }
        for (const Net& net : design.nets) {
            if (!net.packet) continue;
            ids_from_[net.from].insert(*net.packet);
            ++senders_to_[net.to];
        }
        for (const Net& net : design.nets) add(net);
    }

    void solve() {
        for (std::size_t kernel = 0; kernel < design_.kernels.size(); ++kernel) {
            if (!actors_[kernel].rate) set_repeats(spread_from(kernel));
        }
    }

private:
    struct Side {
        std::size_t actor = 0;
        Words words = 0;           ///< In one of its runs.
        bool is_declared = false;  ///< By a buffer's size, and not only by a program.
        const Net* net = nullptr;
    };
    struct Equation {
        Side own;
        Side other;
        bool is_binding = false;  ///< Otherwise it holds only where it contradicts nothing.
    };
    struct Actor {
        std::vector<Equation> equations;
        bool runs_whole = false;  ///< A buffer whose every pass lies within an iteration.
        std::optional<Rate> rate;
        const Equation* reached_by = nullptr;
    };

    [[nodiscard]] std::optional<Side> side_of(Terminal end, const Net& net) const {
        if (end.kind == Terminal::Kind::shared)
            return {{design_.kernels.size() + end.node,
                     design_.shared_buffers[end.node].ports[end.port].words(), true, &net}};
        if (end.kind == Terminal::Kind::io) {
            if (!external_of_.contains(end.node)) return {};
            return {
                {external_of_.at(end.node), words_in(design_.ios[end.node].transfers), true, &net}};
        }
        const KernelNode& kernel = design_.kernels[end.node];
        const Port& port = *design_.port(end);
        // A build has been through the compiler's own inference.
        if (kernel.system || !kernel.buffer_names.empty() || kernel.is_idle ||
            (port.kind == Port::Kind::rtp && !port.sync))
            return {};
        const Words words = volumes_.of_kernel_port(end) / kernel.repeat;
        if (words == 0) return {};
        return {{end.node, words, port.kind == Port::Kind::buffer && !port.async, &net}};
    }

    void add(const Net& net) {
        std::optional<Side> from = side_of(net.from, net);
        std::optional<Side> to = side_of(net.to, net);
        if (!to) return;
        // The receivers of one input keep in step with one another.
        if (!from && net.from.kind == Terminal::Kind::io && !net.packet) {
            const auto [first, is_first] = first_receivers_.try_emplace(net.from, *to);
            if (!is_first) from = first->second;
            if (to->is_declared && !first->second.is_declared) first->second = *to;
        }
        if (!from) return;
        const bool is_declared = from->is_declared && to->is_declared;
        if (!is_declared && from->words != to->words && !actors_[from->actor].runs_whole &&
            !actors_[to->actor].runs_whole)
            return;
        if (net.packet) {
            from->words *= senders_to_.at(net.to);
            to->words *= ids_from_.at(net.from).size();
        }
        actors_[from->actor].equations.push_back({*from, *to, is_declared && !net.packet});
        actors_[to->actor].equations.push_back({*to, *from, is_declared && !net.packet});
    }

    /// Gives a rate to all that `root` is connected to, along binding equations first.
    std::vector<std::size_t> spread_from(std::size_t root) {
        std::vector<std::size_t> reached;
        std::deque<const Equation*> binding;
        std::deque<const Equation*> others;
        const auto reach = [&](std::size_t actor, Rate rate, const Equation* by) {
            actors_[reached.emplace_back(actor)].rate = rate;
            actors_[actor].reached_by = by;
            for (const Equation& equation : actors_[actor].equations)
                (equation.is_binding ? binding : others).push_back(&equation);
        };
        reach(root, {}, nullptr);
        while (!binding.empty() || !others.empty()) {
            std::deque<const Equation*>& queue = binding.empty() ? others : binding;
            const Equation& equation = *queue.front();
            queue.pop_front();
            const std::optional<Rate> rate =
                actors_[equation.own.actor].rate->scaled(equation.own.words, equation.other.words);
            const std::optional<Rate>& known = actors_[equation.other.actor].rate;
            if (known && known != rate && equation.is_binding) refuse_cycle(equation);
            if (!known && !rate) refuse_too_many(root);
            if (!known) reach(equation.other.actor, *rate, &equation);
        }
        return reached;
    }

    [[noreturn]] void refuse_cycle(const Equation& closing) const {
        std::array<std::vector<const Equation*>, 2> ways;
        for (const std::size_t side : {0U, 1U}) {
            for (const Equation* step =
                     actors_[side == 0 ? closing.own.actor : closing.other.actor].reached_by;
                 step != nullptr; step = actors_[step->own.actor].reached_by)
                ways[side].push_back(step);
        }
        while (!ways[0].empty() && !ways[1].empty() && ways[0].back() == ways[1].back()) {
            ways[0].pop_back();
            ways[1].pop_back();
        }
        std::vector<const Equation*> cycle(ways[0].rbegin(), ways[0].rend());
        cycle.push_back(&closing);
        cycle.insert(cycle.end(), ways[1].begin(), ways[1].end());
        std::vector<std::string> nets;
        std::vector<std::string> sizes;
        for (const Equation* equation : cycle) {
            for (const Side* side : {&equation->own, &equation->other}) {
                if (const std::string name = "'" + side->net->name + "'";
                    std::ranges::count(nets, name) == 0)
                    nets.push_back(name);
            }
            const bool runs_forwards = equation->own.net != equation->other.net ||
                                       side_of(equation->own.net->from, *equation->own.net)
                                               .value_or(equation->own)
                                               .actor == equation->own.actor;
            const Side& giver = runs_forwards ? equation->own : equation->other;
            const Side& taker = runs_forwards ? equation->other : equation->own;
            sizes.push_back(fmt::format("{} to {} bytes on '{}'", grouped(giver.words * kWordBytes),
                                        grouped(taker.words * kWordBytes), taker.net->name));
        }
        throw InputError(closing.own.net->where,
                         fmt::format("the rates are inconsistent round the cycle of nets {}: no "
                                     "counts of calls balance them all",
                                     join(nets)),
                         fmt::format("the sizes go from {}; change one of them", join(sizes)));
    }

    [[noreturn]] void refuse_too_many(std::size_t kernel) const {
        throw InputError(
            design_.kernels[kernel].where,
            fmt::format(
                "the buffers' sizes round '{}' need over {} calls of a kernel in an iteration",
                design_.kernels[kernel].name, grouped(kMostRepeats)),
            "give them sizes with a larger common divisor");
    }

    void set_repeats(const std::vector<std::size_t>& reached) {
        std::vector<std::size_t> kernels;
        std::uint64_t scale = 1;  // The runs of the first in an iteration.
        for (const std::size_t actor : reached) {
            if (actor < design_.kernels.size()) kernels.push_back(actor);
            if (actor >= design_.kernels.size() && !actors_[actor].runs_whole) continue;
            if (actors_[actor].rate->in > kMostRepeats ||
                (scale = std::lcm(scale, actors_[actor].rate->in)) > kMostRepeats)
                refuse_too_many(reached.front());
        }
        const auto calls_of = [&](std::size_t kernel) {
            return Wide{scale / actors_[kernel].rate->in} * actors_[kernel].rate->times;
        };
        // A count that is given holds. If it is a multiple of its own least, so are the others.
        std::uint64_t multiple = 1;
        for (const std::size_t kernel : kernels) {
            const KernelNode& node = design_.kernels[kernel];
            if (node.has_given_repeat && node.repeat % calls_of(kernel) == 0)
                multiple =
                    std::max(multiple, static_cast<std::uint64_t>(node.repeat / calls_of(kernel)));
        }
        for (const std::size_t kernel : kernels) {
            if (design_.kernels[kernel].has_given_repeat) continue;
            if (calls_of(kernel) * multiple > kMostRepeats) refuse_too_many(kernel);
            design_.kernels[kernel].repeat =
                static_cast<std::uint64_t>(calls_of(kernel) * multiple);
        }
    }

    Design& design_;
    Volumes volumes_;
    std::vector<Actor> actors_;
    std::map<std::size_t, std::size_t> external_of_;  // By its port's io.
    std::map<Terminal, Side> first_receivers_;
    std::map<Terminal, std::set<unsigned>> ids_from_;
    std::map<Terminal, unsigned> senders_to_;
};

}  // namespace

void infer_repeats(Design& design, Diagnostics& diagnostics) {
    if (!design.is_partial) diagnostics.attempt([&] { Balance(design).solve(); });
}

}  // namespace aiestall
