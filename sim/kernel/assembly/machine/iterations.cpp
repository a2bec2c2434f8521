#include "sim/kernel/assembly/machine/iterations.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::assembly {
namespace {

/// If a core's state has not recurred by then, it is taken to go on as it has.
constexpr std::size_t kMostIterations = 64;
constexpr std::size_t kFewestIterations = 3;

/// The code between two things that may start or end a kernel's call.
struct Piece : Stretch {
    std::vector<std::uint64_t> released_before;  // By port.
    bool may_be_inlined = true;
};

class IterationInterpreter {
public:
    IterationInterpreter(const Code& code, const IterationRequest& request)
        : code_(code),
          request_(request),
          interpreter_(code, request.settlements, false),
          machine_(interpreter_.machine()),
          acquired_(request.ports.size()),
          released_(request.ports.size()) {
        DataMemory& memory = machine_.memory();
        memory.clear_bss();
        // Zeroes outside system memory are the graph's buffers, which others write.
        for (auto id = static_cast<AreaId>(code.sections.size()); id > 0; --id) {
            const Section& section = code.sections[id - 1];
            if (section.contents.empty() &&
                section.address - request.system_address >= request.system_bytes)
                memory.area(id).is_tracked = false;
        }
        interpreter_.add_stack(0, 0, 0);
        for (const LinkedPort& port : request.ports) {
            record_.first_halves.push_back(static_cast<AreaId>(memory.areas().size() + 1));
            for (std::size_t half = 0; half < port.halves.size(); ++half) {
                Area area{Area::Kind::buffer, port.name, port.halves[half], port.bytes};
                if (half < port.words.size()) area.words = port.words[half];
                area.is_tracked = !area.words.empty();
                memory.add(std::move(area));
            }
        }
        for (const auto& [first, name] : code.function_names) {
            for (std::size_t kernel = 0; kernel < request.kernels.size(); ++kernel) {
                if (bare_name(name) == bare_name(request.kernels[kernel].function))
                    kernels_at_[first].push_back(kernel);
            }
        }
    }

    IterationRecord run() {
        const auto loop = iteration_loop(code_);
        if (!loop || !code_.sync_address)
            throw InputError(code_.file, "this code has no loop over a graph's iterations",
                             "give the .lst of a core of the graph");
        std::tie(loop_end_, loop_start_) = *loop;
        machine_.set_sync_word(1, ~0U);  // For ever.
        begin_piece();
        piece_.may_be_inlined = false;
        interpreter_.guard([&] {
            do run_iteration();
            while (!has_seen_enough());
        });
        std::vector<Trace> traces = interpreter_.recorder().take_stretches();
        auto trace = traces.begin();
        for (std::vector<Piece>& pieces : iterations_) {
            for (Piece& piece : pieces) piece.trace = std::move(*trace++);
            find_inlined_calls(pieces);
            record_.iterations.push_back(joined(std::move(pieces)));
        }
        record_.areas = machine_.memory().areas();
        record_.profile = interpreter_.finish();
        return std::move(record_);
    }

private:
    void begin_piece() {
        piece_ = {};
        piece_.acquires = piece_.releases = std::vector<std::uint64_t>(request_.ports.size());
        piece_.released_before = released_;
    }

    void cut() {
        if (piece_.cycles == 0) return;
        interpreter_.recorder().cut();
        iterations_.back().push_back(std::move(piece_));
        begin_piece();
    }

    void run_iteration() {
        iterations_.emplace_back();
        calls_.assign(request_.kernels.size(), 0);
        interpreter_.restart_count();
        for (bool is_over = false; !is_over;) {
            if (machine_.next() == loop_start_ && !std::exchange(has_started_, true)) cut();
            issue_ = interpreter_.step();
            if (issue_.lock) name_lock();
            const bool cuts = issue_.lock && piece_.is_wrapper;
            if (cuts && !issue_.lock->acquires) {
                cut();
                piece_.may_be_inlined = false;
            }
            count();
            if (cuts && issue_.lock->acquires) {
                piece_.may_be_inlined = false;
                cut();
            }
            is_over = issue_.bundle == loop_end_;
            if (issue_.is_done || (issue_.has_jumped && !follow_jump()))
                throw LostTrack{code_.where(issue_.bundle),
                                fmt::format("the core ends at {}, with iterations left",
                                            code_.place_of(issue_.bundle))};
        }
        cut();
    }

