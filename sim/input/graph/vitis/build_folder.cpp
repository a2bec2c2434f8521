#include "sim/input/graph/vitis/build_folder.h"

#include <algorithm>

#include <cstdio>
#include "sim/input/code/instruction_profile.h"
#include "sim/input/graph/vitis/map_report.h"
#include "sim/input/graph/vitis/report/compiler_report.h"
#include "sim/input/graph/vitis/report/report_sources.h"
#include "sim/support/draft.h"
#include "sim/support/expression.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

/// In the order of their names; none if the folder is absent.
std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        paths.push_back(entry.path());
    std::ranges::sort(paths);
    return paths;
}

fs::path control_of(const fs::path& work) {
    return work / "ps" / "c_rts" / "aie_control_config.json";
}

/// The compiler report, or else the mapped graph of a version that writes none.
std::optional<fs::path> report_of(const fs::path& work) {
    if (fs::path path = work / "reports" / "compiler_report.json"; is_there(path)) return path;
    for (const fs::path& path : entries_of(work / "temp")) {
        if (path.filename().string().ends_with("_mapped.json") && is_there(control_of(work)))
            return path;
    }
    return {};
}

std::vector<fs::path> work_folders_in(const fs::path& folder) {
    if (report_of(folder)) return {folder};
    std::vector<fs::path> found = entries_of(folder);
    std::erase_if(found, [](const fs::path& path) { return !report_of(path); });
    return found;
}

Node load_report(const fs::path& work) {
    const auto load = [](const fs::path& path, const char* what) {
        return is_there(path) ? std::optional(draft::load_json(path, what)) : std::nullopt;
    };
    const fs::path path = *report_of(work);
    Node report = draft::load_json(path, "a compiler report");
    const std::optional<Node> control = load(control_of(work), "a graph's control configuration");
    if (path.filename() != "compiler_report.json") {
        const std::optional<Node> locks =
            load(work / "reports" / "lock_allocation_report.json", "a report of locks");
        const std::optional<Node> channels =
            load(work / "reports" / "dma_lock_report.json", "a report of DMA channels");
        report = report_from_mapped_graph(std::move(report), *control, locks ? &*locks : nullptr,
                                          channels ? &*channels : nullptr);
    }
    if (control) add_control_config(*control, report);
    return report;
}

/// The tile in a name such as `24_0`.
std::optional<Tile> core_named(const std::string& name) {
    Tile core;
    char more = 0;
    return std::sscanf(name.c_str(), "%4d_%4d%c", &core.column, &core.row, &more) == 2
               ? std::optional(core)
               : std::nullopt;
}

void take_listings(std::vector<std::string>& code_files, BuildExtras& extras) {
    std::erase_if(code_files, [&](const fs::path& path) {
        const std::optional<Tile> core =
            path.extension() == ".lst" ? core_named(path.stem().string()) : std::nullopt;
        if (core) extras.listings[*core] = path;
        return core.has_value();
    });
}

void read_clocks(const fs::path& path, BuildExtras& extras) {
    const Node root = draft::load_json(path, "a simulator's configuration");
    const Node& config = draft::required(root, "SimulationConfig");
    const auto megahertz = [](const Node& hertz) {
        const std::optional<double> value = parse_real(hertz.text);
        if (!value)
            throw InputError(hertz.where, "a frequency must be a number",
                             "is the file whole, and as Vitis wrote it?");
        return draft::text(fmt::format("{}", *value / 1e6), hertz.where);
    };
    if (const Node* array = draft::member(&config, "aie_freq"))
        extras.array_mhz = megahertz(*array);
    const Node* blocks = draft::member(&config, "pl_ip_block");
    if (blocks == nullptr) return;
    for (const Node& block : blocks->children) {
        if (const Node* clock = draft::member(&block, "pl_freq"))
            extras.port_mhz[draft::text_at(block, "name")] = megahertz(*clock);
    }
}

