#pragma once

#include <ostream>

#include "sim/input/catalogue.h"
#include "sim/support/json_writer.h"

namespace aiestall {

void write_text(std::ostream& out, const std::vector<CatalogueSection>& sections, bool in_full);
void write_json(JsonWriter& json, const std::vector<CatalogueSection>& sections);

}  // namespace aiestall
