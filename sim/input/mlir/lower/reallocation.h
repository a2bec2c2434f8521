#pragma once

#include "sim/input/front_end.h"
#include "sim/input/mlir/lower/allocator.h"

namespace aiestall::mlir {

/// Gives buffers the addresses that they would get after a change to the source: another order of
/// the FIFOs, another scheme, or another stack.
class Reallocation {
public:
    Reallocation() = default;
    /// `image` has been allocated. `requests` are its buffers as the file has them. If it
    /// `is_lowered`, their addresses are mlir-aie's, and their names tell their FIFOs.
    Reallocation(const Image& image, Table<Buffer> requests, MlirAllocation allocation,
                 std::map<std::string, Tile> cores, bool is_lowered);

    [[nodiscard]] const std::vector<std::string>& fifos() const { return allocation_.fifos; }
    [[nodiscard]] const std::map<std::string, Tile>& cores() const { return cores_; }

    /// The names in `changes` are among those above.
    void apply(Image& image, const std::vector<edit::Allocation>& changes,
               Diagnostics& diagnostics) const;
    /// As FrontEnd::layouts_for. None if our allocator does not explain the addresses in `tile`.
    [[nodiscard]] std::vector<SourceLayout> layouts_for(const Image& image, Tile tile) const;

private:
    void find_fifos_by_name(const Image& image);
    /// In the order of their declarations.
    [[nodiscard]] std::vector<std::string> fifos_in(Tile tile) const;
    /// The cores whose tiles have buffers of the same sizes as `tile`, in the same order.
    [[nodiscard]] std::vector<std::string> cores_like(const Image& image, Tile tile) const;
    [[nodiscard]] std::vector<edit::Allocation> changes_for(const Image& image, Tile tile) const;

    Table<Buffer> requests_;
    MlirAllocation allocation_;
    std::map<std::string, Tile> cores_;
    std::set<Tile> unexplained_;
};

/// mlir-aie's names for its two schemes.
inline const std::vector<std::string> kAllocationSchemes{"bank-aware", "basic-sequential"};

}  // namespace aiestall::mlir
