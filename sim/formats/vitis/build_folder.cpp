#include "sim/formats/vitis/build_folder.h"

#include <algorithm>

#include "sim/design/expression.h"
#include "sim/formats/draft.h"
#include "sim/formats/vitis/compiler_report.h"
#include "sim/formats/vitis/map_report.h"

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

fs::path report_of(const fs::path& work) { return work / "reports" / "compiler_report.json"; }

std::vector<fs::path> work_folders_in(const fs::path& folder) {
    if (is_there(report_of(folder))) return {folder};
    std::vector<fs::path> found = entries_of(folder);
    std::erase_if(found, [](const fs::path& path) { return !is_there(report_of(path)); });
    return found;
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
    for (const fs::path& folder :
         {work / ".." / "aiesimulator_output", work / "aiesimulator_output"}) {
        for (const fs::path& path : entries_of(folder.lexically_normal())) {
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

VitisBuild read_work_folder(const fs::path& folder, Diagnostics& diagnostics) {
    const std::vector<fs::path> works = work_folders_in(folder);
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
    VitisBuild build{read_compiler_report(draft::load_json(report_of(work), "a compiler report"),
                                          read_extras(work, diagnostics), diagnostics)};
    for (const fs::path& path : entries_of(work / "temp")) {
        if (path.filename().string().ends_with("_aie_constraints.aiecst"))
            build.constraint_files.push_back(path);
    }
    return build;
}

}  // namespace

bool is_compiler_report(const Node& root) {
    return draft::member(&root, "blockInstances") != nullptr ||
           draft::member(&root, "schema") != nullptr;
}

VitisBuild read_vitis_build(const fs::path& path, bool device_is_given, Diagnostics& diagnostics) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return read_work_folder(path, diagnostics);
    if (fold(path.extension().string()) != ".csv")
        return {read_compiler_report(draft::load_json(path, "a compiler report"), {}, diagnostics)};

    VitisBuild build{read_map_report(path, diagnostics)};
    const std::vector<fs::path> works =
        work_folders_in(path.has_parent_path() ? path.parent_path() : ".");
    if (works.size() == 1) {
        add_device(draft::load_json(report_of(works.front()), "a compiler report"), build.design,
                   diagnostics);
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
