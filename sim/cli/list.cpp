#include <algorithm>

#include "sim/cli/command.h"
#include "sim/input/common/values.h"
#include "sim/report/text/text_table.h"
#include "sim/support/bundled.h"
#include "sim/support/json_writer.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

struct Item {
    std::string name;
    std::string description;
    std::string file;
    std::vector<std::string> parameters;
};

struct Section {
    BundledKind shelf;
    std::string name;
    const char* title;
};

std::vector<Item> items_on(BundledKind shelf) {
    std::vector<Item> items;
    for (const std::string& name : bundled_names(shelf)) {
        Diagnostics diagnostics;
        Item item{.name = name, .file = find_bundled(shelf, name)->string()};
        if (shelf == BundledKind::mlir) {
            // Its first line is a comment.
            const std::string text = read_text_file(item.file);
            item.description = trim(text.substr(2, text.find('\n') - 2));
        }
        const Node root =
            shelf == BundledKind::mlir ? Node{} : load_tree(item.file, {}, diagnostics);
        if (const Node* description = root.find("description"))
            item.description = description->text;
        for (const Node& parameter : members_of(root.find("params")))
            item.parameters.push_back(parameter.key + '=' + parameter.text);
        items.push_back(std::move(item));
    }
    return items;
}

void write_text(std::ostream& out, const Section& section, bool verbose) {
    out << section.title << '\n';
    TextTable table("<<");
    for (const Item& item : items_on(section.shelf)) {
        table.add({item.name, item.description});
        if (!verbose) continue;
        if (!item.parameters.empty()) table.add({"", join(item.parameters, ", ")});
        table.add({"", item.file});
    }
    table.write(out);
}

}  // namespace

ExitStatus list_command(const Request& request, const Console& console) {
    std::vector<Section> sections{
        {BundledKind::devices, "devices", "Devices (device: NAME)"},
        {BundledKind::memories, "memories", "Memories (aiestall ddr TRACE --memory NAME)"},
        {BundledKind::functions, "functions", "Functions (function: NAME)"},
        {BundledKind::examples, "examples", "Examples (aiestall run NAME)"},
        {BundledKind::mlir, "mlir", "Examples in MLIR (aiestall run NAME)"}};
    std::erase_if(sections, [&](const Section& section) {
        return !section.name.starts_with(fold(request.shelf));
    });
    if (sections.empty())
        throw InputError({}, fmt::format("cannot list '{}'", request.shelf),
                         "list devices, memories, functions, examples or mlir");
    if (!request.json) {
        for (const Section& section : sections)
            write_text(console.out << (&section == sections.data() ? "" : "\n"), section,
                       request.verbose);
        return ExitStatus::fine;
    }
    JsonWriter json(console.out);
    json.object([&] {
        for (const Section& section : sections) {
            json.key(section.name).objects(items_on(section.shelf), [&](const Item& item) {
                json.member("name", item.name)
                    .member("description", item.description)
                    .member("file", item.file);
            });
        }
    });
    return ExitStatus::fine;
}

}  // namespace aiestall
