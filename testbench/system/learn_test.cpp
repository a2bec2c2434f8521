#include <regex>

#include "sim/input/lesson_reader.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Learn : public Workspace {
protected:
    Reply mark(const std::string& lesson, const std::string& answer) {
        return invoke({"learn", lesson, "--check", write("mine.yaml", answer)});
    }
};

TEST_F(Learn, EachExerciseFailsAsHandedOutAndPassesWithItsSolution) {
    ASSERT_EQ(read_lessons().size(), 14U);
    for (const Lesson& lesson : read_lessons()) {
        const Reply given = mark(lesson.name, invoke({"learn", lesson.name, "--exercise"}).out);
        EXPECT_EQ(given.status, 1) << lesson.name << given.out << given.err;
        const Reply solved = mark(lesson.name, invoke({"learn", lesson.name, "--solution"}).out);
        EXPECT_EQ(solved.status, 0) << lesson.name << solved.out << solved.err;
    }
}

TEST_F(Learn, EveryNumberInTheProseComesFromARun) {
    for (const Lesson& lesson : read_lessons()) {
        const std::string prose =
            lesson.intro + lesson.question + lesson.explanation + lesson.exercise;
        EXPECT_THAT(std::regex_replace(prose, std::regex(R"(\{[^}]*\})"), ""),
                    testing::Not(testing::ContainsRegex("[0-9]")));
        const Json taught(invoke({"learn", lesson.name, "--format=json"}).out);
        for (const char* part : {"intro", "explanation", "exercise"})
            EXPECT_THAT(taught[part].text(), testing::Not(HasSubstr("{"))) << lesson.name;
    }
}

TEST_F(Learn, NoExercisePassesByLeavingItToTheAllocatorOrByExcess) {
    const std::map<std::size_t, Strings> cheap{
        {1, {"place: {k.b: null}", "allocator: spread"}},
        {2, {"constraints: null", "place: {south.data: null, north.data: null}"}},
        {3,
         {"place: {k.b: null}", "place: {k.b: {bank: 1}}",
          "place: {k.a: {address: 0x1ff0}, k.b: {address: 0x1000}}"}},
        {4, {"place: {k.in: null}", "iterations: 1"}},
        {5, {"place: {k.system: null}", "place: {k.a: {bank: 2}}"}},
        {6,
         {"iterations: 2",
          "functions: {butterfly: {ports: {x: {kind: table, bytes: 4096}}, pointers: {upper: "
          "{into: x, at: 2048}}, program: [{loop: 64, schedule: [store x, store upper, mac, "
          "mac]}]}}"}},
        {7, {"place: {first.out: null}", "nets: {x: {dma: true}}"}},
        {8,
         {"nets: {data: {fifo_depth: 2000}, sum: {fifo_depth: 2000}}",
          "nets: {data: {fifo_depth: 64}}"}},
        {9, {"io: {source: {mhz: 1000}}", "io: {sink: {bits: 64}}"}},
        {10, {"params: {unroll: 16}", "io: {loader: {mhz: 400}}"}},
        {11, {"kernels: {k: {ports: {in: {bytes: 32}}}}"}},
        {12, {"params: {bytes: 8192}", "params: {bytes: 1024}"}},
        {13, {"shared_buffers: {frame: {depth: 8}}"}},
        {14, {"place: {k.b: null}", "place: {k.c: {bank: 3}}"}}};
    for (const Lesson& lesson : read_lessons()) {
        Strings answers = cheap.at(lesson.number);
        const std::string design = contents_of(lesson.design);
        if (const std::size_t place = design.find("\nplace:"); place != std::string::npos) {
            const std::size_t rules = design.find("\nconstraints:");
            answers.push_back(design.substr(0, place) +
                              (rules == std::string::npos ? "" : design.substr(rules)));
        }
        for (const std::string& answer : answers) {
            const Reply reply = mark(lesson.name, answer);
            EXPECT_EQ(reply.status, 1) << lesson.name << '\n' << answer << reply.out << reply.err;
        }
    }
}

TEST_F(Learn, AWrongAnswerIsToldWhichBuffersStillMeetAndWhere) {
    EXPECT_THAT(
        mark("1", "place: {k.a: {bank: 2}, k.b: {bank: 2}}").out,
        HasSubstr("k.a and k.b still meet in bank 2 of tile [24, 0], for 64 stall cycles of k"));
}

