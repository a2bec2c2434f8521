#include "sim/report/commands/catalogue_report.h"

#include "sim/report/text/text_table.h"
#include "sim/support/wording.h"

namespace aiestall {

void write_text(std::ostream& out, const std::vector<CatalogueSection>& sections, bool in_full) {
    for (const CatalogueSection& section : sections) {
        TextTable table("<<");
        for (const CatalogueSection::Item& item : section.items) {
            table.add({item.name, item.description});
            if (in_full && !item.parameters.empty()) table.add({"", join(item.parameters, ", ")});
            if (in_full) table.add({"", item.file});
        }
        table.write(out << (&section == sections.data() ? "" : "\n") << section.title << '\n');
    }
}

void write_json(JsonWriter& json, const std::vector<CatalogueSection>& sections) {
    json.object([&] {
        for (const CatalogueSection& section : sections) {
            json.key(section.name).objects(section.items, [&](const CatalogueSection::Item& item) {
                json.member("name", item.name)
                    .member("description", item.description)
                    .member("file", item.file);
            });
        }
    });
}

}  // namespace aiestall
