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
    ASSERT_EQ(read_lessons().size(), 10U);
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

}  // namespace
}  // namespace aiestall::test
