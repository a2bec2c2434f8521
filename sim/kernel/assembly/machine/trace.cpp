#include "sim/kernel/assembly/machine/trace.h"

#include <algorithm>

#include "models/base/function.h"

namespace aiestall::assembly {
namespace {

using Kind = TraceItem::Kind;

/// The most passes of a loop in the code that may make one pass of a folded loop.
constexpr unsigned kLongestPeriod = 32;

/// Whether they differ in nothing but an access's offset. `earlier` lies in `extra` more loops.
bool is_alike(const TraceItem& earlier, const TraceItem& later, unsigned extra) {
    if (earlier.kind != later.kind || earlier.id != later.id || earlier.unit != later.unit ||
        earlier.bytes != later.bytes || earlier.depth != later.depth + extra)
        return false;
    if (later.kind != Kind::access) return earlier.offset == later.offset;
    for (unsigned level = 0; level < later.depth; ++level) {
        if (earlier.strides[level] != later.strides[level]) return false;
    }
    return true;
}

}  // namespace

bool TraceFolder::extend_loop(std::size_t start) {
    const std::size_t length = items_.size() - start;
    TraceItem& loop = items_[start - 1];
    if (loop.kind != Kind::end_loop || loop.id != length) return false;
    for (std::size_t index = items_.size(); index-- > start;) {
        const TraceItem& first = items_[index - length - 1];
        const TraceItem& item = items_[index];
        if (!is_alike(first, item, 1) ||
            (item.kind == Kind::access &&
             item.offset != first.offset + std::int64_t{first.strides[item.depth]} * loop.offset))
            return false;
    }
    ++loop.offset;
    items_.resize(start);
    drop_marks_after(start);
    return true;
}

bool TraceFolder::make_loop(std::size_t start) {
    const std::size_t length = items_.size() - start;
    if (start < 2 * length) return false;
    for (std::size_t index = items_.size(); index-- > start;) {
        const TraceItem& first = items_[index - 2 * length];
        const TraceItem& second = items_[index - length];
        const TraceItem& third = items_[index];
        if (!is_alike(second, third, 0) || !is_alike(first, third, 0) ||
            third.depth == TraceItem::kDepth ||
            third.offset - second.offset != second.offset - first.offset)
            return false;
    }
    const std::size_t begin = start - 2 * length;
    for (std::size_t index = begin; index < begin + length; ++index) {
        TraceItem& item = items_[index];
        item.strides[item.depth++] = items_[index + length].offset - item.offset;
    }
    items_.resize(begin + length);
    items_.insert(items_.begin() + static_cast<std::ptrdiff_t>(begin), {Kind::begin_loop});
    items_.push_back(
        {.kind = Kind::end_loop, .id = static_cast<std::uint32_t>(length), .offset = 3});
    const std::uint32_t bundle = marks_.back().bundle;
    drop_marks_after(begin);
    add_mark(bundle);
    return true;
}

void TraceFolder::drop_marks_after(std::size_t end) {
    for (; !marks_.empty() && marks_.back().end > end; marks_.pop_back())
        newest_marks_[marks_.back().bundle] = marks_.back().previous;
}

void TraceFolder::add_mark(std::uint32_t bundle) {
    if (newest_marks_.size() <= bundle) newest_marks_.resize(bundle + 1, kNone);
    marks_.push_back({items_.size(), bundle, std::exchange(newest_marks_[bundle], marks_.size())});
}

void TraceFolder::end_pass(std::uint32_t bundle) {
    add_mark(bundle);
    std::size_t earlier = marks_.back().previous;
    for (unsigned period = 1; earlier != kNone && period <= kLongestPeriod; ++period) {
        const std::size_t start = marks_[earlier].end;
        if (extend_loop(start) || make_loop(start)) {
            // The loop that has just grown may now be the next pass of a larger one.
            earlier = marks_.back().previous;
            period = 0;
        } else {
            earlier = marks_[earlier].previous;
        }
    }
}

Trace TraceFolder::take() {
    drop_marks_after(0);
    return std::exchange(items_, {});
}

bool Recorder::add(const Issue& issue, bool with_lock) {
    Slot& slot = slots_[added_ % kWindow];
    slot.bundle = {.id = issue.bundle};
    slot.stream_words = issue.stream_words;
    slot.ends_stretch = false;
    slot.lock = with_lock ? issue.lock : std::nullopt;
    slot.ends_pass = issue.loop_end.has_value();
    if (issue.events != 0) {
        // An event in a call's first cycles has no room to move, so all the later ones stay with
        // it.
        event_lead_ = std::min(event_lead_, added_ - flushed_);
        slots_[(added_ - event_lead_) % kWindow].bundle.bytes |= issue.events;
    }
    for (const MemoryAccess& access : issue.accesses) {
        if (access.has_address)
            slots_[(added_ + access.delay) % kWindow].accesses.push_back(access);
    }
    const bool fits = slot.accesses.size() <= kCoreUnits;
    if (++added_ > kLockStallLag) flush(added_ - kLockStallLag);
    return fits;
}

void Recorder::flush(std::uint64_t up_to) {
    for (; flushed_ < up_to; ++flushed_) {
        Slot& slot = slots_[flushed_ % kWindow];
        const unsigned lag = slot.lock && slot.lock->acquires ? kLockStallLag
                             : slot.accesses.empty()          ? 0
                                                              : kBankStallLag;
        if (shows_late_)
            slot.bundle.offset = static_cast<std::int32_t>(
                slots_[std::min(flushed_ + lag, added_ - 1) % kWindow].bundle.id - slot.bundle.id);
        folder_.add(slot.bundle);
        for (unsigned kind = 0; kind < kStreamEndKinds; ++kind) {
            if (slot.stream_words[kind] > 0)
                folder_.add({Kind::stream, 0, slot.stream_words[kind], 0, kind});
        }
        if (slot.lock)
            folder_.add({Kind::lock, slot.lock->acquires, 0, 0, slot.lock->id, slot.lock->value});
        for (const MemoryAccess& access : slot.accesses)
            folder_.add({Kind::access, access.unit, access.bytes, 0, access.area, access.offset});
        slot.accesses.clear();
        if (slot.ends_pass) folder_.end_pass(slot.bundle.id);
        if (slot.ends_stretch) stretches_.push_back(folder_.take());
    }
}

void Recorder::pause(std::uint32_t bundle, std::uint64_t cycles) {
    flush(added_);
    folder_.add({.kind = Kind::pause, .id = bundle, .offset = static_cast<std::int32_t>(cycles)});
}

void Recorder::cut() {
    if (flushed_ == added_) return stretches_.push_back(folder_.take());
    slots_[(added_ - 1) % kWindow].ends_stretch = true;
}

std::vector<Trace> Recorder::take_stretches() {
    flush(added_);
    return std::exchange(stretches_, {});
}

Trace Recorder::take() {
    flush(added_);
    return folder_.take();
}

}  // namespace aiestall::assembly
