#pragma once

#include "sim/input/mlir/lower/image_builder.h"
#include "sim/input/mlir/lower/switchboxes.h"

namespace aiestall::mlir {

/// The flows of a design: circuits, packet flows and cascades.
class Flows {
public:
    explicit Flows(ImageBuilder& builder) : builder_(builder), switchboxes_(builder) {}

    /// Returns whether `op` is about flows.
    bool read(const Op& op);
    /// After the last `read`: follows the switch boxes, whose routes go before those of flows.
    void trace_switchboxes();

    /// `name` may be empty.
    void connect(const StreamEnd& source, const StreamEnd& sink, std::string_view name,
                 const Op& op);
    /// The flow that a header with `id` takes from `source`. If a packet-switched source gives
    /// no id, `close` looks for a header in its data.
    FlowId route_of(const StreamEnd& source, std::optional<unsigned> id, const Op& op);

    /// Whether only a trace or a control port sends to `sink`.
    [[nodiscard]] bool is_for_tracing(const StreamEnd& sink) const {
        return trace_sinks_.contains(sink) && !first_flows_.contains(sink);
    }

    [[nodiscard]] bool is_connected(const StreamEnd& end) const {
        return first_flows_.contains(end);
    }

    /// The tile to whose control port a shim's packets of that id go.
    [[nodiscard]] std::optional<Tile> control_target(const StreamEnd& source, unsigned id) const;
    /// Whether a transfer with that header, or with none, is one of control packets.
    [[nodiscard]] bool carries_control(const StreamEnd& source, std::optional<unsigned> id) const;

    /// Call last. Each port that nothing joins gets a flow of its own, and a warning.
    void close();

private:
    void read_flow(const Op& op);
    void read_packet_flow(const Op& op);
    /// Returns false if some transfer of `source` has no header that is known yet.
    bool forward_headers(const StreamEnd& source, const Op& op);
    void forward_all_headers();
    void read_cascade(const Op& op);
    void read_cascade_directions(const Op& op);
    FlowId join(const StreamEnd& source, std::optional<unsigned> id, const StreamEnd& sink,
                std::string_view name, const Op& op);
    FlowId join_traced(const StreamEnd& source, std::optional<unsigned> id, const Op& op);

    ImageBuilder& builder_;
    Switchboxes switchboxes_;
    std::map<std::pair<StreamEnd, std::optional<unsigned>>, FlowId> flows_;
    std::map<StreamEnd, FlowId> first_flows_;  // Of sources and of sinks.
    std::vector<const Op*> written_flows_;
    std::set<StreamEnd> trace_sinks_;
    std::map<StreamEnd, const Op*> without_header_;
    std::map<std::pair<StreamEnd, unsigned>, Tile> control_targets_;
    std::set<std::pair<Tile, Tile>> cascade_inputs_;
    std::map<std::pair<Tile, Tile>, const Op*> cascade_outputs_;
};

/// Once `image` is routed: warns of each switch in which mlir-aie must let packet flows share an
/// arbiter, unless the file says which do.
void warn_of_shared_arbiters(const Image& image, Diagnostics& diagnostics);

}  // namespace aiestall::mlir
