#pragma once

#include <string_view>

#include "sim/report/page/page.h"
#include "sim/support/json_writer.h"

namespace aiestall {

// The build bundles these from web/.
extern const std::string_view kPageScript;
extern const std::string_view kPageStyle;

/// The design as the Graph view draws it: kernels, buffers and ios, and what joins them.
class PageGraph {
public:
    explicit PageGraph(const Image& image);

    void write(JsonWriter& json) const;
    /// These give a node's number, or -1.
    [[nodiscard]] int node_of(const Peer& peer) const;
    [[nodiscard]] int node_of(RegionId region) const;

private:
    struct Edge {
        int from = 0;
        int to = 0;
        const char* kind = "";
        FlowId flow;
        LabelId net;
    };

    [[nodiscard]] int node_of(BufferSetId set) const;
    /// A channel has one for each buffer set that its descriptors use.
    [[nodiscard]] std::vector<int> nodes_of(const Endpoint& end) const;
    void add_memory_edges(const Core& core);
    void write_nodes(JsonWriter& json) const;

    const Image& image_;
    std::vector<Edge> edges_;
};

// These write members into a run's open object.
void write_totals(JsonWriter& json, const Run& run);
void write_layout(JsonWriter& json, const Run& run);
void write_records(JsonWriter& json, const Image& image, const StallLog& log,
                   const PageGraph& graph);
void write_excerpts(JsonWriter& json, const Image& image, const std::deque<Excerpt>& excerpts);
void write_bandwidth(JsonWriter& json, const Image& image, const Result& result,
                     const StallLog& log);

/// `[24,0]`, or `M[3,0]` for a memory tile.
[[nodiscard]] std::string tile_key(Tile tile);

}  // namespace aiestall
