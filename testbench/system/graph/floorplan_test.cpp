#include <fmt/format.h>

#include <regex>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::Not;

class Floorplan : public MlirWorkspace {
protected:
    static std::string pipeline(int stages, const std::string& more = "", int words = 256) {
        return fmt::format(R"(device: vck190
kernels:
  k$(i): {{for: {{i: {0}}}, function: copy, args: {{n: {1}, type: int32}}}}
io: {{in: {{kind: input_plio, bits: 128}}, out: {{kind: output_plio, bits: 128}}}}
nets:
  x: {{from: in, to: k0.in}}
  m$(i): {{for: {{i: {2}}}, from: k$(i).out, to: k$(i + 1).in}}
  y: {{from: k{2}.out, to: out}}
{3}
)",
                           stages, words, stages - 1, more);
    }

    static std::pair<int, int> tile_of(const Json& report, const std::string& kernel) {
        const Json tile = report["kernels"][kernel]["tile"];
        return {static_cast<int>(tile[0].number()), static_cast<int>(tile[1].number())};
    }

    /// The bundled example with no tile, no column and no place.
    std::string unplaced(const std::string& example) {
        std::string text = contents_of(source_path("configs/examples/" + example + ".yaml"));
        text = text.substr(0, text.find("\nplace:")) + '\n';
        return write(
            "open.yaml",
            std::regex_replace(
                text, std::regex(R"(\n *(memory_)?tile: [^\n]*|, tile: \[[^\]]*\]|, column: \d+)"),
                ""));
    }

    Json place(const std::string& design, Strings settings = {}) {
        settings.insert(settings.end(), {"--format=json", "--out=" + path("found")});
        const Reply reply = invoke(arguments("place", design, settings));
        EXPECT_EQ(reply.status, 0) << reply.err;
        return Json(reply.out);
    }
};

TEST_F(Floorplan, APipelineSharesItsMemoryAndSaysWhoPlacedIt) {
    const Reply reply = invoke(arguments("run", pipeline(5), {}));
    EXPECT_THAT(reply.out, HasSubstr("by aiestall, not by the vendor's mapper"));
    EXPECT_EQ(invoke(arguments("run", pipeline(5), {})).out, reply.out);
    EXPECT_EQ(figures(pipeline(5))["dma"].size(), 2);
    EXPECT_EQ(figures(pipeline(400), {kPlainRun, "iterations=1"})["dma"].size(), 2);
}

TEST_F(Floorplan, EveryExampleIsLegalWithNoTileGiven) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path("configs/examples"))) {
        if (entry.path().extension() != ".yaml") continue;
        EXPECT_EQ(check(unplaced(entry.path().stem()))["legal"].text(), "true") << entry.path();
    }
}

TEST_F(Floorplan, CascadesMayFillTheArray) {
    const std::string design = R"(device: vck190
params: {length: 1, chains: 1}
functions:
  link:
    params: {takes: 1, gives: 1}
    ports: {in: {kind: input_cascade, if: $(takes)}, out: {kind: output_cascade, if: $(gives)}}
    program: [{if: $(takes), do: [get in]}, {if: $(gives), do: [put out]}]
kernels:
  k$(c)_$(i): {for: {c: $(chains), i: $(length)}, function: link, args: {takes: $(i > 0), gives: $(i < length - 1)}}
nets:
  n$(c)_$(i): {for: {c: $(chains), i: $(length - 1)}, from: k$(c)_$(i).out, to: k$(c)_$(i + 1).in}
)";
    for (const auto& [device, length, chains] : {std::tuple("vck190", 16, 25),
                                                 {"vck190", 400, 1},
                                                 {"vek280", 8, 38},
                                                 {"vek280", 38, 8},
                                                 {"vek280", 45, 1}})
        EXPECT_EQ(check(design,
                        {fmt::format("device={}", device),
                         fmt::format("params={{length: {}, chains: {}}}", length, chains)})["legal"]
                      .text(),
                  "true");
    EXPECT_THAT(refusal(design, {"device=vek280", "params.length=46"}),
                HasSubstr("has 46 cores, and the longest on vek280 has 45"));
}

