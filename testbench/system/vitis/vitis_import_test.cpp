// The parts of a build beyond kernels, buffers and PLIOs.
#include <fmt/format.h>

#include "testbench/support/vitis_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;

const char* const kControl = "Work/ps/c_rts/aie_control_config.json";

class VitisImport : public Vitis {
protected:
    /// Puts `rows` first in a table of the report.
    void insert(const std::string& table, const std::string& rows) {
        edit(kReport, '"' + table + "\": {", '"' + table + "\": {" + rows + ',');
    }

    void expect_the_same_from_an_import() {
        const double cycles = run(project())["cycles"].number();
        EXPECT_EQ(run(invoke({"import", project()}).out)["cycles"].number(), cycles);
    }

    /// Both kernels take their input from a `pktsplit`, and give their output to a `pktmerge`.
    void switch_packets() {
        insert(
            "blockTypes",
            R"("b3": {"type": "pktsplit", "ports": {"pi0": {"type": "pktstream", "direction": "in"},
            "po0": {"type": "pktstream", "direction": "out"}, "po1": {"type": "pktstream", "direction": "out"}}},
            "b4": {"type": "pktmerge", "ports": {"po0": {"type": "pktstream", "direction": "out"},
            "pi0": {"type": "pktstream", "direction": "in"}, "pi1": {"type": "pktstream", "direction": "in"}}})");
        insert(
            "blockInstances",
            R"("i4": {"blockType": "b3", "qualifiedName": "top.split"}, "i5": {"blockType": "b4", "qualifiedName": "top.merge"})");
        for (const std::string port : {"i4_pi0", "i4_po0", "i4_po1", "i5_pi0", "i5_pi1", "i5_po0"})
            insert("portInstances", fmt::format(R"("{}": {{"blockInstance": "{}", "port": "{}"}})",
                                                port, port.substr(0, 2), port.substr(3)));
        edit(kReport, R"("dstPort": "i0_pi0")", R"("dstPort": "i4_pi0")");
        edit(kReport, R"("dstPort": "i1_pi0")", R"("dstPort": "i5_pi0")");
        edit(kReport, R"("srcPort": "i1_po0")", R"("srcPort": "i5_po0")");
        insert(
            "nets",
            R"("net3": {"srcPort": "i4_po0", "dstPort": "i0_pi0"}, "net4": {"srcPort": "i4_po1", "dstPort": "i1_pi0"},
            "net5": {"srcPort": "i1_po0", "dstPort": "i5_pi1"})");
        edit(kReport, R"("channel": 1, "bufferDescriptor")",
             R"("channel": 1, "packetID": [5], "bufferDescriptor")");
        edit(kReport, R"("channel": 0, "bufferDescriptor")",
             R"("channel": 0, "packetID": [1], "bufferDescriptor")");
        edit(
            kReport, R"("row": 1, "offset": 0, "size": 1024, "lock": [0]}])",
            R"("row": 0, "offset": 28672, "size": 1024}], "dmaInfo": {"column": 11, "row": 0, "channel": 0, "packetID": [0]})");
        edit(
            kReport, R"("row": 1, "offset": 0, "size": 1024, "lock": [0]}])",
            R"("row": 1, "offset": 0, "size": 1024}], "dmaInfo": {"column": 11, "row": 1, "channel": 0, "packetID": [2]})");
        edit(kReport, R"("row": 0, "offset": 16640)", R"("row": 0, "offset": 16384)");
        edit(kReport, R"("row": 0, "offset": 16640)", R"("row": 1, "offset": 24576)");
    }
};

TEST_F(VitisImport, PacketsShareAPlioInTheOrderOfItsDataFile) {
    switch_packets();
    const auto waits_longer = [&] {
        const Json summary = run(project(), {"iterations=1"});
        // A header and 256 words from each kernel.
        EXPECT_EQ(summary["io"]["Scaled"]["bytes"].number(), 2 * 257 * 4);
        return stall_cycles(summary, "top.first", "lock") >
                       stall_cycles(summary, "top.second", "lock")
                   ? "first"
                   : "second";
    };
    EXPECT_THAT(findings_of(run(project())), HasSubstr("io.Samples.packet_order"));
    edit(kReport, R"("logicalName": "Samples")",
         R"("logicalName": "Samples", "dataFile": "in.txt")");
    add("in.txt", "5 0\n0 0\nTLAST\n0\n2 0\n0 0\nTLAST\n0\n");
    EXPECT_STREQ(waits_longer(), "second");
    add("in.txt", "2 0\n0 0\nTLAST\n0\n5 0\n0 0\nTLAST\n0\n");
    EXPECT_STREQ(waits_longer(), "first");
    EXPECT_EQ(findings_of(run(project())), "");
    expect_the_same_from_an_import();
}

