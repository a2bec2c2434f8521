#pragma once

#include "sim/explore/placement/pair_costs.h"
#include "sim/mapping/constraints/bank_rules.h"
#include "sim/mapping/edits.h"
#include "sim/mapping/landing.h"

namespace aiestall {

/// Says where the buffers of an Image could go, with no simulation.
class Landings {
public:
    /// `image` must outlive it.
    explicit Landings(const Image& image);

    /// `name` is one buffer, such as a ping, or all of a port's. Throws if there is none.
    [[nodiscard]] Landing of(const std::string& name, Tile tile, unsigned bank) const;
    /// What takes it there. Throws the obstacle, if there is one.
    [[nodiscard]] Edits move(const std::string& name, Tile tile, unsigned bank) const;
    /// The conflicts of a kernel's buffers where they are.
    [[nodiscard]] Landing as_placed(KernelId kernel) const;

private:
    [[nodiscard]] std::vector<BufferId> buffers_named(const std::string& name) const;
    /// The first of `buffers` goes to `bank`, and the others where they cost least in that tile. It
    /// adds to them those that must come along.
    [[nodiscard]] Landing put(std::vector<BufferId>& buffers, Tile tile, unsigned bank,
                              MemoryPlan& plan) const;
    /// Returns false if the tile has no room for it.
    bool put_in_best_bank(BufferId buffer, Tile tile, unsigned first_choice,
                          MemoryPlan& plan) const;
    void predict(const std::vector<BufferId>& buffers, MemoryPlan plan, Landing& landing) const;

    const Image& image_;
    PairCosts costs_;
    BankRules rules_;
};

}  // namespace aiestall
