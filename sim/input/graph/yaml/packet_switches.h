#pragma once

#include <set>
#include <variant>
#include "sim/input/graph/yaml/sections.h"

namespace aiestall {

/// ADF's `pktsplit` and `pktmerge`. They are no hardware of their own: the nets through them become
/// nets with a packet id, from each source straight to each receiver.
class PacketSwitches {
public:
    struct Port {
        std::size_t node = 0;
        std::optional<std::size_t> way;  ///< None for the one port on the other side.

        auto operator<=>(const Port&) const = default;
    };
    using End = std::variant<Terminal, Port>;

    /// Reads the section `packet_switches`.
    explicit PacketSwitches(const Reading& reading);

    [[nodiscard]] bool empty() const { return switches_.empty(); }
    /// Nothing if `name` is not about a switch; throws if it is, but names no such port of one.
    [[nodiscard]] std::optional<Port> find(const std::string& name, bool is_source,
                                           const Location& where) const;
    /// Notes a net that has a switch at one end or both.
    void connect(const std::string& net, const Location& where, const End& from, const End& to);
    /// Reports loose ports. Each net bears the name of the branch that only it takes.
    [[nodiscard]] std::vector<Net> nets() const;

private:
    struct Switch {
        std::string name;
        Location where;
        bool splits = false;
        std::vector<unsigned> ids;  ///< One for each way; none if it could not be read.
    };
    struct Hop {
        std::string name;
        Location where;
        End from;
        End to;
    };

    void read_switch(const Entry& entry, const Design& design);
    [[nodiscard]] std::string name_of(Port port) const;
    /// `net` is as far as it has got, and has passed `depth` switches.
    void follow(const Hop& hop, Net net, std::size_t depth, std::vector<Net>& found,
                std::set<const Hop*>& used) const;

    Diagnostics& diagnostics_;
    std::vector<Switch> switches_;
    std::vector<Hop> hops_;
    std::set<Port> connected_;
};

}  // namespace aiestall
