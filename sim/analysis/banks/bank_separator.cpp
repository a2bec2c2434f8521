#include "sim/analysis/banks/bank_separator.h"

#include <algorithm>

#include "sim/mapping/allocator.h"

namespace aiestall {
namespace {

constexpr std::uint64_t kForbidden = 1'000'000'000;
constexpr std::uint64_t kKnownRival = 100'000;

using PortPairs = std::set<std::pair<PortIndex, PortIndex>>;

PortPairs ports_in_one_bundle(const Function& function) {
    PortPairs pairs;
    for (const Instruction& bundle : function.code) {
        for (const PointerOp& one : bundle.pointer_ops) {
            for (const PointerOp& other : bundle.pointer_ops) {
                if (one.is_access() && other.is_access())
                    pairs.insert({function.pointers[one.pointer].port,
                                  function.pointers[other.pointer].port});
            }
        }
    }
    return pairs;
}

}  // namespace

BankSeparator::BankSeparator(const Image& image, const std::vector<Conflict>& conflicts)
    : image_(image), given_(MemoryPlan::as_placed(image_)), plan_(given_), rules_(image_) {
    note_shared_bundles();
    for (const Conflict& conflict : conflicts) {
        for (const BufferId one : conflict.buffer_ids) {
            for (const BufferId other : conflict.buffer_ids) met_.emplace(one, other);
        }
    }
}

void BankSeparator::note_shared_bundles() {
    std::map<FunctionId, PortPairs> by_function;
    for (const Core& core : image_.cores) {
        for (const Step& step : core.program.steps) {
            const auto* call = std::get_if<step::Call>(&step.action);
            if (call == nullptr) continue;
            const FunctionId function = image_.kernels[step.kernel].function;
            const auto [pairs, is_new] = by_function.try_emplace(function);
            if (is_new) pairs->second = ports_in_one_bundle(image_.functions[function]);
            const auto set_of = [&](PortIndex port) {
                const Ring& ring = core.program.rings[call->ports[port].ring];
                return image_.buffers[image_.regions[ring.regions.front()].buffer].set;
            };
            for (const auto& [one, other] : pairs->second)
                share_a_bundle_.insert({set_of(one), set_of(other)});
        }
    }
}

// Two sets of equal depth advance in step, so halves that met tell which others would.
bool BankSeparator::must_part(BufferId buffer, BufferId other) const {
    const std::vector<BufferId>& mine = image_.sets[image_.buffers[buffer].set].buffers;
    const std::vector<BufferId>& theirs = image_.sets[image_.buffers[other].set].buffers;
    if (buffer == other) return false;
    if (&mine == &theirs || mine.size() != theirs.size()) return true;
    const std::size_t half = std::ranges::find(mine, buffer) - mine.begin();
    const std::size_t their_half = std::ranges::find(theirs, other) - theirs.begin();
    for (std::size_t turn = 0; turn < mine.size(); ++turn) {
        if (met_.contains(
                {mine[(half + turn) % mine.size()], theirs[(their_half + turn) % mine.size()]}))
            return true;
    }
    return false;
}

bool BankSeparator::meets_any(BufferSetId set, const std::vector<BufferSetId>& others) const {
    for (const BufferId buffer : image_.sets[set].buffers) {
        for (const BufferId other : plan_.residents(plan_.spot_of(buffer)->tile)) {
            if (std::ranges::count(others, image_.buffers[other].set) > 0 &&
                must_part(buffer, other) && plan_.share_a_bank(buffer, other))
                return true;
        }
    }
    return false;
}

void BankSeparator::put(BufferSetId set, const std::vector<Spot>& spots) {
    const std::vector<BufferId>& buffers = image_.sets[set].buffers;
    for (const BufferId buffer : buffers) plan_.vacate(buffer);
    for (std::size_t half = 0; half < spots.size(); ++half)
        plan_.occupy(buffers[half], spots[half]);
}

std::optional<BankSeparator::Move> BankSeparator::best_move(BufferSetId id,
                                                            const std::vector<BufferSetId>& from) {
    const BufferSet& set = image_.sets[id];
    const auto penalty = [&](BufferId buffer, BufferId other) {
        const std::uint64_t plain = sharing_penalty(image_, buffer, other);
        if (std::ranges::count(from, image_.buffers[other].set) > 0 && must_part(buffer, other))
            return kForbidden;
        const bool will_meet = met_.contains({buffer, other}) ||
                               share_a_bundle_.contains({id, image_.buffers[other].set});
        return will_meet ? kKnownRival + plain : plain;
    };
    std::vector<Spot> before;
    before.reserve(set.buffers.size());
    for (const BufferId buffer : set.buffers) before.push_back(*plan_.spot_of(buffer));
    std::optional<Move> best;
    for (const Tile tile : set.homes) {
        put(id, {});
        if (!plan_.can_serve(id, tile)) continue;
        // Among equals, system memory stays: a buffer is easier to constrain.
        Move move{id, {}, set.kind == BufferSet::Kind::system ? 1U : 0U};
        for (const BufferId buffer : set.buffers) {
            const std::optional<MemoryPlan::Offer> offer = plan_.best_offer(buffer, tile, penalty);
            if (!offer || offer->cost >= kForbidden) break;
            plan_.occupy(buffer, offer->spot);
            if (!rules_.allows(plan_, buffer)) break;
            move.spots.push_back(offer->spot);
            move.cost += offer->cost;
        }
        if (move.spots.size() == set.buffers.size() && (!best || move.cost < best->cost))
            best = move;
    }
    put(id, before);
    return best;
}

void BankSeparator::write(BufferSetId id, Edits& edits) {
    settled_.insert(id);
    const BufferSet& set = image_.sets[id];
    std::vector<RequestedPlace> places;
    for (const BufferId buffer : set.buffers) {
        const Spot spot = *plan_.spot_of(buffer);
        const BankSpan span = plan_.span_of(buffer);
        RequestedPlace& requested = image_.buffers[buffer].requested = {spot.tile};
        if (span.first == span.last) {
            requested.bank = span.first;
        } else {
            requested.address = spot.address;
        }
        places.push_back(requested);
    }
    const bool is_placed = std::ranges::any_of(set.names, &SetName::placed);
    for (const SetName& name : set.names) {
        if (is_placed ? name.placed : &name == &set.names.front()) {
            edits.push_back(edit::Place{image_.name(name.label), places});
        }
    }
}

void BankSeparator::pin_drifters(Edits& edits) {
    constexpr int kMostRounds = 4;

    for (int round = 0; round < kMostRounds; ++round) {
        Diagnostics diagnostics;
        allocate(image_, diagnostics);
        if (diagnostics.error_count() > 0) return;
        const MemoryPlan next = MemoryPlan::as_placed(image_);
        std::set<BufferSetId> drifters;
        for (const BufferId id : image_.buffers.ids()) {
            const Buffer& buffer = image_.buffers[id];
            const Spot planned = *plan_.spot_of(id);
            if (buffer.requested.bank || buffer.requested.address ||
                (buffer.tile == planned.tile && buffer.address == planned.address))
                continue;
            for (const BufferId other : next.residents(buffer.tile)) {
                const bool would_meet =
                    buffer.set == image_.buffers[other].set ||
                    share_a_bundle_.contains({buffer.set, image_.buffers[other].set});
                if (would_meet && next.share_a_bank(id, other) && !plan_.share_a_bank(id, other))
                    drifters.insert(buffer.set);
            }
        }
        if (drifters.empty()) {
            plan_ = next;
            return;
        }
        for (const BufferSetId set : drifters) write(set, edits);
    }
}

void BankSeparator::repeat_evictions(std::set<BufferSetId> written, Edits& edits) {
    for (std::vector<BufferSetId> open(written.begin(), written.end()); !open.empty();) {
        const BufferSetId set = open.back();
        open.pop_back();
        for (const BufferId buffer : image_.sets[set].buffers) {
            const Spot spot = *plan_.spot_of(buffer);
            for (const BufferId other : given_.residents(spot.tile)) {
                const Bytes start = given_.spot_of(other)->address;
                const BufferSetId evicted = image_.buffers[other].set;
                if (start >= spot.address + image_.buffers[buffer].bytes ||
                    spot.address >= start + image_.buffers[other].bytes ||
                    !settled_.contains(evicted) || !written.insert(evicted).second)
                    continue;
                write(evicted, edits);
                open.push_back(evicted);
            }
        }
    }
}

std::optional<Edits> BankSeparator::part(const std::vector<BufferSetId>& sets) {
    const auto rivals_of = [&](BufferSetId set) {
        std::vector<BufferSetId> rivals = sets;
        if (sets.size() > 1) std::erase(rivals, set);
        return rivals;
    };
    std::vector<BufferSetId> settled_earlier = sets;
    std::erase_if(settled_earlier, [&](BufferSetId set) { return !settled_.contains(set); });
    std::set<BufferSetId> moved;
    for (;;) {
        std::optional<Move> best;
        bool any_meet = false;
        for (const BufferSetId set : sets) {
            if (!meets_any(set, rivals_of(set))) continue;
            any_meet = true;
            if (moved.contains(set)) continue;
            std::optional<Move> move = best_move(set, rivals_of(set));
            if (move && settled_.contains(set)) move->cost += kKnownRival;
            if (move && (!best || move->cost <= best->cost)) best = move;
        }
        if (!any_meet) break;
        if (!best && moved.empty()) return {};
        if (!best) break;
        put(best->set, best->spots);
        moved.insert(best->set);
    }
    Edits edits;
    for (const BufferSetId set : sets) {
        // The allocator would be free to move an open rival right after the one that left it.
        const bool is_open = std::ranges::any_of(image_.sets[set].buffers, [&](BufferId buffer) {
            return !image_.buffers[buffer].requested.address &&
                   !image_.buffers[buffer].requested.bank;
        });
        if (is_open && !moved.contains(set) && meets_any(set, {set})) {
            if (const std::optional<Move> move = best_move(set, sets)) put(set, move->spots);
        }
        if (moved.contains(set) || is_open) write(set, edits);
        settled_.insert(set);
    }
    if (!edits.empty()) pin_drifters(edits);
    // Each piece of advice works by itself, so it repeats the moves that it counts on.
    for (const BufferSetId set : settled_earlier) {
        if (!edits.empty() && !moved.contains(set)) write(set, edits);
    }
    if (!edits.empty()) repeat_evictions({sets.begin(), sets.end()}, edits);
    return edits;
}

}  // namespace aiestall
