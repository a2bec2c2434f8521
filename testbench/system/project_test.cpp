#include "sim/api/project.h"
#include <sstream>
#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

class Library : public MlirWorkspace {
protected:
    static std::string json_of(const aiestall::Run& run) {
        std::ostringstream text;
        {
            JsonWriter json(text);
            write_json(json, run);
        }
        return text.str();
    }
};

TEST_F(Library, PrintsWhatTheCommandsDo) {
    for (const std::string design :
         {"vector_add", "hang_broadcast", "iron_matmul.mlir", "iron_hang.mlir"})
        EXPECT_EQ(json_of(api::Project({design}).run()),
                  invoke({"run", design, "--format=json"}).out);
}

TEST_F(Library, TheEditsOfItsAdviceEndAHangInEitherLanguage) {
    for (const std::string design : {"hang_broadcast", "iron_hang.mlir"}) {
        const api::Project project({design});
        EXPECT_EQ(project.with(project.run().result.advice.at(0).edits).run().result.status,
                  Status::finished);
    }
}

TEST_F(Library, AKernelMovesByTheSameEditInEitherLanguage) {
    for (const auto& [design, kernel] :
         {std::pair("vector_add", "add"), std::pair("iron_add.mlir", "core_0_2.add")}) {
        const aiestall::Run run =
            api::Project({design}).with({edit::MoveKernel{kernel, {0, 3}}}).run();
        EXPECT_EQ(run.result.kernels.at(0).name, kernel);
        EXPECT_EQ(run.result.kernels.at(0).tile, (Tile{0, 3}));
    }
}

TEST_F(Library, EditsActAsTheirSettingsDo) {
    const std::vector<std::pair<std::string, Edit>> cases{
        {"vector_add",
         edit::Place{"add.b", {{Tile{24, 0}, {}, 0x6000}, {Tile{24, 0}, {}, 0x7000}}}},
        {"vector_add", edit::Place{"add.b", {{.bank = 3}}}},
        {"hang_broadcast", edit::Depths{"samples", {{"scale.in", 96}, {"total.in", 0}}}},
        {"iron_add.mlir", edit::Place{"a_cons_buff_0", {{Tile{0, 0}, {}, 0xE000}}}},
        {"iron_hang.mlir", edit::Depths{"rows", {{"", 2}, {"", 2}, {"", 5}}}}};
    for (const auto& [name, change] : cases) {
        const auto design = FrontEnd::open({name});
        const aiestall::Run edited = evaluate(design->build({change}), {});
        const aiestall::Run set = api::Project({name, {}, design->settings_for({change})}).run();
        EXPECT_TRUE(edited.outcome == set.outcome) << name;
        EXPECT_FALSE(edited.outcome == evaluate(design->build({}), {}).outcome) << name;
    }
}

TEST_F(Library, AnEditThatCannotBeMadeIsBadInput) {
    const auto design = FrontEnd::open({"iron_add.mlir"});
    EXPECT_THROW(std::ignore = design->build({edit::SharedBufferDepth{"m", 2}}), InputError);
    EXPECT_THROW(std::ignore = design->build({edit::Depths{"none", {{"", 2}}}}), InputError);
    // The stack lies at 0.
    EXPECT_GT(design->build({edit::Place{"a_cons_buff_0", {{Tile{0, 0}, {}, 0}}}})
                  .diagnostics.error_count(),
              0U);
}

}  // namespace
}  // namespace aiestall::test