    /// Puts the area of the half in place of the lock's number.
    void name_lock() {
        const auto owner = std::ranges::find_if(request_.ports, [&](const LinkedPort& port) {
            return std::ranges::count(port.locks, issue_.lock->id) > 0;
        });
        if (owner == request_.ports.end() &&
            std::ranges::all_of(request_.ports, &LinkedPort::is_buffer))
            machine_.fail(
                fmt::format(
                    "the code uses lock {}, which the build's report gives to no port of this core",
                    issue_.lock->id),
                kStaleListingHint);
        if (owner == request_.ports.end() || !owner->is_buffer) return issue_.lock.reset();
        const std::size_t port = owner - request_.ports.begin();
        const bool acquires = issue_.lock->acquires;
        const std::uint64_t turn = (acquires ? acquired_ : released_)[port];
        const std::size_t half =
            code_.isa == Isa::aie
                ? std::ranges::find(owner->locks, issue_.lock->id) - owner->locks.begin()
                : turn;
        issue_.lock = {acquires, static_cast<unsigned>(record_.first_halves[port] +
                                                       half % owner->halves.size())};
        locked_port_ = port;
    }

    void count() {
        interpreter_.record(issue_, true);
        ++piece_.cycles;
        for (unsigned kind = 0; kind < kStreamEndKinds; ++kind)
            piece_.stream_words[kind] += issue_.stream_words[kind];
        if (!issue_.lock) return;
        ++(issue_.lock->acquires ? acquired_ : released_)[locked_port_];
        ++(issue_.lock->acquires ? piece_.acquires : piece_.releases)[locked_port_];
    }

    bool follow_jump() {
        const auto called = kernels_at_.find(machine_.next());
        if (piece_.is_wrapper && called != kernels_at_.end()) {
            // Kernels that share a function call it in the order of their turns.
            const std::size_t kernel = std::ranges::min(called->second, {}, [&](std::size_t one) {
                return static_cast<double>(calls_[one]) /
                       static_cast<double>(request_.kernels[one].calls);
            });
            cut();
            ++calls_[kernel];
            piece_.kernel = kernel;
            piece_.is_wrapper = piece_.may_be_inlined = false;
            return_address_ = machine_[reg::lr].bits;
        }
        if (!interpreter_.follow_jump()) return false;
        if (!piece_.is_wrapper && code_.bundles[machine_.next()].address == return_address_) cut();
        return true;
    }

    /// Whether the iterations so far tell all that will follow.
    bool has_seen_enough() {
        const Machine::State view = machine_.state();
        std::pair<std::vector<std::int64_t>, std::vector<Value>> state{view.layout, {}};
        for (const Value* value : view.values) state.second.push_back(*value);
        for (std::size_t port = 0; port < acquired_.size(); ++port) {
            const std::size_t halves = request_.ports[port].halves.size();
            state.first.push_back(static_cast<std::int64_t>(acquired_[port] % halves * halves +
                                                            released_[port] % halves));
        }
        if (const auto earlier = std::ranges::find(states_, state); earlier != states_.end()) {
            record_.first_repeated = earlier - states_.begin() + 1;
            return true;
        }
        states_.push_back(std::move(state));
        record_.first_repeated = std::min<std::size_t>(iterations_.size() - 1, 1);
        if (iterations_.size() == request_.iterations) return true;
        const bool is_long = interpreter_.profile().cycles > limits::kInterpretedBundles;
        record_.repeats_surely =
            iterations_.size() < (is_long ? kFewestIterations : kMostIterations);
        return !record_.repeats_surely;
    }

    /// A kernel that is never called is part of `main`: the longest piece between its locks.
    void find_inlined_calls(std::vector<Piece>& pieces) {
        std::vector<std::size_t> wanted;
        for (std::size_t kernel = 0; kernel < request_.kernels.size(); ++kernel) {
            if (std::ranges::any_of(pieces, [&](const Piece& piece) {
                    return !piece.is_wrapper && piece.kernel == kernel;
                }))
                continue;
            wanted.insert(wanted.end(),
                          std::min<std::size_t>(request_.kernels[kernel].calls, pieces.size()),
                          kernel);
        }
        std::vector<Piece*> candidates;
        for (Piece& piece : pieces) {
            if (piece.may_be_inlined) candidates.push_back(&piece);
        }
        std::ranges::stable_sort(candidates, std::greater{}, &Piece::cycles);
        candidates.resize(std::min(candidates.size(), wanted.size()));
        std::ranges::sort(candidates);
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            candidates[index]->kernel = wanted[index];
            candidates[index]->is_wrapper = false;
        }
    }

