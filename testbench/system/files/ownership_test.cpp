#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

namespace fs = std::filesystem;

class Ownership : public Workspace {
protected:
    void append(const std::string& name, const std::string& text) {
        std::ofstream(path(name), std::ios::app) << text;
    }
    [[nodiscard]] std::string text_in(const std::string& name) const {
        return contents_of(path(name));
    }
    [[nodiscard]] Strings sweep(const std::string& vary, const Strings& more = {}) const {
        Strings command{"sweep", "copy", "--jobs=1", "--vary", vary, "--out", path("s")};
        command.insert(command.end(), more.begin(), more.end());
        return command;
    }
};

TEST_F(Ownership, EveryCommandReplacesOnlyWhatItLeftUnlessForced) {
    const std::vector<std::pair<Strings, std::string>> writers{
        {{"run", "copy", "--out", path("r")}, "r/metrics.csv"},
        {{"place", "copy", "--budget=1", "--out", path("p")}, "p/placement.yaml"},
        {{"check", "copy", "--out", path("c")}, "c/report.html"},
        {{"import", "copy", "--out", path("design.yaml")}, "design.yaml"},
        {sweep("iterations=1..2"), "s/sweep.csv"},
        {{"sweep", "copy", "--vary", "iterations=1..2", "--plot", path("plot.svg")}, "plot.svg"}};
    for (auto [command, file] : writers) {
        SCOPED_TRACE(file);
        ASSERT_EQ(invoke(command).status, 0);
        EXPECT_EQ(invoke(command).status, 0);
        const std::string written = text_in(file);
        append(file, "# mine\n");
        const Reply refused = invoke(command);
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr("--force"));
        EXPECT_EQ(refused.out, "");
        EXPECT_EQ(text_in(file), written + "# mine\n");
        command.emplace_back("--force");
        EXPECT_EQ(invoke(command).status, 0);
        EXPECT_EQ(text_in(file), written);
    }
}

TEST_F(Ownership, AChangePastTheFirstMegabyteIsSeen) {
    const Strings command{"run", "copy", "--set", "iterations=1000", "--out", path("r")};
    ASSERT_EQ(invoke(command).status, 0);
    ASSERT_GT(fs::file_size(path("r/out.beats.csv")), 1U << 20U);
    std::fstream(path("r/out.beats.csv")).seekp(-2, std::ios::end) << 'x';
    EXPECT_EQ(invoke(command).status, 2);
}

TEST_F(Ownership, ACommandRemovesOnlyItsOwnEarlierFiles) {
    ASSERT_EQ(invoke({"place", "copy", "--budget=1", "--out", path("d")}).status, 0);
    ASSERT_EQ(invoke({"run", "copy", "--trace=vcd", "--out", path("d")}).status, 0);
    write("d/golden.beats.csv", text_in("d/out.beats.csv"));
    ASSERT_EQ(invoke({"check", "copy", "--out", path("d")}).status, 0);
    EXPECT_TRUE(fs::exists(path("d/trace.vcd")));
    ASSERT_EQ(invoke({"run", "copy", "--out", path("d")}).status, 0);
    EXPECT_FALSE(fs::exists(path("d/trace.vcd")));
    for (const char* kept : {"d/golden.beats.csv", "d/placement.aiecst"})
        EXPECT_TRUE(fs::exists(path(kept))) << kept;
}

TEST_F(Ownership, NotEvenForceReplacesAFileThatTheDesignNames) {
    fs::create_directory(path("d"));
    const std::string input = write("d/metrics.csv", "CMD,D,D,D,D\nDATA:4096,1,2,3,4\n");
    EXPECT_THAT(
        invoke({"run", "copy", "--set", "io.in.file=" + input, "--out", path("d"), "--force"}).err,
        HasSubstr("an input of the command"));
}

TEST_F(Ownership, AFolderHasOneWriter) {
    ASSERT_EQ(invoke(sweep("iterations=1..2")).status, 0);
    for (const auto& [held, command] :
         {std::pair("s", Strings{"run", "copy", "--out", path("s")}),
          std::pair("s/.aiestall.sweep", sweep("iterations=1..2", {"--resume"}))}) {
        const int other = open(path(held).c_str(), O_RDONLY);
        ASSERT_EQ(flock(other, LOCK_EX), 0);
        EXPECT_THAT(invoke(command).err, HasSubstr("another aiestall is writing here"));
        close(other);
        EXPECT_EQ(invoke(command).status, 0);
    }
}

TEST_F(Ownership, ATypoFailsASweepAndLeavesTheRowsThatWereThere) {
    ASSERT_EQ(invoke(sweep("iterations=1..3")).status, 0);
    const std::string rows = text_in("s/sweep.csv");
    const Reply typo = invoke(sweep("iteratons=1..2"));
    EXPECT_EQ(typo.status, 2);
    EXPECT_THAT(typo.err, HasSubstr("every point is an error"));
    EXPECT_EQ(text_in("s/sweep.csv"), rows);
    EXPECT_EQ(invoke(sweep("iterations=1..3", {"--resume"})).out, rows);
}

TEST_F(Ownership, RowsAreMatchedByTheirPoints) {
    const std::string whole = invoke(sweep("iterations=1..4")).out;
    const auto row = [&](const char* start) {
        const std::size_t at = whole.find(fmt::format("\n{},", start)) + 1;
        return whole.substr(at, whole.find('\n', at) + 1 - at);
    };
    const std::string header = whole.substr(0, whole.find('\n') + 1);
    write("s/sweep.csv", header + row("4") + row("1") + "2,error,,,,,,,,,its worker died\n");
    EXPECT_EQ(invoke(sweep("iterations=1..4", {"--resume"})).out, whole);
    EXPECT_EQ(text_in("s/sweep.csv"), whole);
    append("s/sweep.csv", "my note");
    EXPECT_THAT(invoke(sweep("iterations=1..4", {"--resume"})).err,
                HasSubstr("sweep.csv:6:1: error: this line is no row"));
    EXPECT_EQ(text_in("s/sweep.csv"), whole + "my note");
}

TEST_F(Ownership, ASweepNoticesAChangeInAFileThatOnlyALaterPointReads) {
    for (const char* name : {"in1.csv", "in2.csv"}) write(name, "CMD,D,D,D,D\nDATA:4096,1,2,3,4\n");
    Strings command = sweep("params.s=1..2", {"--set", "io.in.file=" + path("in$(s).csv")});
    ASSERT_EQ(invoke(command).status, 0);
    command.emplace_back("--resume");
    EXPECT_EQ(invoke(command).status, 0);
    append("in2.csv", "STALL:5\n");
    EXPECT_THAT(invoke(command).err, HasSubstr("in2.csv' has changed"));
}

TEST_F(Ownership, NoImportIsWrittenUnderANameThatCouldNotBeRead) {
    EXPECT_EQ(invoke({"import", "vector_add", "--out", path("design.json")}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(path("design.json")));
}

}  // namespace
}  // namespace aiestall::test
