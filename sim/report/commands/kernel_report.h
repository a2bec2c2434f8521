#pragma once

#include <ostream>

#include "sim/analysis/banks/kernel_study.h"
#include "sim/support/json_writer.h"

// What `aiestall kernel` prints.
namespace aiestall {

void write_text(std::ostream& out, const KernelStudy& study, bool in_full);
void write_json(JsonWriter& json, const KernelStudy& study);

/// The functions of a file.
struct FunctionList {
    const assembly::Code& code;
    bool with_bundles = false;
};
void write_text(std::ostream& out, const FunctionList& list, bool in_full);
void write_json(JsonWriter& json, const FunctionList& list);

}  // namespace aiestall