BuildExtras read_extras(const fs::path& work, Diagnostics& diagnostics) {
    BuildExtras extras;
    if (const fs::path path = work / "config" / "scsim_config.json"; is_there(path))
        read_clocks(path, extras);
    if (const fs::path path = work / "temp" / "router_soln.json"; is_there(path))
        extras.routes = read_router_solution(path);
    for (const fs::path& folder : entries_of(work / "aie")) {
        const std::string name = folder.filename().string();
        const std::optional<Tile> core = core_named(name);
        if (!core) continue;
        if (const fs::path path = folder / "Release" / (name + ".lst"); is_there(path))
            extras.listings[*core] = path;
        if (const std::optional<fs::path> path = find_instruction_profile(work, name))
            extras.instruction_profiles[*core] = *path;
    }
    // The compiler runs in the folder that holds `Work`, which may be a project's build folder.
    extras.data_folders = {work / "..", work / ".." / ".."};
    for (const fs::path& folder : simulator_folders(work)) {
        for (const fs::path& path : entries_of(folder)) {
            if (!path.filename().string().starts_with("profile_funct_")) continue;
            if (path.extension() == ".xml") {
                read_profile(path, extras.profiles);
            } else if (!is_there(fs::path(path).replace_extension(".xml"))) {
                diagnostics.warn(Location::of_file(path.string()), "not_modelled",
                                 "this profile has cycles, which include stalls, but no "
                                 "instruction counts, so it is not used",
                                 "keep the .xml file of the same name beside it");
            }
        }
    }
    return extras;
}

std::vector<fs::path> constraint_files_of(const fs::path& work) {
    std::vector<fs::path> files = entries_of(work / "temp");
    std::erase_if(files, [](const fs::path& path) {
        return !path.filename().string().ends_with("_aie_constraints.aiecst");
    });
    return files;
}

void refuse_if_unfinished(const fs::path& folder) {
    for (const fs::path& work : {folder, folder / "Work"}) {
        if (is_there(work / "temp"))
            throw InputError(
                Location::of_file(work.string()),
                "this build has no reports/compiler_report.json, so its graph and its placement "
                "are unknown",
                is_there(work / "aie")
                    ? "compile it again, or keep its .json files; 'aiestall kernel' reads a core's "
                      ".lst without them"
                    : "the compiler stopped before it had placed the graph; compile it again");
    }
}

VitisBuild read_work_folder(const fs::path& folder, std::vector<std::string>& code_files,
                            Diagnostics& diagnostics) {
    const std::vector<fs::path> works = work_folders_in(folder);
    if (works.empty()) refuse_if_unfinished(folder);
    if (works.size() != 1) {
        std::vector<std::string> names;
        names.reserve(works.size());
        for (const fs::path& work : works) names.push_back(work.string());
        throw InputError(Location::of_file(folder.string()),
                         works.empty() ? "this is neither a Vitis Work folder, nor does it hold one"
                                       : "this folder holds several builds",
                         works.empty() ? "a Work folder has reports/compiler_report.json; or name "
                                         "that file, or a Map_Report.csv"
                                       : "name one of " + join(names, " or "));
    }
    const fs::path& work = works.front();
    BuildExtras extras = read_extras(work, diagnostics);
    take_listings(code_files, extras);
    return {read_compiler_report(load_report(work), extras, diagnostics),
            constraint_files_of(work)};
}

}  // namespace

bool holds_a_build(const fs::path& folder) {
    return !work_folders_in(folder).empty() || is_there(folder / "Work") ||
           is_there(folder / "temp");
}

bool is_compiler_report(const Node& root) {
    return draft::member(&root, "blockInstances") != nullptr ||
           draft::member(&root, "schema") != nullptr;
}

VitisBuild read_vitis_build(const fs::path& path, bool device_is_given,
                            std::vector<std::string>& code_files, Diagnostics& diagnostics) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return read_work_folder(path, code_files, diagnostics);
    const fs::path above = (path.parent_path() / "..").lexically_normal();
    if (!has_extension(path, ".csv")) {
        if (const std::optional<fs::path> report = report_of(above);
            report && fs::equivalent(*report, path, ignored))
            return read_work_folder(above, code_files, diagnostics);
        BuildExtras extras;
        take_listings(code_files, extras);
        return {
            read_compiler_report(draft::load_json(path, "a compiler report"), extras, diagnostics)};
    }

    VitisBuild build{read_map_report(path, diagnostics)};
    const std::vector<fs::path> works =
        report_of(above) ? std::vector{above}
                         : work_folders_in(path.has_parent_path() ? path.parent_path() : ".");
    if (works.size() == 1) {
        // A map report lacks much of what they name.
        for (const fs::path& file : constraint_files_of(works.front()))
            diagnostics.warn(Location::of_file(file.string()), "not_tested",
                             "the build's own constraints are not checked against a map report",
                             "name the Work folder in its place");
        add_device(load_report(works.front()), build.design, diagnostics);
        return build;
    }
    draft::add(build.design, "device", draft::text("vck190", build.design.where));
    if (!device_is_given) {
        diagnostics.add({build.design.where,
                         "a map report names no device, and no Work folder lies beside it, so "
                         "vck190 is assumed",
                         "say which with --set device=NAME", Severity::warning, "assumed_device"});
    }
    return build;
}

}  // namespace aiestall
