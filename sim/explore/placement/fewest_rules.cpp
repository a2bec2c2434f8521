#include "sim/explore/placement/fewest_rules.h"

#include <ranges>
#include <set>
#include <span>

#include "sim/explore/evaluate.h"
#include "sim/explore/lookahead.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/explore/placement/repeated_groups.h"
#include "sim/explore/trials/reliefs.h"
#include "sim/mapping/allocator.h"

namespace aiestall {
namespace {

using Hold = PlacementRules::Hold;

// A placement keeps the gain if it is no slower than by this share, or by this share of the gain.
constexpr double kLengthTolerance = 0.005;
constexpr double kShareOfGainLost = 0.1;
// Where the gain is in the stalls alone, it may lose this share of that.
constexpr double kShareOfStallsRegained = 0.25;

bool keeps_gain(const Score& tried, const Score& given, const Score& best) {
    const double gain = given.length - best.length;
    if (tried.length >
        best.length + std::max(kLengthTolerance * best.length, kShareOfGainLost * gain))
        return false;
    const double saved = given.stalls_an_iteration - best.stalls_an_iteration;
    return gain > kLengthTolerance * best.length || saved <= 0 ||
           tried.stalls_an_iteration <= best.stalls_an_iteration + kShareOfStallsRegained * saved;
}

Image known_part_of(Image image) {
    end_guessed_conflicts(image);
    return image;
}

class RuleFinder {
public:
    RuleFinder(const FrontEnd& design, const Judged& given, const Judged& best,
               SearchEffort& effort, std::uint64_t until)
        : design_(design),
          given_(given),
          best_(best),
          effort_(effort),
          until_(until),
          image_(known_part_of(best.run.image)),
          plan_(MemoryPlan::as_placed(image_)),
          costs_(image_) {
        const std::vector<BufferSetId> movable = movable_sets(image_, effort.options.keep);
        const RepeatedGroups groups(image_, movable, RepeatedGroups::Extent::memories);
        for (const BufferSetId original : groups.originals())
            units_.push_back(groups.copies_of(original));
        std::ranges::stable_sort(units_, {},
                                 [&](const Unit& unit) { return costs_.between(unit.front()); });
        for (const BufferSetId id : movable) rules_.holds[id] = Hold::address;
    }

    PlacementRules find(Loosening loosening) {
        std::vector<Unit> harmless = units_;
        std::erase_if(harmless, [&](const Unit& unit) { return costs_.between(unit.front()) > 0; });
        loosen(harmless, Hold::none);
        loosen(units_, Hold::bank);
        const PlacementRules by_banks = rules_;
        if (loosening == Loosening::fully) {
            loosen(units_, Hold::none);
            part_instead();
        }
        // Only what is handed over is worth a run to its steady state.
        for (const PlacementRules& rules : {PlacementRules(rules_), by_banks}) {
            if (std::optional<std::uint64_t> tried = placements_under(rules, true)) {
                rules_ = rules;
                rules_.placements_tried = *tried;
                return rules_;
            }
        }
        return {};
    }

private:
    using Unit = std::vector<BufferSetId>;  // A set and its stamps.

    /// A place that the design gives it, and that it has left, must be overridden.
    [[nodiscard]] bool has_left_given_place(BufferSetId id) const {
        const Image& start = given_.run.image;
        return std::ranges::any_of(start.sets[id].names, &SetName::placed) &&
               std::ranges::any_of(image_.sets[id].buffers, [&](BufferId buffer) {
                   return start.buffers[buffer].tile != image_.buffers[buffer].tile ||
                          start.buffers[buffer].address != image_.buffers[buffer].address;
               });
    }

    [[nodiscard]] bool can_have(BufferSetId id, Hold hold) const {
        if (hold == Hold::none) return !has_left_given_place(id);
        return image_.sets[id].kind != BufferSet::Kind::fifo &&
               std::ranges::all_of(image_.sets[id].buffers, [&](BufferId buffer) {
                   return plan_.span_of(buffer).first == plan_.span_of(buffer).last;
               });
    }

