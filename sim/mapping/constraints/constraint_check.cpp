#include "sim/mapping/constraints/constraint_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/mapping/constraints/rule_solver.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Kind = Rule::Kind;

class ConstraintCheck {
public:
    ConstraintCheck(const Image& image, const Language& language)
        : image_(image), language_(language), rules_(image), plan_(MemoryPlan::as_placed(image)) {}

    std::vector<Diagnostic> run() {
        std::set<std::tuple<ConstraintId, BufferId, BufferId>> seen;
        for (const BufferId buffer : image_.buffers.ids()) {
            for (const BankRules::Breach& breach : rules_.breaches(plan_, buffer)) {
                if (seen.emplace(breach.constraint, std::min(breach.buffer, breach.other),
                                 std::max(breach.buffer, breach.other))
                        .second)
                    report(breach);
            }
        }
        for (const Constraint& constraint : image_.constraints) {
            check_kernels(constraint);
            for (const IoPortId port : constraint.io_ports)
                check_io(constraint.rule, image_.io_ports[port]);
        }
        return std::move(findings_);
    }

private:
    void add(const Rule& rule, const std::string& fact, std::string hint) {
        findings_.push_back({rule.where, fmt::format("{}, but {}", fact, rule.text),
                             std::move(hint), Severity::error, "constraint"});
    }

    [[nodiscard]] std::string place_of(BufferId buffer) const {
        const Spot spot = *plan_.spot_of(buffer);
        return fmt::format("bank {} of {}, at {:#x}", plan_.span_of(buffer).first,
                           tile_phrase(spot.tile), spot.address);
    }

    void report(const BankRules::Breach& breach) {
        const Rule& rule = image_.constraints[breach.constraint].rule;
        const std::string& name = image_.name(breach.buffer);
        std::string fact = fmt::format("'{}' is in {}", name, place_of(breach.buffer));
        if (breach.other && plan_.share_a_bank(breach.buffer, breach.other)) {
            fact = fmt::format(
                "'{}' and '{}' share bank {} of {}", name, image_.name(breach.other),
                std::max(plan_.span_of(breach.buffer).first, plan_.span_of(breach.other).first),
                tile_phrase(plan_.spot_of(breach.buffer)->tile));
        } else if (breach.other) {
            fact +=
                fmt::format(", and '{}' in {}", image_.name(breach.other), place_of(breach.other));
        }
        add(rule, fact,
            breach.is_only_noted
                ? "these are opposite halves, which AMD's guides do not say that it parts"
                : cure_for(breach));
        Diagnostic& finding = findings_.back();
        finding.severity = breach.is_only_noted ? Severity::warning : Severity::error;
        finding.buffers = {name};
        if (breach.other) finding.buffers.push_back(image_.name(breach.other));
    }

    /// Why no buffer could ever be where an `at` rule wants it; empty if one could.
    [[nodiscard]] std::string flaw_of(const BankRules::Breach& breach) const {
        const Rule& rule = image_.constraints[breach.constraint].rule;
        const RequestedPlace* requested =
            rule.kind == Kind::at ? location_for(rule, half_of(image_, breach.buffer)) : nullptr;
        if (requested == nullptr) return {};
        const Buffer& buffer = image_.buffers[breach.buffer];
        const std::vector<Tile>& homes = image_.sets[buffer.set].homes;
        if (requested->tile && std::ranges::count(homes, *requested->tile) == 0)
            return "that tile is out of its kernels' reach; use tile " + either_tile(homes);
        if (!requested->address) return {};
        if (*requested->address % image_.device.vector_alignment != 0)
            return fmt::format("that address is misaligned; use a multiple of {}",
                               image_.device.vector_alignment);
        if (*requested->address + buffer.bytes > image_.device.shape_of(buffer.tile).memory.bytes)
            return fmt::format("its {} bytes would run past the end of memory there", buffer.bytes);
        return {};
    }

    std::string cure_for(const BankRules::Breach& breach) {
        if (std::string flaw = flaw_of(breach); !flaw.empty()) return flaw;
        bool is_open = false;
        for (const BufferId buffer : {breach.other, breach.buffer}) {
            if (!buffer) continue;
            const BufferSetId set = image_.buffers[buffer].set;
            is_open = is_open || !image_.buffers[buffer].requested.tile;
            const auto [cure, is_new] = cures_.try_emplace(set);
            if (is_new) cure->second = free_place(set);
            if (!cure->second.empty())
                return "this place is free, and satisfies it: " + cure->second;
        }
        return is_open ? "this constraint cannot be met: the allocator found no placement that "
                         "obeys it together with the others"
                       : "no free place in reach satisfies it; move another buffer out of the way "
                         "first";
    }

