#pragma once

#include "sim/input/front_end.h"
#include "sim/input/mlir/export/lowering.h"
#include "sim/input/mlir/lower/reallocation.h"
#include "sim/input/mlir/syntax/mlir_file.h"

namespace aiestall::mlir {

/// A file, and the case of it that a source chooses.
struct ParsedFile {
    explicit ParsedFile(const DesignSource& source)
        : file(source.design, source.text), top(file.parse_case(source.file_case)) {}

    MlirFile file;
    Blocks top;
};

/// It refers to its ParsedFile.
struct MlirDesign {
    /// If there are several and `select` chooses none, nothing else has been read.
    std::vector<Configuration> configurations;
    Image image;
    Lowering lowering;
    Reallocation reallocation;  ///< Empty if an overlay has changed any address.
};

/// Reads an mlir-aie design with its overlays, gives its buffers addresses and routes it. Bad input
/// is thrown. What does not fit the hardware is left in `diagnostics`, and the Image then cannot
/// run.
[[nodiscard]] MlirDesign read_mlir(const ParsedFile& parsed, const DesignSource& source,
                                   Diagnostics& diagnostics);

/// Only the overlays and the settings, as one tree.
[[nodiscard]] Node load_overlays(const DesignSource& source, const Location& file,
                                 Diagnostics& diagnostics);

}  // namespace aiestall::mlir
