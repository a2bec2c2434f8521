#include "sim/explore/load.h"

#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/input/mlir/mlir_reader.h"

namespace aiestall {

Design read_whole(const DesignSource& source, Diagnostics& diagnostics) {
    const Node root = load_design_tree(source, diagnostics);
    Design design = read_design(root, diagnostics);
    need_whole(design, root);
    return design;
}

void need_whole(const Design& design, const Node& root) {
    if (design.is_partial)
        throw InputError(root.where, "a map report has no streams, so it serves 'check' only",
                         "name the build's Work folder, or its compiler_report.json");
}

Image load_as_far_as_legal(const DesignSource& source, Diagnostics& diagnostics) {
    if (!mlir::is_mlir(source.design))
        return map_as_far_as_legal(read_whole(source, diagnostics), diagnostics);
    mlir::MlirDesign design = mlir::read_mlir(source, diagnostics);
    if (diagnostics.error_count() == 0) need_agents(design.image, design.file.location());
    return std::move(design.image);
}

Image load_image(const DesignSource& source, Diagnostics& diagnostics) {
    Image image = load_as_far_as_legal(source, diagnostics);
    diagnostics.throw_if_errors();
    return image;
}

void need_agents(const Image& image, const Location& file) {
    if (image.cores.empty() && image.channels.empty() && image.io_ports.empty())
        throw InputError(file, "there is nothing to simulate: no core, and no DMA channel",
                         "'check' shows where the buffers lie");
}

}  // namespace aiestall