TEST_F(VitisImport, TheIterationsComeFromADataFileOrAreNamedAsTheHosts) {
    EXPECT_THAT(invoke({"run", project()}).out, HasSubstr("--set iterations=N"));
    edit(kReport, R"("logicalName": "Samples")",
         R"("logicalName": "Samples", "dataFile": "in.txt")");
    std::string beats;
    for (int beat = 0; beat < 3 * 128; ++beat) beats += "1 2\n";
    add("in.txt", beats);
    EXPECT_EQ(run(project())["iterations"].number(), 3);
}

TEST_F(VitisImport, AGraphThatTheHostDidNotRunStaysIdle) {
    edit(kReport, R"("qualifiedName": "top.first")",
         R"("graphName": "one", "qualifiedName": "top.first")");
    edit(kReport, R"("qualifiedName": "top.second")",
         R"("graphName": "two", "qualifiedName": "top.second")");
    switch_packets();
    edit(kReport, R"("net4": {"srcPort": "i4_po1", "dstPort": "i1_pi0"},)", "");
    add("aiesimulator_output/profile_funct_11_0.xml",
        R"(<profile><function><function_name>scale</function_name><calls>2</calls>
        <function_instruction_count><instruction_count>200</instruction_count></function_instruction_count></function></profile>)");
    add("aiesimulator_output/profile_funct_11_1.xml", "<profile></profile>");
    insert("blockInstances",
           R"("i6": {"blockType": "b1", "qualifiedName": "top.other", "dataWidth": 32})");
    insert("portInstances", R"("i6_po0": {"blockInstance": "i6", "port": "po0"})");
    insert("nets", R"("net6": {"srcPort": "i6_po0", "dstPort": "i1_pi0"})");
    const Json summary = run(project());
    EXPECT_EQ(summary["status"].text(), "finished");
    EXPECT_EQ(summary["kernels"]["top.first"]["calls"].number(), 2);
    EXPECT_EQ(summary["kernels"]["top.second"]["calls"].number(), 0);
}

TEST_F(VitisImport, AGmioMovesWhatItsKernelTakesThroughDdr) {
    edit(kReport, R"("b1": {"type": "plio")", R"("b1": {"type": "gmio")");
    add(kControl,
        R"({"aie_metadata": {"GMIOs": {"gmio0": {"name": "top.src", "logical_name": "Samples", "type": 0,
        "shim_column": 10, "burst_length_in_16byte": 16}}}})");
    const Json summary = run(project(), {"iterations=3"});
    EXPECT_EQ(summary["io"]["Samples"]["column"].number(), 10);
    EXPECT_EQ(summary["io"]["Samples"]["bytes"].number(), 3 * 1024);
    EXPECT_THAT(findings_of(summary), HasSubstr("io.Samples.address"));
    EXPECT_THAT(invoke({"import", project()}).out,
                AllOf(HasSubstr("input_gmio"), HasSubstr("burst: 256")));
    expect_the_same_from_an_import();
}

TEST_F(VitisImport, ARunTimeParameterLiesWhereTheControlFileSays) {
    insert("ports", R"("pi1": {"type": "rtp", "direction": "in", "varName": "gain"})");
    insert(
        "portInstances",
        R"("i0_pi1": {"blockInstance": "i0", "port": "pi1", "qualifiedName": "top.first.in[1]", "blockSize": 64, "isAsynchronous": 1})");
    add(kControl,
        R"({"aie_metadata": {"GMIOs": {}, "RTPs": {"rtp0": {"port_name": "top.first.in[1]", "number_of_bytes": 64,
        "ping_buffer_column": 11, "ping_buffer_row": 0, "ping_buffer_address": 4096,
        "pong_buffer_column": 11, "pong_buffer_row": 0, "pong_buffer_address": 12288,
        "selector_column": 11, "selector_row": 0, "selector_address": 30720}}}})");
    const Json summary = run(project());
    EXPECT_EQ(findings_of(summary), "");
    EXPECT_THAT(blocks_of(summary), testing::IsSupersetOf({Strings{"11", "0", "4096", "64"},
                                                           Strings{"11", "0", "12288", "64"}}));
    expect_the_same_from_an_import();
}

