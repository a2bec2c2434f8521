#include "sim/explore/trials/assessment.h"

#include "sim/analysis/analyse.h"
#include "sim/analysis/banks/bank_advice.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/explore/placement/source_edits.h"
#include "sim/explore/trials/reliefs.h"
#include "sim/explore/trials/trials.h"

namespace aiestall {
namespace {

// Nothing else can then gain more than the rest.
constexpr double kBeyondDoubt = 0.98;

void try_relief(Bottleneck& bottleneck, const WaitGraph& waits, Trials& trials) {
    const Easing easing(bottleneck, waits);
    const std::optional<Trials::Trial> trial =
        trials.attempt([&](Image& image) { easing.apply(image); });
    if (!trial) return;
    const WaitGraph eased(trial->sample.image, trial->sample.outcome);
    const Bottleneck next = find_bottleneck(eased);
    bottleneck.relief = {std::max(trial->gain_percent, 0.0), easing.equals(),
                         !next.culprit.agent || easing.covers(next, eased) ? "" : next.name};
}

/// Tries the suspect that the waits point to, and then others for as long as one could gain more.
void confirm_bottleneck(Run& run, Trials& trials, bool wants_gain) {
    Run& paced = run.paced();
    Bottleneck& best = paced.result.bottleneck;
    if (!best.culprit.agent) return;
    const WaitGraph waits(paced.image, paced.outcome);
    // DDR is busy whenever anyone waits for it, so its share proves nothing.
    const double share =
        kind_of(best, waits) == LimitKind::ddr ? 0.75 : paced.result.share_of(best.busy_cycles);
    if (share >= kBeyondDoubt && !wants_gain) return;
    try_relief(best, waits, trials);
    for (Bottleneck& suspect : other_suspects(best, waits)) {
        if (!best.relief || share >= kBeyondDoubt || best.relief->gain_percent >= 100 * (1 - share))
            break;
        // It cannot give back more time than it takes.
        if (100 * paced.result.share_of(suspect.busy_cycles) <= best.relief->gain_percent) continue;
        try_relief(suspect, waits, trials);
        if (suspect.relief &&
            suspect.relief->gain_percent > best.relief->gain_percent + 2 * Gain::kLeastPercent)
            best = std::move(suspect);
    }
    run.result.bottleneck = best;
}

void give_advice(Run& run) {
    Run& paced = run.paced();
    advise_on_pace(paced.image, paced.outcome, paced.result);
    if (run.steady) run.result.advice = paced.result.advice;
    if (run.result.status == Status::deadlock) return;
    // Until gains are known, conflicts come first, unless the bottleneck has a cure ready.
    std::vector<Advice>& advice = run.result.advice;
    const bool has_cure = !advice.empty() && !advice.front().edits.empty();
    advise_on_banks(run.image, run.result);
    if (!has_cure) std::ranges::stable_partition(advice, &Advice::is_on_banks);
}

/// Where no single move parts a conflict's buffers, a new order of all in their tiles may.
Edits rearranged(const Image& image, const diagnosis::BankConflict& conflict) {
    MemoryPlan plan = MemoryPlan::as_placed(image);
    std::set<BufferSetId> movable;
    for (const BufferSetId set : conflict.sets) {
        for (const BufferId buffer :
             plan.residents(image.buffers[image.sets[set].buffers.front()].tile)) {
            if (image.sets[image.buffers[buffer].set].is_movable())
                movable.insert(image.buffers[buffer].set);
        }
    }
    if (movable.empty()) return {};
    Image known = image;
    end_guessed_conflicts(known);
    Rearranger rearranger(known, {movable.begin(), movable.end()}, 1);
    rearranger.anneal(plan);
    const auto has_moved = [&](BufferSetId set) {
        return std::ranges::any_of(image.sets[set].buffers, [&](BufferId buffer) {
            return rearranger.has_moved(plan, buffer);
        });
    };
    return std::ranges::any_of(movable, has_moved)
               ? pinning(image, plan, {movable.begin(), movable.end()})
               : Edits{};
}

class Ranking {
public:
    Ranking(Run& run, const FrontEnd& design, Trials& trials)
        : run_(run), result_(run.result), design_(design), trials_(trials) {}

