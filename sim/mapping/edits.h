#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/base/image.h"

namespace aiestall {

// Changes to a design, as data. They go by names, since the ids of an Image last only until it is
// built again.
namespace edit {

/// Where the buffers of a set go: one place for all, or one for each. None leaves them to the
/// allocator.
struct Place {
    std::string memory;
    std::vector<RequestedPlace> places;
};

struct MoveKernel {
    std::string kernel;
    Tile tile;
};

struct MoveSharedBuffer {
    std::string buffer;
    Tile tile;
};

/// A depth for each queue of a connection, in their order.
struct Depths {
    std::string connection;
    std::vector<std::pair<std::string, Words>> by_queue;
};

struct SharedBufferDepth {
    std::string buffer;
    unsigned depth = 1;
};

/// How many buffers a kernel's port has: one, or a ping and a pong.
struct PortDepth {
    std::string kernel;
    std::string port;
    unsigned depth = 2;
};

/// What is not set stays as it is.
struct Port {
    std::string name;
    std::optional<unsigned> bits;
    std::optional<double> megahertz;
    std::optional<DdrAddress> address;
    std::vector<std::string> controllers;
    std::optional<unsigned> outstanding;
    std::optional<unsigned> burst;
    std::optional<int> column;
    bool opens_column = false;  ///< The router is to choose it.
};

/// The locks that a host program releases at the start, each with its value.
struct Releases {
    std::vector<std::pair<std::string, int>> locks;
};

/// What steers an allocator that the source cannot give addresses to. What is empty stays as it is.
struct Allocation {
    std::vector<std::string> cores;  ///< Those that `scheme` and `stack_bytes` are for.
    std::string scheme;
    std::optional<Bytes> stack_bytes;
    /// Connections that trade their places among the declarations, so as to stand in this order.
    std::vector<std::string> order;
};

}  // namespace edit

using Edit =
    std::variant<edit::Place, edit::MoveKernel, edit::Depths, edit::SharedBufferDepth, edit::Port,
                 edit::Releases, edit::Allocation, edit::MoveSharedBuffer, edit::PortDepth>;
using Edits = std::vector<Edit>;

/// For `std::visit`: one callable made of a lambda for each alternative.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace aiestall
