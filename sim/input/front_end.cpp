#include "sim/input/front_end.h"

#include "sim/input/graph/graph_front_end.h"
#include "sim/input/mlir/mlir_front_end.h"
#include "sim/input/mlir/syntax/mlir_file.h"
#include "sim/input/snapshot_front_end.h"

namespace aiestall {

std::unique_ptr<const FrontEnd> FrontEnd::open(const DesignSource& source) {
    return open_on_snapshot(source.files, [&] {
        return mlir::is_mlir(source.design) ? mlir::open_design(source) : open_graph(source);
    });
}

Build FrontEnd::build_to_run(const Edits& edits) const {
    Build built = build(edits);
    refuse_unless_runnable(built);
    return built;
}

}  // namespace aiestall