    void rank() {
        std::vector<Advice>& all = result_.advice;
        if (result_.conflicts_without_advice > 0)
            all.insert(all.begin(), {diagnosis::ManyConflicts{}});
        for (Advice& advice : all) {
            auto* conflict = std::get_if<diagnosis::BankConflict>(&advice.diagnosis);
            if (conflict == nullptr || conflict->has_room) continue;
            advice.edits = rearranged(run_.image, *conflict);
            conflict->has_room = !advice.edits.empty();
        }
        drop_repeats();
        const std::optional<Advice> in_source = best_source_change();
        measure_all();
        try_moves_together();
        if (in_source) {
            // Addresses are the last resort, so they are advised only for what they gain beyond it.
            std::erase_if(all, [&](const Advice& advice) {
                return advice.is_on_banks() && !advice.edits.empty() &&
                       (!advice.gain ||
                        advice.gain->percent < in_source->gain->percent + Gain::kLeastPercent);
            });
            all.insert(all.begin(), *in_source);
        }
        // What merely names the bottleneck follows the cures that work, whatever it could gain.
        std::ranges::stable_sort(all, std::greater{}, [](const Advice& advice) {
            if (!advice.gain)
                return std::pair(
                    advice.is<diagnosis::BankConflict>() && advice.edits.empty() ? -1 : 1, 0.0);
            const bool is_general = advice.is<diagnosis::SlowKernel, diagnosis::UnevenCascade,
                                              diagnosis::DdrSaturation>();
            return std::pair(!advice.gain->matters() ? 0
                             : is_general            ? 2
                                                     : 3,
                             advice.gain->percent);
        });
    }

private:
    static std::optional<Gain> gain_of(const std::optional<Trials::Trial>& trial, Gain::Kind kind) {
        return trial ? std::optional(Gain{trial->gain_percent, kind}) : std::nullopt;
    }

    /// For the worst conflict that a placement can cure, where the source cannot give addresses.
    std::optional<Advice> best_source_change() {
        constexpr std::size_t kTries = 3;
        const auto worst = std::ranges::find_if(result_.advice, [&](const Advice& advice) {
            const auto* conflict = std::get_if<diagnosis::BankConflict>(&advice.diagnosis);
            return conflict != nullptr && result_.conflicts[conflict->worst].curable;
        });
        if (worst == result_.advice.end()) return {};
        diagnosis::BankConflict conflict = std::get<diagnosis::BankConflict>(worst->diagnosis);
        conflict.has_room = true;
        const Tile tile =
            run_.image.buffers[run_.image.sets[conflict.sets.front()].buffers.front()].tile;
        std::optional<Advice> best;
        const std::vector<Edits> changes =
            promising_source_edits(design_, run_.image, tile, kTries);
        std::vector<Trials::Request> requests;
        for (const Edits& edits : changes) requests.emplace_back(Trials::Edited{&design_, edits});
        Trials::Batch batch(trials_, std::move(requests));
        for (std::size_t index = 0; index < changes.size(); ++index) {
            const std::optional<Gain> gain = gain_of(batch.attempt(index), Gain::Kind::alone);
            if (gain && gain->percent >= (best ? best->gain->percent : 0) + Gain::kLeastPercent)
                best = {conflict, changes[index], {}, gain};
        }
        return best;
    }

    /// Its edits; or if it has none, a change that gains all that it could.
    [[nodiscard]] std::optional<Trials::Request> trial_for(const Advice& advice) const {
        using namespace diagnosis;
        if (!advice.edits.empty()) return Trials::Edited{&design_, advice.edits};
        if (const auto* runs = std::get_if<ShortRuns>(&advice.diagnosis))
            return [ports = runs->ports](Image& image) { join_runs(image, ports); };
        if (advice.is<CallOverhead>()) return Trials::Change(halve_call_overhead);
        std::vector<KernelId> kernels;
        if (const auto* conflict = std::get_if<BankConflict>(&advice.diagnosis)) {
            const Conflict& worst = result_.conflicts[conflict->worst];
            if (!worst.curable || !conflict->has_room) kernels = {worst.kernel_id};
        } else if (advice.is<ManyConflicts>()) {
            for (const KernelId id : run_.image.kernels.ids()) kernels.push_back(id);
        }
        if (kernels.empty()) return {};
        return [kernels](Image& image) { end_conflicts(image, kernels); };
    }

    void measure_all() {
        std::vector<Trials::Request> requests;
        std::vector<std::optional<std::size_t>> indices;
        for (const Advice& advice : result_.advice) {
            std::optional<Trials::Request> request = trial_for(advice);
            indices.push_back(request ? std::optional(requests.size()) : std::nullopt);
            if (request) requests.push_back(std::move(*request));
        }
        Trials::Batch batch(trials_, std::move(requests));
        auto index = indices.begin();
        for (Advice& advice : result_.advice) {
            if (advice.is<diagnosis::BankConflict>() && of_all_conflicts_ &&
                !of_all_conflicts_->matters()) {
                advice.gain = of_all_conflicts_;
            } else if (!*index) {
                take_gain_of_relief(advice);
            } else if (!trials_.is_spent()) {
                take_gain(advice, batch.attempt(**index));
            }
            ++index;
        }
    }

