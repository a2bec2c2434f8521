#pragma once

#include <ostream>

#include "sim/analysis/banks/kernel_study.h"
#include "sim/support/json_writer.h"

// What `aiestall kernel` prints.
namespace aiestall {

void write_kernel_text(std::ostream& out, const KernelStudy& study);
void write_kernel_study(JsonWriter& json, const KernelStudy& study);

/// The functions of a file; `with_bundles`, their disassembly too.
void write_functions_text(std::ostream& out, const assembly::Code& code, bool with_bundles);
void write_functions(JsonWriter& json, const assembly::Code& code, bool with_bundles);

}  // namespace aiestall