TEST_F(Floorplan, PlaceIsAsGoodAsTheHandFloorplans) {
    for (const char* example :
         {"fir", "fir_cascade", "gemm", "gemm_cascade", "lookup", "system_memory"}) {
        const double by_hand = figures(example)["iteration_cycles"].number();
        EXPECT_LE(place(unplaced(example), {"--pin", "--budget=12"})["after"]["iteration_cycles"]
                      .number(),
                  1.01 * by_hand)
            << example;
    }
}

TEST_F(Floorplan, ItObeysGivenTilesPlacesAndConstraints) {
    const Json report = check(pipeline(6, R"(place: {k5.out: {tile: [40, 3], bank: 1}}
constraints:
  - {inside: [k1, k2], tiles: [[[10, 2], [11, 2]]], exclusive: true}
  - {outside: k3, columns: [[0, 20]]}
  - {inside: k4, tile_of: k3})"),
                              {"kernels.k0.tile=[7, 7]"});
    EXPECT_EQ(report["ok"].text(), "true");
    EXPECT_EQ(tile_of(report, "k0"), std::pair(7, 7));
    EXPECT_EQ(tile_of(report, "k4"), tile_of(report, "k3"));
    EXPECT_EQ(check(pipeline(6, "constraints: [{together: [k0.in, k5.out]}]"))["ok"].text(),
              "true");
    const Json stamped =
        check(pipeline(6, "constraints: [{stamped: [k3, k5, k4], like: [k0, k1, k2]}]"));
    EXPECT_EQ(tile_of(stamped, "k5").first - tile_of(stamped, "k1").first,
              tile_of(stamped, "k3").first - tile_of(stamped, "k0").first);
}

TEST_F(Floorplan, KernelsShareACoreWhileTheirRuntimesFitIt) {
    const Json report = check(pipeline(4), {"kernels.*.runtime=0.5"});
    EXPECT_EQ(tile_of(report, "k0"), tile_of(report, "k1"));
    EXPECT_NE(tile_of(report, "k1"), tile_of(report, "k2"));
    EXPECT_EQ(tile_of(report, "k2"), tile_of(report, "k3"));
    EXPECT_EQ(figures(pipeline(600), {"kernels.*.runtime=0.4", "iterations=1", kPlainRun})["status"]
                  .text(),
              "finished");
    EXPECT_THAT(findings_of(check(pipeline(2), {"kernels.*={runtime: 0.6, tile: [9, 0]}"}, 1)),
                HasSubstr("adds up to 1.2"));
}

TEST_F(Floorplan, WhatRunsOutIsNamedWithItsNumbers) {
    EXPECT_THAT(refusal(pipeline(401)), HasSubstr("need 401 cores, and vck190 has 400"));
    // 400 cores have 2,080 bytes of system memory each, and 401 ping-pong buffers of 16,384.
    EXPECT_THAT(
        refusal(pipeline(400, "", 4096)),
        HasSubstr("need 13,971,968 bytes of memory, and the 400 tiles of vck190 have 13,107,200"));
    EXPECT_THAT(refusal(pipeline(1, "", 8192)),
                HasSubstr("'k0.in' needs 65,536 bytes of memory, and a tile has 32,768"));
    EXPECT_THAT(refusal("gemm_tiled", {"shared_buffers.a.depth=32"}),
                HasSubstr("'a' needs 96 DMA descriptors, and a memory tile has 48"));
    EXPECT_THAT(refusal(pipeline(2, "constraints: [{inside: [k0, k1], tiles: [[9, 0]]}]")),
                HasSubstr("no floorplan was found"));
}