TEST_F(VitisImport, AMemoryTileLiesBetweenItsPorts) {
    edit(kReport, "xcvc1902-vsva2197-2MP-e-S", "xcve2802-vsvh1760-2MP-e-S");
    edit(kReport, R"("hw_gen": 1, "num_columns": 50, "aie_tile_row_start": 1)",
         R"("hw_gen": 2, "num_columns": 38, "aie_tile_row_start": 3)");
    edit(kReport, R"("row": 1, "offset": 0, "size": 1024)",
         R"("row": 0, "offset": 32768, "size": 1024)");
    edit(kReport, R"("row": 1, "offset": 0, "size": 1024)",
         R"("row": 0, "offset": 32768, "size": 1024)");
    insert(
        "blockTypes",
        R"("b3": {"type": "shared_buffer", "ports": {"pi0": {"type": "mem", "direction": "in"}, "po0": {"type": "mem", "direction": "out"}}})");
    insert("blockInstances", R"("i4": {"blockType": "b3", "qualifiedName": "top.frame"})");
    insert(
        "portInstances",
        R"("i4_pi0": {"blockInstance": "i4", "port": "pi0", "blockSize": 1024}, "i4_po0": {"blockInstance": "i4", "port": "po0", "blockSize": 1024})");
    edit(kReport, R"("dstPort": "i0_pi0")", R"("dstPort": "i4_pi0")");
    insert("nets", R"("net3": {"srcPort": "i4_po0", "dstPort": "i0_pi0"})");
    add(kControl,
        R"({"aie_metadata": {"TileMapping": {"SharedBufferToTileMapping": [{"bufferName": "top.frame", "column": 12, "row": 0}]}}})");
    const Json summary = run(project(), {"iterations=2"});
    EXPECT_EQ(summary["buffers"]["top.frame"][0]["tile"][0].number(), 12);
    EXPECT_EQ(summary["io"]["Scaled"]["bytes"].number(), 2 * 1024);
    EXPECT_THAT(findings_of(summary), HasSubstr("shared_buffers.top.frame.ports"));
}

TEST_F(VitisImport, AMappedGraphStandsInForTheReportOfAnEarlyVersion) {
    const std::string report = contents_of(project(kReport));
    std::filesystem::remove(project(kReport));
    const auto piece = [](const char* name, int row, int bank, int offset, int size) {
        return fmt::format(
            R"({{"name": "{}", "column": 11, "row": {}, "bankId": {}, "offset": {}, "size": {}}})",
            name, row, bank, offset, size);
    };
    const std::string between =
        piece("buf1", 0, 2, 256, 1024) + ',' + piece("buf1d", 1, 0, 0, 1024);
    add("Work/temp/top_mapped.json",
        report.substr(0, report.find("\"mapping\"")) +
            fmt::format(R"("debugInfo": {{}}, "mapping": {{
        "blockInstanceMap": {{"i0": {{"column": 11, "row": 0}}, "i1": {{"column": 11, "row": 1}}, "i2": {{"ioshimId": 11}}, "i3": {{"ioshimId": 11}}}},
        "portInstanceMap": {{"i0_pi0": {{"bufferInfo": [{}, {}]}}, "i0_po0": {{"bufferInfo": [{}]}},
            "i1_pi0": {{"bufferInfo": [{}]}}, "i1_po0": {{"bufferInfo": [{}, {}]}}}},
        "reservedMem": [{}, {}]}}}})",
                        piece("buf0", 0, 0, 0, 1024), piece("buf0d", 0, 1, 0, 1024), between,
                        between, piece("buf2", 1, 1, 0, 1024), piece("buf2d", 1, 2, 0, 1024),
                        piece("system0", 0, 3, 0, 2080), piece("system1", 2, 0, 0, 2080)));
    EXPECT_THAT(refusal(project()), HasSubstr("its graph and its placement are unknown"));
    add(kControl,
        R"({"aie_metadata": {"driver_config": {"hw_gen": 1, "num_columns": 50, "aie_tile_row_start": 1, "aie_tile_num_rows": 8},
        "graphs": {"graph0": {"name": "top", "core_columns": [11, 11], "core_rows": [0, 1], "iteration_memory_columns": [11, 11],
        "iteration_memory_rows": [0, 2], "iteration_memory_addresses": [24580, 4]}}}})");
    EXPECT_EQ(blocks_of(run(project())), kBlocks);
}

TEST_F(VitisImport, AConstraintFromTheSourceNamesAPortByItsNumber) {
    const auto constrain = [&](int bank) {
        add("Work/temp/top_aie_constraints.aiecst",
            fmt::format(R"({{"PortConstraints": {{"top.second/po0": {{
            "buffers": [{{"column": 11, "row": 1, "bankId": {}}}, {{"column": 11, "row": 1, "bankId": 2}}],
            "buffers_src_info": {{"file": "graph.h", "line": 9, "column": 5}}}}}}}})",
                        bank));
    };
    constrain(1);
    check(project());
    constrain(3);
    EXPECT_THAT(findings_of(check(project(), {}, 1)), HasSubstr("top.second.y"));
}

TEST_F(VitisImport, AMapReportListsBothEndsOfADmaUnderTheSender) {
    edit("Map_Report.csv", "sysmem6,", R"csv(buf8,top.second.po1,-,1024,"(11, 1)",3,0,Yes
buf8rr,top.second.po1,-,1024,"(30, 5)",0,0,Yes
sysmem6,)csv");
    EXPECT_THAT(blocks_of(check(project("Map_Report.csv"))),
                testing::Contains(Strings{"30", "5", "0", "1024"}));
}

}  // namespace
}  // namespace aiestall::test