    void take_gain(Advice& advice, const std::optional<Trials::Trial>& trial) {
        using namespace diagnosis;
        if (!advice.edits.empty()) {
            advice.gain = gain_of(trial, Gain::Kind::alone);
            // Edits that the design refuses, or that hang it, are no advice.
            if (!advice.gain) advice.edits.clear();
            if (auto* conflict = std::get_if<BankConflict>(&advice.diagnosis))
                conflict->has_room = !advice.edits.empty();
            return;
        }
        advice.gain = gain_of(trial, Gain::Kind::at_most);
        if (advice.is<ManyConflicts>()) of_all_conflicts_ = advice.gain;
        // Compiled code has its own cycles between calls, which no figure of the device changes.
        if (advice.is<CallOverhead>() && advice.gain && !advice.gain->matters() &&
            result_.kernels[result_.bottleneck.culprit.kernel.index].source ==
                ProgramSource::compiled)
            advice.gain.reset();
    }

    void take_gain_of_relief(Advice& advice) const {
        using namespace diagnosis;
        const Bottleneck& bottleneck = result_.bottleneck;
        if (bottleneck.relief &&
            (advice.is<SlowKernel, UnevenCascade, FullNet, FastestPort, SlowHost>() ||
             (advice.is<DdrSaturation>() && bottleneck.culprit.agent.controller())))
            advice.gain = Gain{bottleneck.relief->gain_percent, Gain::Kind::at_most};
    }

    /// Kernels that are equally slow gain only once all of them are cured.
    void try_moves_together() {
        std::map<std::string, Edit> moves;
        double best = 0;
        bool is_any_idle = false;
        std::size_t largest = 0;
        for (const Advice& advice : result_.advice) {
            if (!advice.is<diagnosis::BankConflict>() || advice.edits.empty()) continue;
            for (const Edit& move : advice.edits)
                moves.insert_or_assign(std::get<edit::Place>(move).memory, move);
            largest = std::max(largest, advice.edits.size());
            best = std::max(best, advice.gain ? advice.gain->percent : 0);
            is_any_idle = is_any_idle || (advice.gain && !advice.gain->matters());
        }
        if (!is_any_idle || moves.size() == largest) return;
        Advice together{diagnosis::ManyConflicts{}};
        for (const auto& move : moves) together.edits.push_back(move.second);
        trials_.overdraw();
        together.gain =
            gain_of(trials_.attempt(Trials::Edited{&design_, together.edits}), Gain::Kind::alone);
        if (together.gain && together.gain->percent >= best + Gain::kLeastPercent)
            result_.advice.push_back(std::move(together));
    }

    /// Several conflicts of a tile can lead to the same new order of its buffers.
    void drop_repeats() {
        std::set<std::vector<std::string>> seen;
        std::erase_if(result_.advice, [&](const Advice& advice) {
            return !advice.edits.empty() &&
                   !seen.insert(run_.language->arguments(advice.edits)).second;
        });
    }

    Run& run_;
    Result& result_;
    const FrontEnd& design_;
    Trials& trials_;
    std::optional<Gain> of_all_conflicts_;
};

void try_other_addresses(Run& run, Trials& trials) {
    constexpr std::uint64_t kLayouts = 3;
    const Run& paced = run.paced();
    if (std::ranges::none_of(paced.image.ddr_ports(), [&](IoPortId id) {
            return paced.image.io_ports[id].ddr.is_address_open &&
                   paced.result.io[id.index].ddr->limit >= DdrLimit::noc;
        }))
        return;
    const double length = paced.result.length();
    std::pair range(length, length);
    std::vector<Trials::Request> requests;
    for (std::uint64_t layout = 0; layout < kLayouts; ++layout)
        requests.emplace_back([layout](Image& image) { move_ddr_ranges(image, layout); });
    Trials::Batch batch(trials, std::move(requests));
    for (std::uint64_t layout = 0; layout < kLayouts; ++layout) {
        const auto trial = batch.attempt(layout);
        if (!trial) continue;
        const double other = length * (1 - trial->gain_percent / 100);
        range = {std::min(range.first, other), std::max(range.second, other)};
    }
    if (range.second - range.first >= 0.01 * length) run.result.length_range = range;
}

bool can_be_tried(const Run& run, const RunOptions& options) {
    return options.trial_runs > 0 && run.result.status == Status::finished &&
           run.result.kernel_of_unknown_length() == nullptr;
}

}  // namespace

void find_pace(Run& run, const RunOptions& options) {
    if (can_be_tried(run, options)) confirm_pace(run, options, settle(run, options));
}

void confirm_pace(Run& run, const RunOptions& options, std::uint64_t spent) {
    if (!can_be_tried(run, options)) return;
    Trials trials(run, options, spent);
    confirm_bottleneck(run, trials, false);
}

void assess(Run& run, const FrontEnd& design, const RunOptions& options) {
    if (!can_be_tried(run, options)) return give_advice(run);
    const std::uint64_t spent = settle(run, options);
    Trials trials(run, options, spent);
    confirm_bottleneck(run, trials, true);
    give_advice(run);
    Ranking(run, design, trials).rank();
    try_other_addresses(run, trials);
}

}  // namespace aiestall