// A DMA takes 1,024 cycles for the buffer that neighbours would share.
TEST_F(Floorplan, GivenTilesMoveOnlyWhenAskedAndThenForAGain) {
    const std::string design = R"(device: vck190
functions:
  give: {ports: {out: {kind: output_buffer, bytes: 4096}}, program: [nop 100]}
  take: {ports: {in: {kind: input_buffer, bytes: 4096}}, program: [nop 100]}
kernels: {a: {function: give, tile: [10, 0]}, b: {function: take, tile: [30, 5]}}
nets: {m: {from: a.out, to: b.in}}
place: {b.in: {tile: [30, 6]}}
)";
    const Json stays = place(design);
    EXPECT_EQ(stays["moved_kernels"].number(), 0);
    EXPECT_GE(stays["after"]["iteration_cycles"].number(), 1024);

    const Json moves = place(design, {"--move=kernels", "--keep=a"});
    EXPECT_EQ(tile_of(moves["after"], "a"), std::pair(10, 0));
    EXPECT_EQ(moves["after"]["dma"].size(), 0);
    // 100 cycles, 24 for the call, and 7 for each of two lock operations.
    EXPECT_EQ(moves["lower_bound"].number(), 138);
    EXPECT_EQ(moves["after"]["iteration_cycles"].number(), 138);
    EXPECT_EQ(
        figures(design, {"--with=" + path("found/placement.yaml")})["iteration_cycles"].number(),
        138);
}

TEST_F(Floorplan, TheSearchDoesNotStartAtTheLowerBound) {
    const Json found = place("fir_stream");
    EXPECT_EQ(found["lower_bound"].number(), found["before"]["iteration_cycles"].number());
    EXPECT_EQ(found["simulations"].number(), 0);
}

TEST_F(Floorplan, ARepeatedGroupIsSolvedOnceAndStamped) {
    const std::string design = R"(device: vck190
allocator: packed
functions:
  f:
    ports: {a: {kind: table, bytes: 2048}, b: {kind: table, bytes: 2048}}
    program: [{loop: 64, do: [load a; load b]}]
kernels:
  k$(c)_$(r): {for: {c: 10, r: 4}, function: f, tile: [$(c), $(r)]}
)";
    const Json found = place(design);
    EXPECT_EQ(found["stamped_groups"].number(), 40);
    EXPECT_LT(found["simulations"].number(), 20);
    const Json buffers = found["after"]["buffers"];
    for (const Json& kernel : found["after"]["kernels"].items()) {
        EXPECT_EQ(stall_cycles(found["after"], kernel.key()), 0);
        EXPECT_EQ(buffers[kernel.key() + ".b"][0]["address"].number(),
                  buffers["k0_0.b"][0]["address"].number());
    }
    EXPECT_EQ(
        figures(design, {"--with=" + path("found/placement.aiecst")})["iteration_cycles"].number(),
        found["after"]["iteration_cycles"].number());
}

// Only `a` and `b` are loaded together, so one constraint is needed, and enough.
TEST_F(Floorplan, TheFewestConstraintsAreExported) {
    const std::string design = R"(device: vck190
allocator: packed
functions:
  give: {ports: {a: {kind: output_buffer, bytes: 2048}, b: {kind: output_buffer, bytes: 2048}}, program: [nop]}
  take:
    ports: {a: {kind: input_buffer, bytes: 2048}, b: {kind: input_buffer, bytes: 2048}, idle: {kind: table, bytes: 64}}
    program: [{loop: 64, do: [load a; load b]}]
kernels: {p: {function: give, tile: [8, 1], stack: 512}, k: {function: take, tile: [8, 1], stack: 512}}
nets: {a: {from: p.a, to: k.a}, b: {from: p.b, to: k.b}}
)";
    const Json found = place(design);
    const std::string lines = contents_of(path("found/placement.adf.h"));
    EXPECT_THAT(
        lines,
        AllOf(HasSubstr("not_equal(location<buffer>(p.out[0]), location<buffer>(p.out[1]));"),
              HasSubstr("stack_size(k) = 512;"), HasSubstr("heap_size(k) = 1024;"),
              Not(HasSubstr("address(")), Not(HasSubstr("bank("))));
    EXPECT_THAT(found["build_command"].text(), HasSubstr("--stacksize=512 --heapsize=1024"));
    EXPECT_EQ(stall_cycles(figures(design, {"--with=" + path("found/placement.aiecst")}), "k"), 0);
    place(design, {"--pin"});
    EXPECT_THAT(contents_of(path("found/placement.adf.h")),
                HasSubstr("location<parameter>(k.param[0]) = address("));
}

