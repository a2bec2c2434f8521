#include <gmock/gmock.h>

#include "sim/input/common/device_reader.h"
#include "sim/mapping/routing/router.h"

namespace aiestall::test {
namespace {

/// Flows between DMA channels. On this device a switch takes 4 cycles and holds 8 words, and has 4
/// links to each side.
class Routing : public testing::Test {
protected:
    Endpoint channel(Tile tile, Channel::Direction direction) {
        return {AgentId::of(image.channels.add({label, label, tile, direction})), {}, label};
    }
    FlowId connect(Tile from, const std::vector<Tile>& to) {
        Flow flow{label, channel(from, Channel::Direction::mm2s)};
        for (const Tile tile : to) flow.sinks.push_back(channel(tile, Channel::Direction::s2mm));
        return image.flows.add(flow);
    }

    Image image{.device = load_device("vck190")};
    LabelId label = image.labels.add({"net"});
    Diagnostics diagnostics;
};

TEST_F(Routing, AShortestRouteIsOneLinkWithTheCyclesAndWordsOfItsSwitches) {
    const FlowId flow = connect({10, 0}, {{13, 2}});
    route(image, diagnostics);
    EXPECT_EQ(image.flows[flow].steps.size(), 5U);
    ASSERT_EQ(image.links.size(), 1U);
    EXPECT_EQ(image.links.begin()->latency, 6 * 4U);
    EXPECT_EQ(image.links.begin()->depth, 6 * 8U);
}

TEST_F(Routing, ASwitchFifoAddsSixteenWords) {
    image.flows[connect({10, 0}, {{11, 0}})].sinks.front().switch_fifos = 3;
    route(image, diagnostics);
    EXPECT_EQ(image.links.begin()->depth, 2 * 8 + 3 * 16U);
}

TEST_F(Routing, AMulticastSharesItsWayUpToWhereItParts) {
    const FlowId flow = connect({10, 0}, {{10, 2}, {10, 4}});
    route(image, diagnostics);
    EXPECT_EQ(image.flows[flow].steps.size(), 4U);
    ASSERT_EQ(image.junctions.size(), 1U);
    EXPECT_EQ(image.junctions.begin()->outputs.size(), 2U);
    EXPECT_FALSE(image.junctions.begin()->arbiter);
}

TEST_F(Routing, TheFifthFlowAlongARowOfFourLinksGoesRound) {
    for (int column = 10; column < 15; ++column) connect({column, 3}, {{column + 5, 3}});
    route(image, diagnostics);
    std::size_t steps = 0;
    for (const Flow& flow : image.flows) steps += flow.steps.size();
    EXPECT_EQ(diagnostics.error_count(), 0U);
    EXPECT_EQ(steps, 5 * 5 + 2U);
}

TEST_F(Routing, MoreFlowsThanACutHasLinksAreRefused) {
    // One row of cores and the shim's have 8 links across any cut.
    image.device.rows = 1;
    for (int column = 0; column < 9; ++column) connect({column, 0}, {{column + 20, 0}});
    route(image, diagnostics);
    EXPECT_EQ(diagnostics.error_count(), 1U);
}

}  // namespace
}  // namespace aiestall::test
