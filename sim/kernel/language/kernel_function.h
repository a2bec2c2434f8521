#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/function.h"

namespace aiestall {

struct Port {
    enum class Kind : std::uint8_t { buffer, rtp, table, variable, stream, cascade };

    std::string name;
    Location where;
    Kind kind = Kind::buffer;
    bool is_output = false;
    Bytes bytes = 0;
    Bytes margin = 0;
    std::optional<unsigned> depth;
    bool async = false;  ///< Buffers: the program takes and gives the locks.
    bool sync = false;   ///< RTPs: every call needs a fresh value.
    bool circular = false;
    std::string adf;  ///< Such as `in[2]`, where the order of the ports does not tell.

    /// Whether a net can end here.
    [[nodiscard]] bool is_connectable() const {
        return kind != Kind::table && kind != Kind::variable;
    }
    [[nodiscard]] bool has_memory() const { return kind != Kind::stream && kind != Kind::cascade; }
    [[nodiscard]] Bytes half_bytes() const { return margin + bytes; }
};

/// A function with its parameters filled in.
struct KernelFunction {
    std::vector<Port> ports;
    Function body;
    bool is_assumed = false;  ///< It came with no program, so `body` is a guess.

    /// A call binds the stack after the declared ports.
    [[nodiscard]] PortIndex stack_port() const { return static_cast<PortIndex>(ports.size()); }

    [[nodiscard]] std::optional<PortIndex> find_port(const std::string& name) const {
        for (std::size_t index = 0; index < ports.size(); ++index) {
            if (ports[index].name == name) return static_cast<PortIndex>(index);
        }
        return {};
    }
};

/// The `name` of each of `items`, for a hint.
template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

}  // namespace aiestall