TEST_F(Floorplan, SharedBuffersAreExportedAndReadBack) {
    const Json after = place("gemm_tiled", {"--budget=4"})["after"];
    const Json a = after["buffers"]["a"];
    EXPECT_THAT(contents_of(path("found/placement.adf.h")),
                HasSubstr(fmt::format("location<buffer>(a) = {{address({}, {}, {:#x}), ",
                                      a[0]["tile"][0].text(), a[0]["tile"][1].text(),
                                      static_cast<int>(a[0]["address"].number()))));
    for (const char* file : {"found/placement.yaml", "found/placement.aiecst"}) {
        const Json again = figures("gemm_tiled", {"--with=" + path(file)});
        EXPECT_EQ(again["buffers"]["a"][1]["tile"].texts(), a[1]["tile"].texts());
        EXPECT_EQ(again["buffers"]["a"][1]["address"].number(), a[1]["address"].number());
    }
}

// mlir-aie's placer fills a column in the order of declaration, which parts the two that pass
// objects.
TEST_F(Floorplan, AnMlirDesignsUnplacedCoresMoveTogether) {
    const auto core = [](const char* tile, const char* port) {
        return fmt::format(R"(aie.core(%{0}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 16 : index
  scf.for %i = %c0 to %n step %c1 {{
    %x = aie.objectfifo.acquire @f({1}, 1) : memref<1024xi32>
    func.call @work() : () -> ()
    aie.objectfifo.release @f({1}, 1)
  }}
  aie.end
}}
)",
                           tile, port);
    };
    const std::string design = write("apart.mlir", R"(aie.device(npu2) {
%a = aie.logical_tile<CoreTile>(?, ?)
%idle = aie.logical_tile<CoreTile>(?, ?)
%b = aie.logical_tile<CoreTile>(?, ?)
func.func private @work()
aie.objectfifo @f(%a, {%b}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
aie.core(%idle) { aie.end }
)" + core("a", "Produce") + core("b", "Consume") + "}\n");
    const std::string program = "functions.work={program: [nop 100]}";
    const Json found = place(design, {program});
    EXPECT_GT(found["before"]["cycles"].number(), 16 * 4096 / 8);
    EXPECT_EQ(found["after"]["dma"].size(), 0);
    const double cycles = found["after"]["cycles"].number();
    EXPECT_EQ(figures(path("found/placed.mlir"), {program})["cycles"].number(), cycles);
    EXPECT_EQ(
        figures(design, {program, "--with=" + path("found/placement.yaml")})["cycles"].number(),
        cycles);
}

// Each kernel moves 768 words in an iteration. On one core, the first would fill the second's
// buffers and then wait for ever.
TEST_F(Floorplan, KernelsOfUnequalRatesDoNotShareACore) {
    const Json summary = figures(pipeline(2), {"kernels.*.runtime=0.1", "kernels.k1.args.n=96"});
    EXPECT_NE(tile_of(summary, "k0"), tile_of(summary, "k1"));
    EXPECT_THAT(figures(pipeline(2), {"kernels.*.tile=[5, 5]", "kernels.k0.args.n=1024",
                                      "kernels.k1.args.n=128"})["advice"][0]
                    .text(),
                HasSubstr("k0 and k1 share a core"));
}