    /// Takes `rules` if they keep the gain.
    bool adopt(const PlacementRules& rules) {
        if (!effort_.goes_on(until_) || !placements_under(rules, false)) return false;
        rules_ = rules;
        return true;
    }

    /// All at once, or else one by one.
    void loosen(const std::vector<Unit>& units, Hold hold) {
        const auto adopt_for = [&](std::span<const Unit> some) {
            PlacementRules looser = rules_;
            for (const Unit& unit : some) {
                for (const BufferSetId id : unit) {
                    if (can_have(id, hold)) looser.holds[id] = std::max(looser.holds[id], hold);
                }
            }
            return looser.holds == rules_.holds || adopt(looser);
        };
        if (adopt_for(units) || units.size() == 1) return;
        for (const Unit& unit : units) adopt_for({&unit, 1});
    }

    /// A few `not_equal`, for the costliest pairs, in place of more banks.
    void part_instead() {
        std::vector<const Unit*> held;
        for (const Unit& unit : units_) {
            if (rules_.hold_of(unit.front()) != Hold::none &&
                image_.sets[unit.front()].kind == BufferSet::Kind::buffer &&
                std::ranges::none_of(unit,
                                     [&](BufferSetId id) { return has_left_given_place(id); }))
                held.push_back(&unit);
        }
        std::multimap<double, std::pair<const Unit*, const Unit*>, std::greater<>> pairs;
        for (std::size_t one = 0; one < held.size(); ++one) {
            for (std::size_t other = 0; other < one; ++other) {
                const double cycles = costs_.between(held[one]->front(), held[other]->front());
                if (cycles > 0 && held[one]->size() == held[other]->size())
                    pairs.emplace(cycles, std::minmax(held[one], held[other],
                                                      [](const Unit* left, const Unit* right) {
                                                          return *left < *right;
                                                      }));
            }
        }
        PlacementRules parted = rules_;
        std::set<const Unit*> freed;
        std::size_t added = 0;
        for (const auto& [one, other] : pairs | std::views::values) {
            for (std::size_t copy = 0; copy < one->size(); ++copy) {
                parted.apart.emplace_back((*one)[copy], (*other)[copy]);
                parted.holds[(*one)[copy]] = parted.holds[(*other)[copy]] = Hold::none;
            }
            freed.insert({one, other});
            if (++added >= freed.size() || adopt(parted)) return;
        }
    }

    /// The Image with `rules` as constraints and as requested places.
    [[nodiscard]] Image held_by(const PlacementRules& rules) const {
        Image held = image_;
        for (const BufferSetId id : image_.sets.ids()) {
            const Hold hold = rules.hold_of(id);
            Constraint in_banks{.rule = {.kind = Rule::Kind::at, .is_within_bank = true},
                                .sets = {id}};
            for (const BufferId buffer : image_.sets[id].buffers) {
                const Spot spot = *plan_.spot_of(buffer);
                in_banks.rule.locations.push_back(
                    {.tile = spot.tile, .bank = plan_.span_of(buffer).first});
                held.buffers[buffer].requested =
                    hold == Hold::address
                        ? RequestedPlace{.tile = spot.tile, .address = spot.address}
                    : hold == Hold::bank ? in_banks.rule.locations.back()
                                         : RequestedPlace{};
            }
            if (hold == Hold::bank) held.constraints.add(std::move(in_banks));
        }
        // AMD's guides do not say that `not_equal` parts a ping from the other's pong.
        for (const auto& [one, other] : rules.apart)
            held.constraints.add(
                {.rule = {.kind = Rule::Kind::apart, .same_halves = true}, .sets = {one, other}});
        return held;
    }

