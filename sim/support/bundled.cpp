#include "sim/support/bundled.h"

#include <algorithm>
#include <array>

#include "sim/support/diagnostics.h"
#include "sim/support/text_file.h"

namespace aiestall {

namespace fs = std::filesystem;

namespace {

fs::path data_folder;

}  // namespace

void set_data_folder(const fs::path& folder) { data_folder = folder; }

fs::path bundled_folder(BundledKind kind) {
    const char* part = std::array{"configs/devices",  "configs/memories", "kernels",
                                  "configs/examples", "configs/lessons",  "configs/examples/mlir"}
        [static_cast<std::size_t>(kind)];
    std::error_code error;
    const fs::path program_folder = fs::read_symlink("/proc/self/exe", error).parent_path();
    for (const fs::path& data : {data_folder, program_folder / "share/aiestall",
                                 program_folder.parent_path() / "share/aiestall"}) {
        if (data.empty()) continue;
        fs::path folder = fs::canonical(data / part, error);
        if (!error) return folder;
    }
    throw InputError({}, fmt::format("cannot find share/aiestall/{} near the program", part),
                     "run it from its build folder, or install it with 'cmake --install build'");
}

std::vector<std::string> bundled_names(BundledKind kind) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(bundled_folder(kind))) {
        if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem().string());
        if (entry.path().extension() == ".mlir") names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

std::optional<fs::path> find_bundled(BundledKind kind, const std::string& name) {
    for (const std::string& known : bundled_names(kind)) {
        if (fold(known) == fold(name))
            return bundled_folder(kind) / (kind == BundledKind::mlir ? known : known + ".yaml");
    }
    return {};
}

std::filesystem::path own_or_bundled_code(const std::filesystem::path& own,
                                          const std::string& name) {
    std::error_code ignored;
    if (std::filesystem::exists(own, ignored) || name.find('/') != std::string::npos) return own;
    const std::filesystem::path bundled = bundled_folder(BundledKind::mlir) / name;
    return std::filesystem::is_regular_file(bundled, ignored) ? bundled : own;
}

bool is_bundled(const fs::path& path) {
    return std::ranges::any_of(
        std::array{BundledKind::devices, BundledKind::memories, BundledKind::functions,
                   BundledKind::examples, BundledKind::mlir},
        [&](BundledKind kind) { return path.parent_path() == bundled_folder(kind); });
}

fs::path locate(BundledKind kind, const std::string& name, const Location& where) {
    fs::path path = beside(where, name);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return path;
    if (const auto bundled = find_bundled(kind, name)) return *bundled;
    if (path.has_extension() || name.find('/') != std::string::npos || exists(path, ignored))
        return path;
    const bool is_device = kind == BundledKind::devices;
    throw InputError(
        where, fmt::format("unknown {} '{}'", is_device ? "device" : "memory", name),
        suggest(name, bundled_names(kind), is_device ? "bundled devices" : "bundled memories"));
}

}  // namespace aiestall
