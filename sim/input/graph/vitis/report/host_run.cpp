#include "sim/input/graph/vitis/report/host_run.h"

#include <algorithm>

#include "sim/input/code/code_file.h"
#include "sim/input/code/instruction_profile.h"
#include "sim/input/graph/vitis/plio_file.h"
#include "sim/kernel/assembly/machine/iterations.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/draft.h"
#include "sim/support/expression.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

using namespace draft;
using Block = ReportIndex::Block;

std::optional<std::filesystem::path> data_file_of(const Block& plio, const BuildExtras& extras) {
    const Node* name = member(plio.node, "dataFile");
    for (const std::filesystem::path& folder : extras.data_folders) {
        if (std::error_code ignored;
            name != nullptr && is_regular_file(folder / name->text, ignored))
            return folder / name->text;
    }
    return {};
}

/// 0 if no profile tells.
std::int64_t profiled_iterations(const Block& kernel, const BuildExtras& extras) {
    const Tile core = kernel.core();
    if (const std::optional<ProfiledCalls> calls =
            profiled_calls(extras.profiles, core, text_at(*kernel.type, "function")))
        return static_cast<std::int64_t>(calls->calls) / kernel.calls_on_core;
    if (!extras.listings.contains(core) || !extras.instruction_profiles.contains(core)) return 0;
    // An inlined kernel has no calls, but the loop around it has its passes.
    const CodePointer code = load_code(extras.listings.at(core), {}, std::nullopt);
    const auto loop = assembly::iteration_loop(*code);
    Diagnostics reported_later;
    std::optional<InstructionProfile> profile =
        load_instruction_profile(extras.instruction_profiles.at(core), {}, *code, reported_later);
    return loop && profile
               ? static_cast<std::int64_t>(profile->runs[code->bundles[loop->second].pc])
               : 0;
}

std::int64_t iterations_in_file(const ReportedConnection& net, const BuildExtras& extras) {
    const Block& plio = *net.from->block;
    if (plio.kind != "plio" || net.packet || net.to->kind != "mem" || !net.to->block->is_kernel())
        return 0;
    const std::optional<std::filesystem::path> path = data_file_of(plio, extras);
    if (!path) return 0;
    // The file is not simulated, so what is wrong with it only means that it tells nothing.
    Diagnostics ignored;
    Wide words = 0;
    ignored.attempt([&] {
        const auto beat_words = static_cast<unsigned>(
            std::clamp<std::int64_t>(integer_at(*plio.node, "dataWidth") / 32, 1, 4));
        for (const BeatRun& run : parse_plio_file(read_text_file(*path), path->string(),
                                                  {beat_words, Frequency{1}}, ignored)
                                      .runs)
            words += Wide{run.beats} * run.words;
    });
    return static_cast<std::int64_t>(
        words * kWordBytes /
        std::max<Wide>(Wide{integer_at(*net.to->node, "blockSize")} * net.to->block->repeat, 1));
}

}  // namespace

std::set<const Block*> idle_kernels(const ReportIndex& index, const BuildExtras& extras) {
    std::set<std::string> graphs_run;
    bool has_any_run = false;
    for (const Block* block : index.blocks_in_order) {
        if (!block->is_kernel()) continue;
        const auto profile = extras.profiles.find(block->core());
        const bool has_run = profile != extras.profiles.end() && !profile->second.functions.empty();
        if (has_run || profile == extras.profiles.end()) graphs_run.insert(block->graph());
        has_any_run = has_any_run || has_run;
    }
    std::set<const Block*> idle;
    for (const Block* block : index.blocks_in_order) {
        if (has_any_run && block->is_kernel() && !graphs_run.contains(block->graph()))
            idle.insert(block);
    }
    return idle;
}

std::optional<std::int64_t> iterations_of(const ReportIndex& index,
                                          const std::vector<ReportedConnection>& connections,
                                          const BuildExtras& extras, Diagnostics& diagnostics) {
    std::map<std::int64_t, const Block*> counts;
    for (const Block* block : index.blocks_in_order) {
        if (block->is_kernel()) counts.emplace(profiled_iterations(*block, extras), block);
    }
    counts.erase(0);
    if (counts.size() > 1)
        diagnostics.warn(
            counts.begin()->second->node->where, "assumed",
            fmt::format("the profiles show {} of '{}' and {} of '{}', and all kernels are run as "
                        "often as the first",
                        counted(counts.begin()->first, "iteration"), counts.begin()->second->name,
                        counts.rbegin()->first, counts.rbegin()->second->name),
            "choose another number with --set iterations=N");
    for (const ReportedConnection& net :
         counts.empty() ? connections : std::vector<ReportedConnection>())
        counts.emplace(iterations_in_file(net, extras), nullptr);
    counts.erase(0);
    return counts.empty() ? std::nullopt : std::optional(counts.begin()->first);
}

std::vector<std::int64_t> packet_order_of(const Block& plio, const BuildExtras& extras) {
    constexpr std::int64_t kIdMask = 31;
    const std::optional<std::filesystem::path> path = data_file_of(plio, extras);
    if (!path) return {};
    const std::string text = read_text_file(*path);
    std::vector<std::int64_t> ids;
    int beats_to_header = 0;  // A line with TLAST comes before a packet's last beat.
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line =
            std::string_view(text).substr(start, text.find('\n', start) - start);
        start += line.size() + 1;
        const std::string word = fold(assembly::first_word(line).first);
        if (word == "tlast") beats_to_header = 1;
        if (word.empty() || word == "t" || word == "tlast" || beats_to_header-- != 0) continue;
        const std::optional<std::int64_t> header = parse_integer(word);
        if (!header) return {};
        ids.push_back(*header & kIdMask);
    }
    for (std::size_t period = 1; period < ids.size(); ++period) {
        if (ids.size() % period == 0 &&
            std::equal(ids.begin() + static_cast<std::ptrdiff_t>(period), ids.end(), ids.begin()))
            ids.resize(period);
    }
    return ids;
}

}  // namespace aiestall