    /// Empty if there is none.
    std::string free_place(BufferSetId id) {
        const std::vector<BufferId>& halves = image_.sets[id].buffers;
        for (const BufferId half : halves) plan_.vacate(half);
        const bool found = solve(image_, rules_, plan_, halves, false);
        std::vector<RequestedPlace> places;
        for (const BufferId half : halves) {
            if (found)
                places.push_back(
                    {.tile = plan_.spot_of(half)->tile, .address = plan_.spot_of(half)->address});
            plan_.vacate(half);
        }
        for (const BufferId half : halves)
            plan_.occupy(half, {image_.buffers[half].tile, image_.buffers[half].address});
        if (!found) return {};
        const LabelId name =
            std::ranges::max_element(image_.sets[id].names, {}, &SetName::placed)->label;
        return command_line_of(language_.arguments({edit::Place{image_.name(name), places}}));
    }

    void check_kernels(const Constraint& constraint) {
        const Rule& rule = constraint.rule;
        const auto runs = [&](KernelId kernel) {
            return fmt::format("kernel '{}' runs in {}", image_.name(kernel),
                               tile_phrase(image_.tile_of(kernel)));
        };
        for (const KernelId kernel : constraint.kernels) {
            if (!admits(rule, image_.tile_of(kernel)))
                add(rule, runs(kernel),
                    "change " +
                        language_.settings(edit::MoveKernel{image_.name(kernel)}).front().path);
        }
        if (rule.kind == Kind::inside && rule.exclusive) {
            const std::set<KernelId> members(constraint.kernels.begin(), constraint.kernels.end());
            for (const KernelId kernel : image_.kernels.ids()) {
                if (!members.contains(kernel) && admits(rule, image_.tile_of(kernel)))
                    add(rule, runs(kernel), "move that kernel out of the area");
            }
        }
        if (rule.kind != Kind::stamped) return;
        const auto tile = [&](std::size_t index) {
            return image_.tile_of(constraint.kernels[index]);
        };
        for (std::size_t pair = 2; pair + 1 < constraint.kernels.size(); pair += 2) {
            const Tile wanted{tile(pair).column + tile(1).column - tile(0).column,
                              tile(pair).row + tile(1).row - tile(0).row};
            if (tile(pair + 1) != wanted)
                add(rule, runs(constraint.kernels[pair + 1]),
                    "the pattern puts it in " + tile_phrase(wanted));
        }
    }

    void check_io(const Rule& rule, const IoPort& port) {
        if (!port.column) return;
        const std::string& name = image_.name(port.label);
        const auto change = [&](const char* key) {
            return image_.labels[port.label].is_explicit
                       ? fmt::format("give it another {}", key)
                       : fmt::format("change io.{}.{}", name, key);
        };
        if (std::ranges::any_of(rule.areas, [&](const Area& area) {
                return area.has_column(*port.column);
            }) != (rule.kind == Kind::inside)) {
            add(rule, fmt::format("'{}' is in column {}", name, *port.column), change("column"));
        } else if (rule.channel && port.channel && rule.channel != port.channel) {
            add(rule, fmt::format("'{}' has channel {}", name, *port.channel), change("channel"));
        } else if (rule.channel && !port.channel) {
            findings_.push_back(
                {rule.where,
                 fmt::format("not tested, since the channel of '{}' is left to the compiler: {}",
                             name, rule.text),
                 "give it a 'channel', or check the build", Severity::warning, "not_tested"});
        }
    }

    const Image& image_;
    const Language& language_;
    BankRules rules_;
    MemoryPlan plan_;
    std::map<BufferSetId, std::string> cures_;
    std::vector<Diagnostic> findings_;
};

}  // namespace

std::vector<Diagnostic> check_constraints(const Image& image, const Language& language) {
    if (image.constraints.empty()) return {};
    std::vector<Diagnostic> findings = find_contradictions(image);
    for (Diagnostic& finding : ConstraintCheck(image, language).run())
        findings.push_back(std::move(finding));
    return findings;
}

std::vector<Diagnostic> check_stall_limits(const Image& image,
                                           const std::vector<KernelCounters>& kernels,
                                           Cycle cycles) {
    std::vector<Diagnostic> findings;
    for (const Constraint& constraint : image.constraints) {
        const Rule& rule = constraint.rule;
        if (rule.kind != Kind::stall) continue;
        for (const KernelId kernel : constraint.kernels) {
            const double percent = 100 *
                                   static_cast<double>(kernels[kernel.index].cycles[rule.stall]) /
                                   static_cast<double>(std::max<Cycle>(cycles, 1));
            if (percent <= rule.max_percent) continue;
            findings.push_back({rule.where,
                                fmt::format("'{}' is stalled for {:.3g} % of the run, but {}",
                                            image.name(kernel), percent, rule.text),
                                "see the summary's advice", Severity::error, "constraint"});
        }
    }
    return findings;
}

}  // namespace aiestall
