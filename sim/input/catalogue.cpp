#include "sim/input/catalogue.h"

#include <fmt/format.h>

#include "sim/input/common/values.h"
#include "sim/support/bundled.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Item = CatalogueSection::Item;

std::vector<Item> items_on(BundledKind kind) {
    std::vector<Item> items;
    for (const std::string& name : bundled_names(kind)) {
        Diagnostics diagnostics;
        Item item{.name = name, .file = find_bundled(kind, name)->string()};
        if (kind == BundledKind::mlir) {
            // Its first line is a comment.
            const std::string text = read_text_file(item.file);
            item.description = trim(text.substr(2, text.find('\n') - 2));
        }
        const Node root =
            kind == BundledKind::mlir ? Node{} : load_tree(item.file, {}, diagnostics);
        if (const Node* description = root.find("description"))
            item.description = description->text;
        for (const Node& parameter : members_of(root.find("params")))
            item.parameters.push_back(parameter.key + '=' + parameter.text);
        items.push_back(std::move(item));
    }
    return items;
}

}  // namespace

std::vector<CatalogueSection> read_catalogue(const std::string& kind) {
    const std::vector<std::pair<BundledKind, CatalogueSection>> all{
        {BundledKind::devices, {"devices", "Devices (device: NAME)"}},
        {BundledKind::memories, {"memories", "Memories (aiestall ddr TRACE --memory NAME)"}},
        {BundledKind::functions, {"functions", "Functions (function: NAME)"}},
        {BundledKind::examples, {"examples", "Examples (aiestall run NAME)"}},
        {BundledKind::mlir, {"mlir", "Examples in MLIR (aiestall run NAME)"}}};
    std::vector<CatalogueSection> sections;
    for (const auto& [bundled, section] : all) {
        if (section.name.starts_with(fold(kind)))
            sections.push_back({section.name, section.title, items_on(bundled)});
    }
    if (sections.empty())
        throw InputError({}, fmt::format("cannot list '{}'", kind),
                         "list devices, memories, functions, examples or mlir");
    return sections;
}

}  // namespace aiestall