TEST_F(Learn, AFolderOfAnswersIsMarkedIntoACsv) {
    std::filesystem::create_directories(path("class/=bo"));
    write("class/ada.yaml", "place: {k.b: {bank: 3}}");
    write("class/=bo/mine.yaml", "place: {k.b: {bank: 0}}");
    write("class/cy.yaml", "place: [");
    const Reply reply = invoke({"learn", "1", "--check", path("class")});
    EXPECT_EQ(reply.status, 0);
    EXPECT_THAT(reply.out,
                testing::MatchesRegex("file,result,reasons\n'=bo/mine.yaml,failed,.*still meet.*\n"
                                      "ada.yaml,passed,\ncy.yaml,error,.*cy.yaml:.*\n"));
}

TEST_F(Learn, APredictionMayHaveWordsAndAUnit) {
    const auto verdict = [](const char* lesson, const std::string& prediction) {
        return invoke({"learn", lesson, "--predict=" + prediction}).out;
    };
    EXPECT_THAT(verdict("3", "64 cycles"), HasSubstr("Right."));
    EXPECT_THAT(verdict("8", "It hangs."), HasSubstr("Right."));
    EXPECT_THAT(verdict("8", "it won't hang"), HasSubstr("You said"));
    EXPECT_THAT(verdict("4", "the DMA"), HasSubstr("Right."));
    EXPECT_THAT(verdict("11", "2048"), HasSubstr("Close."));
    EXPECT_THAT(verdict("13", "about 8,192"), HasSubstr("Close."));
    EXPECT_THAT(verdict("14", "2048"), HasSubstr("Right."));
    EXPECT_THAT(verdict("1", "7"), testing::AllOf(HasSubstr("In ADF:"), HasSubstr("In IRON:")));
}

// 64 bundles of two cycles each.
TEST_F(Learn, APredictionIsHeldAgainstTheRun) {
    EXPECT_THAT(invoke({"learn", "1", "--predict=128"}).out, HasSubstr("Right. The run says: 128"));
    EXPECT_THAT(invoke({"learn", "Two_Loads", "--predict=64"}).out,
                HasSubstr("You said 64. The run says: 128"));
    EXPECT_THAT(invoke({"learn", "two-laods"}).err, HasSubstr("did you mean 'two-loads'?"));
}

TEST_F(Learn, AnyGoodAnswerPassesAndDoingLessDoesNot) {
    std::string edited = invoke({"learn", "1", "--exercise"}).out;
    edited.replace(edited.rfind("bank: 0"), 7, "bank: 3");
    EXPECT_EQ(mark("1", edited).status, 0);
    edited.replace(edited.find("load b;"), 7, "");
    EXPECT_THAT(mark("1", edited).out, HasSubstr("'functions.add.program.do' is changed"));
    EXPECT_THAT(mark("3", "place: {k.b: {bank: 1}}").out, HasSubstr("FAIL"));
    std::string fewer = invoke({"learn", "6", "--exercise"}).out;
    fewer.replace(fewer.find("load upper,"), 11, "");
    EXPECT_THAT(mark("6", fewer).out, HasSubstr("no longer make the same accesses"));
    EXPECT_THAT(mark("1", "place: {k.b: {bank: 9}}").err, HasSubstr("mine.yaml:1:"));
}

TEST_F(Learn, NoAnswerInAFolderIsPassedOver) {
    namespace fs = std::filesystem;
    fs::create_directories(path("class/.git"));
    fs::create_directories(path("elsewhere"));
    const std::string solution = invoke({"learn", "1", "--solution"}).out;
    for (const char* file : {"class/.bo.yaml", "class/.git/config", "elsewhere/mine.yaml"})
        write(file, solution);
    fs::create_directory_symlink(path("elsewhere"), path("class/cy"));
    fs::create_directory_symlink(path("class"), path("class/loop"));
    fs::create_symlink(path("gone.yaml"), path("class/di.yaml"));
    const std::string marks = invoke({"learn", "1", "--check", path("class")}).out;
    EXPECT_THAT(marks,
                testing::StartsWith(
                    "file,result,reasons\n.bo.yaml,passed,\ncy/mine.yaml,passed,\ndi.yaml,error,"));
    EXPECT_EQ(std::ranges::count(marks, '\n'), 4);
}

}  // namespace
}  // namespace aiestall::test
