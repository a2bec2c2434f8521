#include "sim/report/text/summary_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "sim/report/commands/ddr_report.h"
#include "sim/report/figures.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/report/sentences/pace_sentences.h"
#include "sim/report/text/profile_comparison.h"
#include "sim/report/text/text_table.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class SummaryText {
public:
    SummaryText(std::ostream& out, const Run& run, bool in_full)
        : out_(out),
          run_(run),
          result_(run.result),
          in_full_(in_full),
          known_conflicts_(run.result.conflicts) {
        std::erase_if(known_conflicts_,
                      [](const Conflict& conflict) { return conflict.is_guessed; });
    }

    void write() {
        write_configurations();
        write_headline();
        write_chosen_tiles(out_, run_.image, in_full_);
        write_deadlock();
        if (has_waits_with_lines() && !in_full_) return write_advice();
        write_kernels();
        if (run_.image.ending.is_count_guessed)
            write_wrapped(out_, "  ",
                          "Only the host program knows how many iterations it runs; give them with "
                          "--set iterations=N.");
        write_profile_comparison(out_, result_, in_full_);
        write_transfers();
        // Where a host's buffers lie is not up to a design whose shim follows descriptors.
        if (result_.status != Status::deadlock &&
            (in_full_ || !result_.has_fixed_work ||
             std::ranges::count(run_.image.io_ports, IoKind::shim_dma, &IoPort::kind) == 0))
            write_ddr_text(out_, run_, in_full_);
        write_conflicts();
        write_advice();
    }