TEST_F(Floorplan, KernelsOfUnequalRatesShareACoreIfThereIsNoOther) {
    const Strings crowded{"device=ve2302", "kernels.k0={runtime: 0.3, args: {n: 32}}",
                          "kernels.k1.runtime=0.3", "iterations=1", kPlainRun};
    const Json summary = figures(pipeline(35, "", 64), crowded);
    EXPECT_EQ(tile_of(summary, "k0"), tile_of(summary, "k1"));
}

TEST_F(Floorplan, ARuntimeDoesNotForceKernelsOntoOneCore) {
    // Their two heaps, with a stack, are more than a tile's 32,768 bytes.
    const Json heaps = check(pipeline(2), {"kernels.*.runtime=0.1", "kernels.*.heap=16000"});
    EXPECT_NE(tile_of(heaps, "k0"), tile_of(heaps, "k1"));
    const Json held = check(
        pipeline(2, "constraints: [{inside: k0, tiles: [[5, 5]]}, {inside: k1, tiles: [[9, 5]]}]"),
        {"kernels.*.runtime=0.1"});
    EXPECT_EQ(tile_of(held, "k0"), std::pair(5, 5));
    EXPECT_EQ(tile_of(held, "k1"), std::pair(9, 5));
}

TEST_F(Floorplan, AKeptIoStaysInTheColumnThatTheRouterGaveIt) {
    const std::string design = write("far.yaml", pipeline(2));
    const Strings far{"--set=kernels.k0.tile=[8, 7]", "--set=kernels.k1.tile=[40, 7]",
                      "--set=iterations=1", kPlainRun};
    const auto has_moved = [&](const std::string& io, const Strings& options) {
        Strings command{"place", design, "--move=kernels", "--format=json"};
        command.insert(command.end(), far.begin(), far.end());
        command.insert(command.end(), options.begin(), options.end());
        const Json found(invoke(command).out);
        EXPECT_GT(found["moved_kernels"].number(), 0);
        return found["before"]["io"][io]["column"].text() !=
               found["after"]["io"][io]["column"].text();
    };
    ASSERT_TRUE(has_moved("in", {}));
    EXPECT_FALSE(has_moved("in", {"--keep=in"}));
}

TEST_F(Floorplan, ThePortsOfAnExternalBufferAreExported) {
    const std::string design = write("external.yaml", R"(device: vek280
external_buffers: {frame: {type: int32, dimensions: [256], ports: {r: {kind: read}}}}
kernels: {k: {function: copy, args: {n: 256, type: int32}}}
io: {out: {kind: output_plio}}
nets: {x: {from: frame.r, to: k.in}, y: {from: k.out, to: out}}
constraints: [{inside: frame.r, columns: [22]}]
)");
    const Reply reply = invoke({"place", design, "--out", path("placed")});
    EXPECT_THAT(contents_of(path("placed/placement.adf.h")),
                HasSubstr("location<dma>(frame.out[0]) = dma_channel(shim_tile, 22, 0, 0);"));
    EXPECT_THAT(reply.err, HasSubstr("a .aiecst cannot give them"));
}

// Together the two kernels take 2 x 500 cycles, and each by itself 500, besides its calls and
// locks.
TEST_F(Floorplan, PlacePartsKernelsThatNeedNotShareACore) {
    const Strings slow{
        "functions.slow={ports: {in: {kind: input_buffer, bytes: 256}, out: {kind: output_buffer, "
        "bytes: 256}}, program: [nop 500]}",
        "kernels.*={function: slow, args: null, runtime: 0.3}"};
    Strings command = arguments("place", pipeline(2), slow);
    command.emplace_back("--format=json");
    const Json found(invoke(command).out);
    EXPECT_GT(found["before"]["iteration_cycles"].number(), 1000);
    EXPECT_LT(found["after"]["iteration_cycles"].number(), 600);
    EXPECT_EQ(found["lower_bound"].number(), found["after"]["iteration_cycles"].number());
}

}  // namespace
}  // namespace aiestall::test