    void count_halves_from(const std::vector<std::uint64_t>& released, Trace& trace) const {
        for (TraceItem& item : trace) {
            const auto after = std::ranges::upper_bound(record_.first_halves, item.id);
            if ((item.kind != TraceItem::Kind::access && item.kind != TraceItem::Kind::lock) ||
                after == record_.first_halves.begin())
                continue;
            const std::size_t port = after - record_.first_halves.begin() - 1;
            const std::size_t halves = request_.ports[port].halves.size();
            item.id = static_cast<std::uint32_t>(
                after[-1] + (item.id - after[-1] + halves - released[port] % halves) % halves);
        }
    }

    /// The wrapper between two calls becomes one stretch, which counts for the next kernel, or at
    /// the end for the last.
    [[nodiscard]] std::vector<Stretch> joined(std::vector<Piece> pieces) const {
        std::vector<Stretch> stretches;
        std::vector<std::uint64_t> released;
        std::size_t kernel = 0;
        for (Piece& piece : pieces) {
            const bool goes_on =
                piece.is_wrapper && !stretches.empty() && stretches.back().is_wrapper;
            if (!goes_on) released = piece.released_before;
            count_halves_from(released, piece.trace);
            if (!piece.is_wrapper) kernel = piece.kernel;
            piece.kernel = kernel;
            if (!stretches.empty() && stretches.back().is_wrapper) stretches.back().kernel = kernel;
            if (!goes_on) {
                stretches.push_back(std::move(static_cast<Stretch&>(piece)));
                continue;
            }
            Stretch& whole = stretches.back();
            const auto add = [](auto& sums, const auto& more) {
                std::ranges::transform(sums, more, sums.begin(), std::plus{});
            };
            whole.trace.insert(whole.trace.end(), piece.trace.begin(), piece.trace.end());
            whole.cycles += piece.cycles;
            add(whole.acquires, piece.acquires);
            add(whole.releases, piece.releases);
            add(whole.stream_words, piece.stream_words);
        }
        return stretches;
    }

    const Code& code_;
    const IterationRequest& request_;
    Interpreter interpreter_;
    Machine& machine_;
    IterationRecord record_;
    std::map<std::uint32_t, std::vector<std::size_t>> kernels_at_;  // By a function's first bundle.
    std::uint32_t loop_start_ = 0;
    std::uint32_t loop_end_ = 0;
    bool has_started_ = false;
    Issue issue_;
    Piece piece_;
    std::vector<std::vector<Piece>> iterations_;
    std::vector<std::pair<std::vector<std::int64_t>, std::vector<Value>>> states_;  // After each.
    std::vector<std::uint64_t> acquired_;                                           // By port.
    std::vector<std::uint64_t> released_;
    std::vector<std::uint64_t> calls_;  // By kernel, in this iteration.
    std::size_t locked_port_ = 0;
    std::uint32_t return_address_ = 0;
};

}  // namespace

// It is the widest loop of `main` that does not hold the end of a run.
std::optional<std::pair<std::uint32_t, std::uint32_t>> iteration_loop(const Code& code) {
    const auto main = code.functions.find("main");
    if (main == code.functions.end()) return {};
    std::optional<std::pair<std::uint32_t, std::uint32_t>> widest;
    std::uint32_t earliest = main->second;
    for (std::uint32_t index = main->second; index + kDelaySlots < code.bundles.size(); ++index) {
        if (index > main->second && code.function_names.contains(index)) break;
        for (const Operation& op : code.bundles[index].operations) {
            if (op.code == Opcode::done) earliest = index;
            if (op.code < Opcode::jump || op.code > Opcode::jump_unless_zero ||
                op.b != reg::constant)
                continue;
            const std::uint32_t first = code.bundle_at(op.constant);
            const std::uint32_t last = index + kDelaySlots;
            if (first > earliest && first <= index &&
                (!widest || last - first > widest->first - widest->second))
                widest = {last, first};
        }
    }
    return widest;
}

std::string bare_name(std::string_view function) {
    std::string name;
    int depth = 0;
    for (const char letter : function) {
        depth += letter == '<' ? 1 : 0;
        if (depth == 0 && (letter == '(' || letter == ' ')) break;
        if (depth == 0) name += letter;
        if (depth == 0 && letter == ':') name.clear();
        depth -= letter == '>' ? 1 : 0;
    }
    return name;
}

IterationRecord interpret_iterations(const Code& code, const IterationRequest& request) {
    return IterationInterpreter(code, request).run();
}

}  // namespace aiestall::assembly