private:
    [[nodiscard]] std::size_t shown(std::size_t count, std::size_t most) const {
        return in_full_ ? count : std::min(count, most);
    }

    /// Those are many, and say all that there is to say of a hang.
    [[nodiscard]] bool has_waits_with_lines() const {
        return result_.status == Status::deadlock &&
               std::ranges::all_of(result_.deadlock.waits,
                                   [](const Blockage& wait) { return wait.where.file != nullptr; });
    }
    static std::string share(std::size_t shown, std::size_t count) {
        return shown == count ? "" : fmt::format(" ({} of {}; -v shows all)", shown, count);
    }

    void write_configurations() {
        const std::vector<Configuration>& all = run_.configurations;
        if (all.empty()) return;
        TextTable table("><>>>");
        table.add({"", "configuration", "line", "times", "cycles each"});
        for (std::size_t index = 0; index < all.size(); ++index) {
            const Configuration& one = all[index];
            table.add({std::to_string(index + 1), one.name, std::to_string(one.where.line),
                       grouped(one.times),
                       one.cycles ? (one.is_lower_bound ? "at least " : "") + grouped(*one.cycles)
                       : index == run_.shown_configuration ? "does not end"
                                                           : "not reached"});
        }
        table.write(out_ << "The host loads these into the array in turn\n");
        if (result_.status == Status::finished)
            write_wrapped(
                out_, "",
                fmt::format(
                    "Together they take {}{} ({}), and the time to load them, which is unknown.",
                    std::ranges::any_of(all, &Configuration::is_lower_bound) ? "at least " : "",
                    counted(run_.total_cycles(), "cycle"),
                    duration_text(result_, static_cast<double>(run_.total_cycles()))));
        write_wrapped(
            out_, "",
            fmt::format("All that follows is of {} alone; to change it, add --set {}",
                        all[run_.shown_configuration].name, all[run_.shown_configuration].setting));
        out_ << '\n';
    }

    void write_headline() {
        const char* ending =
            std::array{"Finished in", "DEADLOCK after",
                       "Stopped at the limit, after"}[static_cast<std::size_t>(result_.status)];
        write_wrapped(
            out_, "",
            fmt::format("{} {} ({}){} on {} at {} MHz", ending, counted(result_.cycles, "cycle"),
                        duration_text(result_, static_cast<double>(result_.cycles)),
                        result_.kernels.empty() || result_.has_fixed_work
                            ? ""
                            : ": " + counted(result_.iterations, "iteration"),
                        result_.device, result_.clock.megahertz()));
        for (const Headline& line : headlines_of(run_))
            write_wrapped(out_, fmt::format("{:12}", line.title), line.text);
    }

    void write_deadlock() {
        const std::vector<Blockage>& waits = result_.deadlock.waits;
        if (waits.empty()) return;
        const std::size_t count = shown(waits.size(), has_waits_with_lines() ? 12 : 8);
        const bool has_ring = std::ranges::count(waits, Blockage::Kind::ring, &Blockage::kind) > 0;
        // The waits that only lead to the cause are the first to go.
        const std::size_t leading =
            std::ranges::find_if(
                waits, [](const Blockage& wait) { return wait.kind != Blockage::Kind::behind; }) -
            waits.begin();
        const std::size_t first = std::min(leading, waits.size() - count);
        out_ << (has_ring ? (leading > 0 ? "\nThe waits lead into a ring, marked *"
                                         : "\nA ring of waits")
                 : has_waits_with_lines()
                     ? "\nThe waits, down to the cause"
                     : "\nNo ring: the waits end at something that has finished")
             << share(count, waits.size()) << '\n';
        for (std::size_t index = first; index < first + count; ++index)
            write_wrapped(
                out_, leading > 0 && waits[index].kind == Blockage::Kind::ring ? "  * " : "  - ",
                word_wait(run_, waits[index]).reason);
        const std::vector<std::string> others = bystander_names(run_);
        if (!others.empty())
            write_wrapped(out_, "  Held up too: ", join(others, " and ", shown(others.size(), 6)));
    }

    /// All of them if they fit; otherwise the bottleneck, and those that lose most in the banks.
    [[nodiscard]] std::vector<const KernelResult*> chosen_kernels() const {
        std::vector<const KernelResult*> kernels;
        kernels.reserve(result_.kernels.size());
        for (const KernelResult& kernel : result_.kernels) kernels.push_back(&kernel);
        const std::size_t count = shown(kernels.size(), 6);
        if (count == kernels.size()) return kernels;
        std::ranges::stable_sort(kernels, std::greater{}, [&](const KernelResult* kernel) {
            const ByState& cycles = kernel->counters.cycles;
            return std::tuple(kernel->name == result_.bottleneck.name, cycles[CoreState::memory],
                              cycles[CoreState::executing]);
        });
        kernels.resize(count);
        return kernels;
    }

    void write_kernels() {
        if (result_.kernels.empty()) return;
        const std::vector<const KernelResult*> kernels = chosen_kernels();
        // The heading has the word that each tile would start with, which saves room.
        const TileNotation* notation = run_.image.device.tile_notation;
        const std::string word = notation != nullptr ? notation->constructor : "";
        std::vector<std::string> header{"kernel", word.empty() ? "tile" : word, "calls",
                                        "cycles/call"};
        const bool has_events = std::ranges::any_of(
            kernels, [](const KernelResult* kernel) { return kernel->counters.event_spans > 0; });
        if (has_events) header.emplace_back("event 0-1");
        std::vector<CoreState> states;
        for (const CoreState state : kCoreStates) {
            const bool is_rare = state == CoreState::stream || state == CoreState::cascade;
            if (is_rare && std::ranges::all_of(kernels, [&](const KernelResult* kernel) {
                    return kernel->counters.cycles[state] == 0;
                }))
                continue;
            states.push_back(state);
            header.emplace_back(state_name(state));
        }
        TextTable table("<<" + std::string(header.size() - 2, '>'));
        table.add(header);
        for (const KernelResult* kernel : kernels) {
            const std::string caveat = caveat_on(*kernel);
            std::vector<std::string> row{
                kernel->name + (caveat.empty() ? "" : " (" + caveat + ")"),
                tile_text(kernel->tile).substr(word.size()), grouped(kernel->counters.calls),
                kernel->length == Certainty::unknown ? "unknown"
                                                     : decimal(kernel->cycles_per_call())};
            if (has_events) {
                const std::optional<double> cycles = kernel->counters.mean_event_cycles();
                row.push_back(!cycles                                ? "-"
                              : kernel->length == Certainty::unknown ? "unknown"
                                                                     : decimal(*cycles));
            }
            for (const CoreState state : states)
                row.push_back(state == CoreState::memory && kernel->has_unknown_stalls()
                                  ? "unknown"
                                  : grouped(kernel->counters.cycles[state]));
            table.add(row);
        }
        out_ << "\nCycles by state" << share(kernels.size(), result_.kernels.size()) << '\n';
        table.write(out_);
        write_note_on_assumptions(out_, run_);
    }

    /// Of the channels that the user's file spells out.
    void write_transfers() {
        const auto has_line = [](const auto& channel) { return channel.where.file != nullptr; };
        if (std::ranges::none_of(result_.channels, has_line) &&
            std::ranges::none_of(result_.io, has_line))
            return;
        TextTable table("<<>>>");
        table.add({"channel", "tile", "line", "bytes", "lock wait"});
        const std::size_t ports = shown(result_.io.size(), 4);
        for (const IoResult& io : std::span(result_.io).first(ports))
            table.add({io.name, tile_text(run_.image.device.tile_at(io.column.value_or(0), 0)),
                       std::to_string(io.where.line), grouped(io.bytes), ""});
        const std::size_t channels = shown(result_.channels.size(), 6);
        for (const ChannelResult& channel : std::span(result_.channels).first(channels))
            table.add({channel.port, tile_text(channel.tile), std::to_string(channel.where.line),
                       grouped(channel.bytes), grouped(channel.lock_stall_cycles)});
        out_ << "\nTransfers"
             << share(ports + channels, result_.io.size() + result_.channels.size()) << '\n';
        table.write(out_);
    }

    void write_conflicts() {
        const std::vector<Conflict>& conflicts = known_conflicts_;
        const std::size_t costly = std::ranges::count_if(
            conflicts, [](const Conflict& conflict) { return conflict.stall_cycles > 0; });
        if (result_.status == Status::deadlock && !in_full_) return;
        if (costly == 0) {
            if (std::ranges::any_of(result_.kernels, &KernelResult::has_unknown_stalls)) {
                out_ << "\nBank conflicts are unknown where a program does not say what it "
                        "touches.\n";
            } else if (std::ranges::any_of(result_.kernels, &KernelResult::has_unknown_banks)) {
                out_ << "\nNo bank conflict stalls a core, among the accesses whose banks are "
                        "known.\n";
            } else if (!result_.kernels.empty()) {
                out_ << "\nNo bank conflict stalls a core.\n";
            }
            if (!in_full_ || conflicts.empty()) return;
        }
        write_bank_map();
        const std::size_t listed = in_full_ ? conflicts.size() : costly;
        const std::size_t count = shown(listed, 4);
        out_ << "\nConflicts, by cycles stalled" << share(count, listed) << '\n';
        TextTable table("><<<<<");
        for (std::size_t index = 0; index < count; ++index) {
            const Conflict& conflict = conflicts[index];
            const std::string rival = conflict.against == Conflict::Rival::self ? "itself"
                                      : conflict.against == Conflict::Rival::dma
                                          ? "a DMA"
                                          : conflict.rival_kernel;
            const char* phase =
                std::array{"at call start", "in a loop",
                           "after a loop"}[static_cast<std::size_t>(conflict.phase)];
            table.add({grouped(conflict.stall_cycles), conflict.kernel + " against " + rival,
                       fmt::format("{} bank {}", tile_text(conflict.tile), conflict.bank),
                       join(conflict.parties, ", "), conflict.stall_cycles > 0 ? phase : "",
                       conflict.curable ? "curable" : "not curable"});
        }
        table.write(out_);
    }

    /// The tiles whose banks cost the most, each with its buffers and stall cycles by bank.
    void write_bank_map() {
        std::map<Tile, std::vector<Cycle>> stalls;
        std::vector<Tile> tiles;
        for (const Conflict& conflict : known_conflicts_) {
            if (conflict.stall_cycles == 0) continue;
            const auto [entry, is_new] =
                stalls.try_emplace(conflict.tile, result_.logical_banks, 0);
            if (is_new) tiles.push_back(conflict.tile);
            entry->second[conflict.bank] += conflict.stall_cycles;
        }
        if (tiles.empty()) return;
        const std::size_t count = shown(tiles.size(), result_.kernels.size() > 3 ? 1 : 2);
        out_ << "\nBanks in conflict"
             << (count == tiles.size()
                     ? ""
                     : fmt::format(" ({} of {} tiles; -v shows all)", count, tiles.size()))
             << '\n';
        TextTable table("<<><");
        for (std::size_t index = 0; index < count; ++index) {
            for (unsigned bank = 0; bank < result_.logical_banks; ++bank) {
                const Cycle lost = stalls[tiles[index]][bank];
                table.add({bank == 0 ? tile_text(tiles[index]) : "", fmt::format("bank {}", bank),
                           lost == 0 ? "-" : grouped(lost) + " stalled",
                           as_many_as_fit(residents(tiles[index], bank))});
            }
        }
        table.write(out_);
    }

    [[nodiscard]] std::string as_many_as_fit(const std::vector<std::string>& names) const {
        constexpr std::size_t kRoom = 56;
        std::size_t count = names.size();
        while (!in_full_ && count > 1 && join(names, ", ", count).size() > kRoom) --count;
        return join(names, ", ", count);
    }

    [[nodiscard]] std::vector<std::string> residents(Tile tile, unsigned bank) const {
        std::multimap<Bytes, std::string> by_address;
        for (const PortBuffers& port : result_.buffers) {
            for (const BufferResult& buffer : port.buffers) {
                const bool is_here =
                    buffer.tile == tile && buffer.first_bank <= bank && bank <= buffer.last_bank;
                if (is_here && !port.is_alias)
                    by_address.emplace(buffer.address,
                                       buffer.name + line_note(" (line {})", buffer.where));
            }
        }
        std::vector<std::string> names;
        names.reserve(by_address.size());
        for (const auto& entry : by_address) names.push_back(entry.second);
        return names;
    }

    void write_advice() {
        if (result_.advice.empty()) return;
        const std::size_t count = shown(result_.advice.size(), 2);
        out_ << "\nAdvice" << share(count, result_.advice.size()) << '\n';
        for (std::size_t index = 0; index < count; ++index) {
            const SpeltAdvice advice = word_advice(run_, result_.advice[index]);
            write_wrapped(out_, fmt::format("  {}. ", index + 1),
                          advice.problem + ' ' + advice.cure + ' ' + advice.gain);
            write_settings(out_, advice.settings);
            if (!advice.in_source.empty())
                write_wrapped(out_, fmt::format("     In {}: ", run_.language->terms.tool),
                              advice.in_source);
        }
        if (count == result_.advice.size() && result_.conflicts_without_advice > 0) {
            out_ << fmt::format("  {} of no greater cost remain.\n",
                                counted(result_.conflicts_without_advice, "more conflict"));
        }
    }

    std::ostream& out_;
    const Run& run_;
    const Result& result_;
    bool in_full_;
    std::vector<Conflict> known_conflicts_;
};

}  // namespace

