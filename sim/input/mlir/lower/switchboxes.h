#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

inline constexpr std::int64_t kLastPacketId = 31;
inline constexpr std::int64_t kSwitchArbiters = 6;

/// The first four are in the order of the letters `nsew`.
enum class Bundle : std::uint8_t {
    north,
    south,
    east,
    west,
    dma,
    core,
    fifo,
    plio,
    control,
    ignored
};

struct SwitchPort {
    Bundle bundle = Bundle::ignored;
    unsigned number = 0;

    auto operator<=>(const SwitchPort&) const = default;
};

/// `DMA : 0`.
[[nodiscard]] SwitchPort read_port(Terms terms, const Op& op);
/// The end of a stream at such a port, if it is one.
[[nodiscard]] std::optional<StreamEnd> end_of(Tile tile, SwitchPort port, bool is_source);

/// The settings of a routed design's switches and shim multiplexers.
class Switchboxes {
public:
    struct Arrival {
        StreamEnd sink;
        std::string path;
        bool keeps_header = false;
        std::vector<GivenRoute::Exit> exits;
        bool is_control = false;  ///< It ends at the control port of the sink's tile.
    };

    explicit Switchboxes(ImageBuilder& builder) : builder_(builder) {}

    /// Returns whether `op` is one of them.
    bool read(const Op& op);

    /// The ends that are connected to something, each with the operation that does so.
    [[nodiscard]] std::map<StreamEnd, const Op*> circuit_sources() const;
    [[nodiscard]] bool has_rules(const StreamEnd& source) const;
    /// Where the words of `source` arrive; with `id`, its packets of that id.
    [[nodiscard]] std::vector<Arrival> trace(const StreamEnd& source,
                                             std::optional<unsigned> id) const;

private:
    /// An input of a switch, or of the multiplexer below a shim's.
    struct Input {
        Tile tile;
        bool is_mux = false;
        SwitchPort port;

        auto operator<=>(const Input&) const = default;
    };
    struct Exit {
        SwitchPort port;
        const Op* op = nullptr;
        std::optional<unsigned> arbiter;
    };
    struct PacketRule {
        std::int64_t mask = 0;
        std::int64_t value = 0;
        std::vector<Exit> exits;
    };

    void read_rules(const Op& op, Tile tile,
                    const std::map<std::string_view, std::vector<Exit>>& masters);
    [[nodiscard]] Input input_of(const StreamEnd& source) const;
    [[nodiscard]] std::vector<Exit> exits_of(const Input& input, std::optional<unsigned> id) const;
    /// The input that an output is wired to; none if it leaves the switches.
    [[nodiscard]] std::optional<Input> beyond(const Input& from, SwitchPort port) const;

    ImageBuilder& builder_;
    std::map<Input, std::vector<Exit>> circuits_;
    std::map<Input, std::vector<PacketRule>> rules_;
};

}  // namespace aiestall::mlir
