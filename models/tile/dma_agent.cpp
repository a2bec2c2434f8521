#include "models/tile/dma_agent.h"

namespace aiestall {
namespace {

// A reset comes with no notice, so it could not end a steady flow in time.
bool may_be_reset(const Image& image, ChannelId id) {
    return std::ranges::any_of(image.hosts, [&](const Host& host) {
        return std::ranges::any_of(host.program.steps, [&](const Step& step) {
            const auto* reset = std::get_if<step::ResetChannel>(&step.action);
            return reset != nullptr && reset->channel == id;
        });
    });
}

bool stages_ahead(const Image& image, const Channel& channel) {
    return !image.device.packets_wait_for_descriptor || !channel.tile.is_compute() ||
           channel.direction == Channel::Direction::mm2s || channel.fifo ||
           !image.flows[image.links[channel.link].flow].packet_id;
}

/// Outside a packet, words stay plain.
std::uint32_t mark_of(FlowId packet) { return packet ? packet.index : 0; }

}  // namespace

DmaAgent::DmaAgent(const Context& context, ChannelId id, Reach reach, LinkQueue& link,
                   LinkQueue* fifo)
    : Agent(AgentId::of(id)),
      link_(link),
      fifo_(fifo),
      sends_(context.image.channels[id].direction == Channel::Direction::mm2s),
      stages_ahead_(stages_ahead(context.image, context.image.channels[id])),
      stream_words_(context.image.device.stream_words()),
      capacity_(sends_ ? context.image.device.dma_read_fifo_words
                       : context.image.device.dma_write_fifo_words),
      flow_end_(context.scheduler, *this),
      context_(context),
      channel_(context.image.channels[id]),
      reach_(std::move(reach)),
      tasks_(context.scheduler, *this, channel_.tasks) {
    context.scheduler.add(*this);
    if (channel_.must_finish) context.scheduler.expect_finish();
    if (fifo != nullptr || !stages_ahead_ || !std::has_single_bit(stream_words_) ||
        may_be_reset(context.image, id))
        return;
    FlowPart& part = *this;
    sends_ ? static_cast<void>(flow_.emplace(context.scheduler, part, link))
           : link.set_flow_reader(part);
}

unsigned DmaAgent::sure_beats(Cycle now) const {
    if (now < stream_resumes_) return 0;
    const auto before_last = static_cast<unsigned>(std::countr_zero(staged_ends_));
    return (sends_ ? std::min(staged_, before_last) : capacity_ - staged_) >>
           std::countr_zero(stream_words_);
}

bool DmaAgent::keeps_pace(unsigned words, Cycle now) const {
    return words == stream_words_ && !waiting_for() && sure_beats(now) > 0;
}

void DmaAgent::count_steady_beats(Cycle beats, Cycle now) {
    if (beats == 0) return;
    const auto words = static_cast<unsigned>(beats * stream_words_);
    tally().words += words;
    if (sends_) {
        staged_ -= words;
        staged_ends_ = words < 64 ? staged_ends_ >> words : 0;
    } else {
        staged_ += words;
        flush_at_ = now + context_.image.device.dma_fifo_flush_cycles;
    }
}

Cycle DmaAgent::try_burst(Cycle now) {
    const Leeway& leeway = context_.scheduler.leeway;
    const bool is_plain = leeway.skips && stage_ == Stage::moving && !pads_ && staged_ends_ == 0 &&
                          visit_.waiting == 0 && sure_beats(now + 1) > 0;
    return burst_.begin({now + 1, sends_ ? capacity_ - staged_ : staged_, stream_words_, capacity_,
                         context_.image.device.shape_of(channel_.tile).memory.logical_bank_bytes()},
                        walk_, *visit_.claim.memory, is_plain ? leeway.silent : 0, *this);
}

void DmaAgent::end_burst(Cycle now) {
    const unsigned words = burst_.end(now, walk_, *visit_.claim.memory, visit_.port);
    // The beats of those cycles are counted next, which brings this back into its range.
    staged_ = sends_ ? staged_ + words : staged_ - words;
}

void DmaAgent::settle(Cycle now) {
    end_burst(now);
    context_.scheduler.resume(*this, now);
}

Cycle DmaAgent::sleep_in_flow(Cycle now) {
    if (visit_words_ > 0 && burst_.is_worth_a_try()) {
        if (const Cycle cycles = try_burst(now)) return flow_end_.sleep(now, cycles + 1, cycles);
    }
    const unsigned ready = sends_ ? capacity_ - staged_ : staged_;
    const unsigned wanted = stage_ == Stage::moving ? walk_.visit_words() : 0;
    const unsigned lacking = wanted - std::min(wanted, ready);
    return flow_end_.sleep(now, sure_beats(now + 1),
                           (lacking + stream_words_ - 1) >> std::countr_zero(stream_words_));
}

void DmaAgent::leave(Cycle now) {
    if (burst_.is_under_way()) end_burst(now);
    count_steady_beats(flow_end_.beats_before(now), now);
    flow_end_.leave(now);
}

[[gnu::flatten]] void DmaAgent::request(Cycle now) {
    beat_words_ = 0;
    visit_words_ = 0;
    link_blocks_ = false;
    fifo_blocks_ = false;
    wake_at_ = kNever;
    if (tasks_.must_reset()) [[unlikely]]
        reset(now);
    if (flow_end_.is_in_flow()) {
        if (burst_.is_under_way()) end_burst(now);
        count_steady_beats(flow_end_.beats_before(now), now);
        beat_words_ = stream_words_;
    } else {
        request_stream(now);
    }
    request_memory(now);
}

void DmaAgent::reset(Cycle now) {
    if (stage_ == Stage::lock) lock_.withdraw();
    end_lock_stall(now);
    tasks_.reset();
    stage_ = Stage::idle;
    staged_ = 0;
    staged_ends_ = 0;
    staged_packets_.clear();
    tally().finished_at = now;
}

void DmaAgent::request_stream(Cycle now) {
    unsigned most = std::min(stream_words_, sends_ ? staged_ : capacity_ - staged_);
    if (!stages_ahead_) [[unlikely]]
        most = stage_ == Stage::moving
                   ? static_cast<unsigned>(std::min<Words>(most, walk_.words_left() - staged_))
                   : 0;
    if (most == 0) return;
    if (now < stream_resumes_) {
        wake_at_ = stream_resumes_;
    } else if (sends_) {
        const auto to_descriptor_end = static_cast<unsigned>(std::countr_zero(staged_ends_)) + 1;
        beat_words_ = std::min({most, link_.room(), to_descriptor_end});
        link_blocks_ = beat_words_ == 0;
        if (link_blocks_) link_.await_room(*this);
    } else {
        beat_words_ = link_.arrived(now, most);
        link_blocks_ = beat_words_ == 0;
        if (link_blocks_) wake_at_ = link_.await_words(*this, 1);
    }
}

void DmaAgent::request_memory(Cycle now) {
    if (stage_ == Stage::moving) return request_visit(now);
    if (stage_ == Stage::filling) {
        filled_words_ = static_cast<unsigned>(std::min<Words>(words_to_fill_, capacity_ - staged_));
        return;
    }
    if (stage_ == Stage::idle) {
        if (tasks_.empty()) return;
        open_descriptor(now);
    }
    if (stage_ == Stage::setup) {
        if (now < setup_ends_) {
            wake_at_ = std::min(wake_at_, setup_ends_);
            return;
        }
        if (!descriptor().acquire) return lock_won(now);
        lock_ = reach_.lock(*descriptor().acquire, *this);
        stage_ = Stage::lock;
    }
    lock_.acquire();
}

void DmaAgent::request_visit(Cycle now) {
    const unsigned words =
        fifo_ == nullptr ? walk_.visit_words() : fifo_share(walk_.visit_words(), now);
    const unsigned space = capacity_ - staged_;
    if (words == 0 || (sends_ ? space : staged_) < words) return;
    const Device& device = context_.image.device;
    const bool urgent = (sends_ ? staged_ : space) <= device.dma_urgent_words ||
                        (losses_ > 0 && losses_ == device.dma_turn_losses);
    visit_words_ = words;
    visit_.rank = urgent ? BankRequest::Rank::urgent_dma : BankRequest::Rank::dma;
    visit_.address = walk_.address();
    visit_.waiting = static_cast<std::uint16_t>(visit_.claim.memory->map().bank_at(visit_.address));
    visit_.post(now);
}

[[gnu::noinline]] unsigned DmaAgent::fifo_share(unsigned words, Cycle now) {
    if (sends_) {
        words = std::min(words, fifo_->size());
        fifo_blocks_ = words == 0;
        if (fifo_blocks_) wake_at_ = std::min(wake_at_, fifo_->await_words(*this, 1));
        return words;
    }
    if (staged_ == 0) return 0;
    if (staged_ < words && now < flush_at_) {
        wake_at_ = std::min(wake_at_, flush_at_);
        return 0;
    }
    words = std::min({words, staged_, fifo_->room()});
    fifo_blocks_ = words == 0;
    if (fifo_blocks_) fifo_->await_room(*this);
    return words;
}

[[gnu::noinline]] void DmaAgent::lock_won(Cycle now) {
    end_lock_stall(now);
    words_to_fill_ = (descriptor().packet ? 1 : 0) + walk_.padding_due(descriptor());
    stage_ = words_to_fill_ > 0 ? Stage::filling : Stage::moving;
    wake_at_ = now + 1;
    if (!sends_) return;
    staged_packets_.push_back(descriptor().packet);
    packet_ = mark_of(staged_packets_.front());
}

[[gnu::flatten]] Cycle DmaAgent::commit(Cycle now) {
    account(now);
    if (context_.tracer != nullptr) [[unlikely]]
        trace(now);
    if (flow_end_.is_in_flow()) {
        count_steady_beats(1, now + 1);
    } else if (beat_words_ > 0) {
        commit_stream(now);
    }
    if (visit_words_ > 0) commit_visit(now);
    if (filled_words_ > 0) [[unlikely]]
        commit_filling(now);
    if (stage_ == Stage::lock) {
        begin_lock_stall(now);
        wake_at_ = std::min(wake_at_, lock_.retry_after(now));
    }
    if (flow_end_.is_in_flow()) return sleep_in_flow(now);
    return beat_words_ + visit_words_ > 0 ? now + 1 : wake_at_;
}

// A channel waits when its stream side stands still for a reason outside the channel.
void DmaAgent::account(Cycle now) {
    const bool moves = beat_words_ + visit_words_ > 0;
    if (!moves && sends_ && link_blocks_) {
        wait_for(Resource::room_in(channel_.link), now);
    } else if (!moves && stage_ == Stage::lock && !(sends_ && staged_ > 0)) {
        wait_for(Resource::lock(lock_.id), now);
    } else if (!moves && fifo_blocks_ && !(sends_ && staged_ > 0)) {
        wait_for(sends_ ? Resource::words_in(channel_.fifo) : Resource::room_in(channel_.fifo),
                 now);
    } else if (beat_words_ == 0 && link_blocks_) {
        wait_for(sends_ ? Resource::room_in(channel_.link) : Resource::words_in(channel_.link),
                 now);
    } else {
        work(now);
    }
}

void DmaAgent::trace(Cycle now) {
    if (visit_words_ > 0) context_.tracer->accessed(visit_.as_traced(now, id(), !sends_));
    const CoreState state = stage_ == Stage::lock                     ? CoreState::lock
                            : visit_words_ > 0 && visit_.waiting != 0 ? CoreState::memory
                            : beat_words_ + visit_words_ > 0          ? CoreState::executing
                            : stage_ == Stage::idle && !(sends_ && staged_ > 0) ? CoreState::done
                            : waiting_for()                                     ? CoreState::stream
                                            : CoreState::wrapper;
    if (std::exchange(traced_, state) == state) return;
    context_.scheduler.count_report();
    context_.tracer->changed({now, id(), state});
}

void DmaAgent::commit_stream(Cycle now) {
    tally().words += beat_words_;
    if (!sends_) {
        for (unsigned word = 0; word < beat_words_; ++word) link_.pop(now);
        staged_ += beat_words_;
        flush_at_ = now + 1 + context_.image.device.dma_fifo_flush_cycles;
        return;
    }
    for (unsigned word = 0; word < beat_words_; ++word) {
        const bool last = (staged_ends_ & 1U) != 0;
        staged_ends_ >>= 1U;
        link_.push({last, packet_}, now);
        if (!last) continue;
        stream_resumes_ = now + 1 + context_.image.device.dma_gap_cycles;
        staged_packets_.erase(staged_packets_.begin());
        if (!staged_packets_.empty()) packet_ = mark_of(staged_packets_.front());
    }
    staged_ -= beat_words_;
    if (flow_ && beat_words_ == stream_words_) flow_->note_beat();
}

void DmaAgent::commit_visit(Cycle now) {
    if (visit_.waiting != 0) {
        ConflictCount& conflict =
            conflicts_[{.rival_kernel = visit_.rival->claim.kernel,
                        .bank = visit_.claim.memory->map().logical_of_physical(visit_.lost_bank),
                        .regions = {visit_.claim.region, visit_.rival->claim.region}}];
        conflict.physical_banks |= visit_.waiting;
        conflict.lose(now);
        const Device& device = context_.image.device;
        if (device.arbitration == Arbitration::weighted)
            losses_ = std::min(losses_ + 1, device.dma_turn_losses);
        return;
    }
    if (losses_ > 0 && visit_.claim.memory->has_held_up_a_core(visit_)) losses_ = 0;
    staged_ = sends_ ? staged_ + visit_words_ : staged_ - visit_words_;
    walk_.advance(visit_words_);
    if (fifo_ != nullptr) {
        for (unsigned word = 0; word < visit_words_; ++word)
            sends_ ? static_cast<void>(fifo_->pop(now)) : fifo_->push({}, now);
    }
    if (pads_ && (words_to_fill_ = walk_.padding_due(descriptor())) > 0) {
        stage_ = Stage::filling;
        return;
    }
    if (!walk_.done()) return;
    if (fifo_ == nullptr) return end_descriptor(now);
    open_descriptor(now);
    stage_ = Stage::moving;
}

void DmaAgent::commit_filling(Cycle now) {
    staged_ += filled_words_;
    words_to_fill_ -= std::exchange(filled_words_, 0);
    wake_at_ = now + 1;
    if (words_to_fill_ > 0) return;
    stage_ = Stage::moving;
    if (walk_.done()) end_descriptor(now);
}

[[gnu::noinline]] void DmaAgent::open_descriptor(Cycle start) {
    const Window window = reach_.window(descriptor().region);
    walk_.begin(descriptor(), window.base, window.memory->map().width());
    visit_.claim = {window.memory, window.region};
    visit_.port = window.port;
    pads_ = !descriptor().padding.empty();
    stage_ = Stage::setup;
    setup_ends_ = start + context_.image.device.dma_setup_cycles;
}

[[gnu::noinline]] void DmaAgent::end_descriptor(Cycle now) {
    if (sends_) {
        staged_ends_ |= std::uint64_t{1} << (staged_ - 1);
    } else {
        stream_resumes_ = now + 1 + context_.image.device.dma_gap_cycles;
    }
    for (const LockAction& release : descriptor().releases)
        reach_.lock(release, *this).release(now);
    ++tally().descriptors;
    context_.scheduler.checkpoint(*this);
    stage_ = Stage::idle;

    tasks_.advance(now);
    if (!tasks_.empty()) return;
    if (channel_.must_finish && !counters().finished_at) context_.scheduler.finish_one();
    tally().finished_at = now + 1;
}

[[gnu::noinline]] void DmaAgent::begin_lock_stall(Cycle now) {
    if (lock_stall_start_ != kNever) return;
    lock_stall_start_ = now;
    ++tally().lock_stalls;
    if (context_.probe == nullptr) return;
    context_.scheduler.count_report();
    context_.probe->stall_began(now, {.agent = id(),
                                      .kind = CoreState::lock,
                                      .resource = Resource::lock(lock_.id),
                                      .parties = {Party{descriptor().region}}});
}

void DmaAgent::end_lock_stall(Cycle now) {
    if (lock_stall_start_ == kNever) return;
    tally().lock_stall_cycles += now - std::exchange(lock_stall_start_, kNever);
    if (context_.probe == nullptr) return;
    context_.scheduler.count_report();
    context_.probe->stall_ended(now, id());
}

void DmaAgent::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    snapshot.same(stage_, losses_, staged_, staged_ends_, words_to_fill_,
                  lock_stall_start_ == kNever);
    for (const FlowId packet : staged_packets_) snapshot.same(packet.index);
    for (Cycle* cycle : {&stream_resumes_, &setup_ends_, &flush_at_}) snapshot.deadline(*cycle);
    snapshot.stamp(lock_stall_start_);
    walk_.describe(snapshot);
    lock_.describe(snapshot);
    conflicts_.describe(snapshot);
    tasks_.describe(snapshot);
}

void DmaAgent::close(Cycle end) {
    Agent::close(end);
    tally().is_in_lock_stall = lock_stall_start_ != kNever;
    end_lock_stall(end);
    if (tasks_.empty()) return;
    tally().finished_at.reset();
    tally().site = descriptor().site;
    tally().lock_value = lock_.request.value;
}

}  // namespace aiestall