std::string caveat_on(const KernelResult& kernel) {
    if (kernel.is_idle) return "idle";
    if (kernel.is_assumed) return "assumed";
    if (kernel.length != Certainty::exact) return "estimate";
    return kernel.has_unknown_banks && kernel.touches_memory ? "some banks unknown" : "";
}

void write_note_on_assumptions(std::ostream& out, const Run& run) {
    const Result& result = run.result;
    const auto least_known = std::ranges::max_element(result.kernels, {}, &KernelResult::length);
    if (least_known != result.kernels.end() && least_known->length != Certainty::exact)
        write_wrapped(out, "  ",
                      fmt::format("What a kernel marked '{}' does depends on something that its "
                                  "code does not tell. Its cycles and stalls "
                                  "are estimates, and so are the run's length, its throughput and "
                                  "every wait.{} The warnings say how to settle it.",
                                  caveat_on(*least_known),
                                  least_known->length == Certainty::unknown
                                      ? " Where its cycles are unknown, a short call stood in, so "
                                        "the real run may be far longer."
                                      : ""));
    const auto assumed =
        std::ranges::max_element(result.kernels, {}, [](const KernelResult& kernel) {
            return std::pair(kernel.is_assumed && kernel.length == Certainty::exact,
                             kernel.touches_memory);
        });
    if (assumed == result.kernels.end() || !assumed->is_assumed ||
        assumed->length != Certainty::exact)
        return;
    write_wrapped(out, "  ",
                  fmt::format("An assumed kernel came with no program, so its figures and the "
                              "run's length rest on a plain pass. "
                              "To do better, give its compiled code with --code FILE; or give it a "
                              "'program', or make it 'like' a library function, "
                              "in an overlay ({}): {}",
                              run.language->terms.manual,
                              run.language->program_overlay(assumed->name, assumed->function)));
}

void write_text(std::ostream& out, const Run& run, bool in_full) {
    SummaryText(out, run, in_full).write();
}

void write_chosen_tiles(std::ostream& out, const Image& image, bool in_full) {
    constexpr std::size_t kMostNamed = 6;
    std::vector<std::string> places;
    places.reserve(image.chosen.tiles.size());
    for (const auto& [label, tile] : image.chosen.tiles)
        places.push_back(fmt::format(
            "{} on {}", image.name(label),
            tile.is_compute() || tile.notation != nullptr ? tile_text(tile) : tile_phrase(tile)));
    if (places.empty()) return;
    const std::size_t count = in_full ? places.size() : std::min(places.size(), kMostNamed);
    write_wrapped(out, fmt::format("{:12}", "Placed"),
                  fmt::format("{}: {}{}", image.chosen.chooser, join(places, " and ", count),
                              count < places.size() ? " (-v shows all)" : ""));
}

}  // namespace aiestall