    /// The costliest that a search finds, one by chance, and what both allocators make. None if
    /// those cannot follow the rules, since then a compiler may not either.
    [[nodiscard]] std::vector<Edits> samples_under(const PlacementRules& rules) const {
        const Image held = held_by(rules);
        std::vector<BufferSetId> loose;
        for (const auto& [id, hold] : rules.holds) {
            if (hold != Hold::address) loose.push_back(id);
        }
        std::vector<Edits> samples;
        if (loose.empty()) return samples;
        const BankRules checks(held);
        const auto add = [&](const MemoryPlan& plan) {
            for (const BufferId id : held.buffers.ids()) {
                if (!checks.allows(plan, id)) return;
            }
            samples.push_back(pinning(held, plan, movable_sets(held)));
        };
        Rearranger rearranger(held, loose, effort_.options.seed);
        MemoryPlan plan = MemoryPlan::as_placed(held);
        rearranger.spoil(plan, 20 * loose.size());
        add(plan);
        for (std::size_t step = 0; step < 4 * loose.size(); ++step) rearranger.shake(plan);
        add(plan);
        for (const Allocator allocator : {Allocator::packed, Allocator::spread}) {
            Image allocated = held;
            allocated.allocator = allocator;
            Diagnostics faults;
            allocate(allocated, faults);
            if (faults.error_count() > 0) return {};
            add(MemoryPlan::as_placed(allocated));
        }
        return samples;
    }

    /// How many legal placements under `rules` were simulated; nothing if one loses the gain.
    std::optional<std::uint64_t> placements_under(const PlacementRules& rules, bool is_steady) {
        std::map<std::vector<std::string>, Edits> distinct;
        std::vector<std::vector<std::string>> keys;
        std::vector<std::optional<Judged>> before;
        for (Edits& edits : samples_under(rules)) {
            std::vector<std::string> key = design_.settings_for(edits);
            if (!distinct.emplace(key, std::move(edits)).second) continue;
            const auto known = judged_.find(key);
            if (known != judged_.end() && !known->second) continue;
            before.push_back(known != judged_.end() ? known->second : std::nullopt);
            keys.push_back(std::move(key));
        }
        Lookahead<std::optional<Judged>> ahead(
            keys.size(), effort_.options.run, [&](std::size_t index, const RunOptions& run) {
                std::optional<Judged> tried = std::move(before[index]);
                if (!tried)
                    Diagnostics().attempt([&] {
                        tried.emplace(evaluate(design_.build(distinct.at(keys[index])), run));
                    });
                if (tried && is_steady && tried->settling_work == 0) tried->find_steady_state(run);
                return tried;
            });
        std::uint64_t legal = 0;
        for (std::size_t index = 0; index < keys.size(); ++index) {
            const auto [known, is_new] = judged_.insert_or_assign(keys[index], ahead.take(index));
            effort_.simulations += is_new ? 1 : 0;
            if (!known->second) continue;
            const Judged& tried = *known->second;
            const auto score = is_steady ? &Judged::score : &Judged::own;
            if (!tried.finishes() || !keeps_gain(tried.*score, given_.*score, best_.*score))
                return {};
            ++legal;
        }
        if (legal == 0 && std::ranges::any_of(rules.holds, [](const auto& entry) {
                return entry.second != Hold::address;
            }))
            return {};
        return legal;
    }

    const FrontEnd& design_;
    const Judged& given_;
    const Judged& best_;
    SearchEffort& effort_;
    std::uint64_t until_;
    const Image image_;
    MemoryPlan plan_;
    PairCosts costs_;
    std::vector<Unit> units_;  // Those that matter least come first.
    PlacementRules rules_;
    std::map<std::vector<std::string>, std::optional<Judged>> judged_;  // Empty if it is illegal.
};

}  // namespace

PlacementRules fewest_rules(const FrontEnd& design, const Judged& given, const Judged& best,
                            Loosening loosening, SearchEffort& effort, std::uint64_t until) {
    return RuleFinder(design, given, best, effort, until).find(loosening);
}

}  // namespace aiestall
