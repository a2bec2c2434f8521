#include "sim/explore/course/evasions.h"

#include <fmt/format.h>

#include <set>

#include "sim/analysis/banks/self_conflicts.h"
#include "sim/mapping/memory_plan.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// The first path at which the trees differ and must not.
std::optional<std::string> changed_path(const Node* given, const Node* mine,
                                        const std::string& path, const Lesson& lesson) {
    if (std::ranges::any_of(lesson.may_change,
                            [&](const std::string& open) { return matches(open, path); }))
        return {};
    // An answer may add a map to hold what is open.
    static const Node kEmptyMap{.kind = Node::Kind::map};
    if (given == nullptr && mine != nullptr && mine->is_map()) given = &kEmptyMap;
    if (given == nullptr || mine == nullptr)
        return given == mine ? std::nullopt : std::optional(path);
    if (given->kind != mine->kind ||
        (given->is_list() && given->children.size() != mine->children.size()))
        return path;
    if (fold(given->text) != fold(mine->text) &&
        (!parse_integer(given->text) || parse_integer(given->text) != parse_integer(mine->text)))
        return path;
    for (const Node* parent : {given, mine}) {
        for (std::size_t index = 0; index < parent->children.size(); ++index) {
            const std::string key = fold(parent->children[index].key);
            const auto child = [&](const Node* of) {
                return of->is_list() ? &of->children[index] : of->find(key);
            };
            const std::string below =
                parent->is_list() ? path
                                  : fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
            if (auto change = changed_path(child(given), child(mine), below, lesson)) return change;
        }
    }
    return {};
}

/// The accesses and the vector operations of each kernel.
std::vector<std::pair<std::uint64_t, std::uint64_t>> work_of(const Run& run) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> work(run.image.kernels.size());
    for (const auto& [key, accesses] : forecast(run.image).accesses)
        work[std::get<KernelId>(key).index].first += accesses;
    for (std::size_t kernel = 0; kernel < work.size(); ++kernel)
        work[kernel].second = run.result.kernels[kernel].counters.vector_cycles;
    return work;
}

/// Each different access of the programs, however often and in whichever bundle it is made.
auto kinds_of_access(const Image& image) {
    std::set<std::tuple<PointerOp::Kind, PointerIndex, Bytes, std::int32_t, std::int32_t>> kinds;
    for (const Function& function : image.functions) {
        for (const Instruction& instruction : function.code) {
            for (const PointerOp& op : instruction.pointer_ops)
                kinds.emplace(op.kind, op.pointer, op.bytes, op.step, op.at);
        }
    }
    return kinds;
}

}  // namespace

std::optional<Mark> forbidden_change(const Lesson& lesson, const Node& given, const Node& mine) {
    const std::optional<std::string> path = changed_path(&given, &mine, "", lesson);
    if (!path) return {};
    return Mark{Mark::Kind::changed, false, *path, join(lesson.may_change)};
}

std::optional<Mark> other_work(const Lesson& lesson, const Run& mine, const Run& solution) {
    const auto accesses_in = [](const auto& work) {
        std::uint64_t accesses = 0;
        for (const auto& kernel : work) accesses += kernel.first;
        return accesses;
    };
    const auto [own, wanted] = std::pair(work_of(mine), work_of(solution));
    const bool may_rewrite = std::ranges::any_of(
        lesson.may_change, [](const std::string& path) { return path.ends_with(".program"); });
    if (own == wanted &&
        (!may_rewrite || kinds_of_access(mine.image) == kinds_of_access(solution.image)))
        return {};
    if (accesses_in(own) == accesses_in(wanted)) return Mark{Mark::Kind::other_work};
    return Mark{Mark::Kind::other_work, false, grouped(accesses_in(wanted)),
                grouped(accesses_in(own))};
}

std::optional<Mark> buffer_across_banks(const Image& image) {
    const MemoryPlan plan = MemoryPlan::as_placed(image);
    for (const Constraint& constraint : image.constraints) {
        for (const BufferId id : image.buffers.ids()) {
            if (constraint.rule.kind == Rule::Kind::together &&
                std::ranges::count(constraint.sets, image.buffers[id].set) > 0 &&
                plan.span_of(id).first != plan.span_of(id).last)
                return Mark{Mark::Kind::breach, false,
                            fmt::format("'{}' reaches into a second bank", image.name(id))};
        }
    }
    return {};
}

}  // namespace aiestall
