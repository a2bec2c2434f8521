#include "sim/explore/load.h"

#include "sim/formats/yaml/design_reader.h"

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

}  // namespace aiestall
