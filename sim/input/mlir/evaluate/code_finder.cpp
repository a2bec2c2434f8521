#include "sim/input/mlir/evaluate/code_finder.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/syntax/mlir_file.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/machine/call.h"
#include "sim/support/text_file.h"

namespace aiestall::mlir {
namespace {

namespace fs = std::filesystem;

bool is_listing(const fs::path& path) { return has_extension(path, ".lst"); }
/// `core_0_2.elf` for itself, and for `core_0_2.elf.lst`.
fs::path elf_of(const fs::path& path) {
    return is_listing(path) ? fs::path(path).replace_extension() : path;
}

void add_strings(const std::optional<Terms>& terms, std::vector<std::string>& strings) {
    walk(terms.value_or(Terms()), [&](const Term& term) {
        if (term.kind == Term::Kind::string) strings.emplace_back(term.text);
    });
}

/// Where a file that `link_with` names may lie, the likeliest first. The compiler runs in the
/// folder that holds the `.prj` folder, and a build that was moved keeps its old paths.
std::vector<fs::path> places_of(const fs::path& name, const fs::path& folder) {
    std::vector<fs::path> paths;
    for (const fs::path& file : {name, name.filename()}) {
        paths.push_back(folder / file);
        if (has_extension(fs::absolute(folder / "x").lexically_normal().parent_path(), ".prj"))
            paths.push_back((folder / ".." / file).lexically_normal());
    }
    return paths;
}

}  // namespace

std::multimap<std::string, fs::path> elfs_beside(const fs::path& file) {
    std::multimap<std::string, fs::path> elfs;
    if (file.filename() != kLoweredFile) return elfs;
    std::error_code error;
    for (fs::recursive_directory_iterator
             entry(file.has_parent_path() ? file.parent_path() : ".",
                   fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        // A folder with a lowered file of its own is another build.
        std::error_code ignored;
        if (entry.depth() > 0 || fs::exists(entry->path() / kLoweredFile, ignored))
            entry.disable_recursion_pending();
        const fs::path elf = elf_of(entry->path());
        const std::string stem = elf.stem().string();
        const std::size_t core = stem.rfind("core_");
        if (has_extension(elf, ".elf") && core != std::string::npos &&
            !entry->is_directory(ignored))
            elfs.emplace(stem.substr(core), entry->path());
    }
    return elfs;
}

CodeFinder::CodeFinder(ImageBuilder& builder, const Location& design, std::string_view device,
                       GivenCode given, bool searches)
    : builder_(builder),
      folder_(fs::path(*design.file).parent_path()),
      device_(device.empty() ? "main" : device),
      given_(std::move(given)),
      searches_(searches) {
    if (searches) elfs_ = elfs_beside(*design.file);
}

CodePointer CodeFinder::load_found(const fs::path& path) {
    const auto [known, is_new] = found_.try_emplace(path);
    if (!is_new) return known->second;
    const assembly::Isa isa = assembly::isa_of(builder_.image.device);
    if (isa != assembly::Isa::aie || is_listing(path))
        return known->second = load_code(path, {}, isa);
    if (found_.size() == 1)
        builder_.diagnostics.warn(
            Location::of_file(path.string()), "assumed",
            "this is code for AIE1, the first generation, and only its listing can be read",
            "keep the .elf.lst that Chess writes beside each ELF, or give each function a "
            "'program' or its 'cycles' in an overlay");
    return nullptr;
}

void CodeFinder::refuse_as_stale(Tile tile, const Location& where, const std::string& difference) {
    const CoreCode& core = cores_.at(tile);
    throw InputError(
        where,
        fmt::format("{} was not built from this design: {}", *core.code->file.file, difference),
        core.is_of_this_build ? "the build is stale, so build it again; --set find_code=false runs "
                                "the design without its code"
                              : "give the code of this design's build");
}

void CodeFinder::check_addresses(Tile tile, const assembly::Code& code) {
    for (const assembly::Section& section : code.sections) {
        const auto symbol = builder_.symbols.find(section.name);
        if (section.kind != assembly::Section::Kind::symbol || symbol == builder_.symbols.end() ||
            symbol->second.kind != Value::Kind::buffer)
            continue;
        const Buffer& buffer = builder_.image.buffers[BufferId{symbol->second.index}];
        const std::optional<std::uint32_t> window =
            assembly::CoreView(code.isa, tile).address_of(buffer.tile, 0);
        if (!buffer.requested.address ||
            (window && section.address == *window + *buffer.requested.address))
            continue;
        refuse_as_stale(
            tile, buffer.requested.where,
            fmt::format("it has '{}' at {:#x}, and the design {}", section.name, section.address,
                        window ? fmt::format("at {:#x}", *window + *buffer.requested.address)
                               : "out of the core's reach"));
    }
}

const CodeFinder::CoreCode& CodeFinder::of_core(Tile tile) {
    const auto [known, is_new] = cores_.try_emplace(tile);
    CoreCode& core = known->second;
    if (!is_new) return core;
    const std::string name = builder_.name_of(tile);
    const Location& where = builder_.bodies_and_stacks.at(builder_.cores.at(tile)).first->where;
    if ((core.code = given_.choose(given_.with(name), name, where))) return core;

    // A build of several devices puts the device's name before the core's.
    std::vector<fs::path> paths;
    for (auto [at, end] = elfs_.equal_range(name); at != end; ++at) {
        const std::string stem = elf_of(at->second).stem().string();
        const std::string prefix = stem.substr(0, stem.size() - name.size());
        if (prefix.empty() || prefix == device_ + '_' || prefix == "elfs_" + device_ + '_')
            paths.push_back(at->second);
    }
    const auto [first, last] = elfs_.equal_range(name);
    if (paths.empty() && std::all_of(first, last, [&, first = first](const auto& other) {
            return elf_of(other.second) == elf_of(first->second);
        }))
        std::transform(first, last, std::back_inserter(paths),
                       [](const auto& entry) { return entry.second; });
    // Chess leaves both. Of the first generation only the listing can be read, and otherwise the
    // ELF has more.
    const bool wants_listing = assembly::isa_of(builder_.image.device) == assembly::Isa::aie;
    if (std::ranges::count(paths, wants_listing, is_listing) > 0)
        std::erase_if(paths,
                      [&](const fs::path& path) { return is_listing(path) != wants_listing; });
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
        const CodePointer code = load_found(path);
        if (core.code && code &&
            !std::ranges::equal(code->bundles, core.code->bundles, {}, &assembly::Bundle::text,
                                &assembly::Bundle::text))
            throw InputError(where,
                             fmt::format("{} and {} are both for this core, and differ",
                                         paths.front().string(), path.string()),
                             "one is left from an earlier build; remove it");
        core = {code, code != nullptr};
    }
    if (core.code) check_addresses(tile, *core.code);
    if (paths.empty() && !elfs_.empty())
        builder_.diagnostics.warn(
            where, "missing_code",
            fmt::format("the build has ELFs of other cores, but none of {}", name),
            "its kernels are assumed unless their objects are found; finish the build, or give "
            "them with --code");
    return core;
}

std::vector<std::string> CodeFinder::linked_files(const Op& declaration, Tile tile) const {
    std::vector<std::string> names;
    add_strings(declaration.attribute("link_with"), names);
    if (!names.empty()) return names;
    const Op& core = *builder_.bodies_and_stacks.at(builder_.cores.at(tile)).first;
    add_strings(core.attribute("link_with"), names);
    add_strings(core.attribute("link_files"), names);
    return names;
}

CodePointer CodeFinder::of_function(const std::string& symbol, const Op& declaration, Tile tile,
                                    const Op& call) {
    const CoreCode& core = of_core(tile);
    const std::vector<std::string> linked = linked_files(declaration, tile);
    std::vector<CodePointer> given = given_.with(symbol);
    // Of several, another core's ELF is not meant, and what `link_with` names is.
    const auto prefer = [&](const auto& test) {
        if (std::ranges::any_of(given, test)) std::erase_if(given, std::not_fn(test));
    };
    prefer([&](const CodePointer& code) { return !code->is_linked || code == core.code; });
    prefer([&](const CodePointer& code) {
        return std::ranges::any_of(linked, [&](const std::string& name) {
            return fs::path(name).stem() == fs::path(*code->file.file).stem();
        });
    });
    if (!given.empty()) return given_.choose(given, symbol, call.where);
    if (core.code && core.code->functions.contains(symbol)) return core.code;

    // LLVM's own formats are merged into the core's code, which then has no function of that name.
    const bool is_merged = std::ranges::any_of(linked, [](const std::string& name) {
        return name.ends_with(".ll") || name.ends_with(".bc");
    });
    if (is_merged || !searches_) return nullptr;
    if (core.is_of_this_build)
        refuse_as_stale(tile, call.where, fmt::format("it has no function '{}'", symbol));
    std::vector<CodePointer> objects;
    for (const std::string& name : linked) {
        for (const fs::path& path : places_of(name, folder_)) {
            std::error_code ignored;
            if (!fs::is_regular_file(path, ignored)) continue;
            CodePointer code = load_found(path);
            if (code && code->functions.contains(symbol)) return code;
            if (code) objects.push_back(code);
            break;
        }
    }
    if (!objects.empty() && objects.size() == linked.size())
        std::ignore = assembly::find_function(*objects.front(), symbol, call.where);
    return nullptr;
}

}  // namespace aiestall::mlir
