#include <gmock/gmock.h>

#include "sim/input/common/device_reader.h"
#include "sim/input/graph/adf_language.h"
#include "sim/mapping/allocator.h"
#include "sim/mapping/constraints/constraint_check.h"
#include "sim/mapping/memory_plan.h"
#include "sim/mapping/placement_check.h"

namespace aiestall::test {
namespace {

constexpr Tile kOwn{24, 1};
constexpr Tile kNorth{24, 2};

/// Buffers for a tile of four banks of 8 KB.
class Allocation : public testing::Test {
protected:
    BufferSetId add(const std::string& name, Bytes bytes, std::size_t halves = 1,
                    const RequestedPlace& place = {}) {
        const LabelId label = image.labels.add({name});
        const BufferSetId set = image.sets.add({.names = {{label}}, .homes = {kOwn, kNorth}});
        for (; halves > 0; --halves)
            image.sets[set].buffers.push_back(image.buffers.add({label, set, bytes, {}, 0, place}));
        return set;
    }
    const Buffer& half(BufferSetId set, std::size_t index = 0) {
        return image.buffers[image.sets[set].buffers[index]];
    }
    std::vector<std::string> rules() const {
        std::vector<std::string> found;
        for (const Diagnostic& fault : diagnostics.all()) found.push_back(fault.rule);
        return found;
    }

    Image image{.device = load_device("vck190")};
    Diagnostics diagnostics;
};

TEST_F(Allocation, PackedFillsFromTheBottomAtVectorBoundaries) {
    image.allocator = Allocator::packed;
    const BufferSetId odd = add("odd", 100);
    const BufferSetId pair = add("pair", 1024, 2);
    allocate(image, diagnostics);
    EXPECT_EQ(half(odd).address, 0U);
    EXPECT_EQ(half(pair, 0).address, 128U);
    EXPECT_EQ(half(pair, 1).address, 1152U);
}

TEST_F(Allocation, SpreadGivesFourHalvesABankEach) {
    add("a", 1024, 2);
    add("b", 1024, 2);
    allocate(image, diagnostics);
    std::set<std::pair<Tile, Bytes>> banks;
    for (const Buffer& buffer : image.buffers) banks.emplace(buffer.tile, buffer.address / 8192);
    EXPECT_EQ(banks.size(), 4U);
}

TEST_F(Allocation, WhatDoesNotFitGoesToTheNextHomeAndThenNowhere) {
    const BufferSetId first = add("first", 20000);
    const BufferSetId second = add("second", 20000);
    allocate(image, diagnostics);
    EXPECT_EQ((std::set{half(first).tile, half(second).tile}), (std::set{kOwn, kNorth}));
    add("third", 20000);
    allocate(image, diagnostics);
    EXPECT_THAT(rules(), testing::ElementsAre("no_room"));
}

TEST_F(Allocation, ARequestedBankStartsAfterWhatIsPinnedThere) {
    add("pinned", 96, 1, {.tile = kOwn, .address = 2 * 8192});
    const BufferSetId banked = add("banked", 64, 1, {.tile = kOwn, .bank = 2});
    allocate(image, diagnostics);
    EXPECT_EQ(half(banked).address, 2 * 8192 + 96U);
}

TEST_F(Allocation, RequestsThatNoAllocatorCouldGrantAreNamedByTheirRule) {
    add("a", 64, 1, {.tile = kOwn, .address = 0});
    add("over", 64, 1, {.tile = kOwn, .address = 32});
    add("odd", 64, 1, {.tile = kOwn, .address = 1001});
    add("past", 64, 1, {.tile = kOwn, .address = 32768 - 32});
    const KernelId user = image.kernels.add({image.labels.add({"k"}), {}, image.cores.add({kOwn})});
    image.sets[add("far", 64, 1, {.tile = Tile{30, 5}})].users = {user};
    check_requested_places(image, diagnostics);
    EXPECT_THAT(rules(), testing::UnorderedElementsAre("overlap", "misaligned", "out_of_range",
                                                       "unreachable"));
}

TEST_F(Allocation, EvenThePackedAllocatorKeepsApartWhatAConstraintParts) {
    image.allocator = Allocator::packed;
    const std::vector sets{add("a", 64), add("b", 64)};
    allocate(image, diagnostics);
    image.constraints.add({{Rule::Kind::apart}, sets});
    EXPECT_EQ(check_constraints(image, adf_language()).size(), 1U);
    allocate(image, diagnostics);
    EXPECT_FALSE(MemoryPlan::as_placed(image).share_a_bank(BufferId{0}, BufferId{1}));
    EXPECT_EQ(check_constraints(image, adf_language()).size(), 0U);
}

}  // namespace
}  // namespace aiestall::test
