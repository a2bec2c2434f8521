#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/support/tree.h"

// Drives the program as a user does, through its command line.
namespace aiestall::test {

using Strings = std::vector<std::string>;
using testing::HasSubstr;

/// A setting under which a conflict costs its requests less one, on the first generation too.
inline constexpr const char* kPlainRule = "hardware.conflict_holds_next_bundle=false";

/// An option for tests of a run's own counts, which spares them the steady state and the gains.
inline constexpr const char* kPlainRun = "--trial-runs=0";
/// A setting under which an NPU's host sequence takes no time.
inline constexpr const char* kInstantHost = "hardware={host_write_cycles: 0, host_task_cycles: 0}";

/// A value in a JSON document. Asking for one that is not there throws.
class Json {
public:
    explicit Json(const std::string& text);

    [[nodiscard]] Json operator[](const std::string& key) const;
    [[nodiscard]] Json operator[](std::size_t index) const;
    [[nodiscard]] std::vector<Json> items() const;
    [[nodiscard]] std::size_t size() const { return node_->children.size(); }
    [[nodiscard]] const std::string& key() const { return node_->key; }
    [[nodiscard]] const std::string& text() const { return node_->text; }
    [[nodiscard]] double number() const { return std::stod(text()); }
    [[nodiscard]] Strings texts() const;

private:
    explicit Json(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
    std::shared_ptr<const Node> node_;
};

using Row = std::map<std::string, std::string>;

struct Reply {
    int status = 0;
    std::string out;
    std::string err;
};

[[nodiscard]] Reply invoke(const Strings& arguments);
[[nodiscard]] std::string source_path(const std::string& relative);
[[nodiscard]] std::string case_path(const std::string& name);
[[nodiscard]] std::string contents_of(const std::filesystem::path& path);
[[nodiscard]] double stall_cycles(const Json& summary, const std::string& kernel,
                                  const char* kind = "memory");
/// The column, row, address and size of every buffer in a summary.
[[nodiscard]] std::set<Strings> blocks_of(const Json& summary);
/// A line for each finding: its place, message and hint.
[[nodiscard]] std::string findings_of(const Json& report);

/// A test with a folder of its own.
class Workspace : public testing::Test {
protected:
    Workspace();
    ~Workspace() override;

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& text);
    [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

    /// `design` is a path, an example's name or, if it has several lines, the design itself. A
    /// setting that starts with `--` is passed as it is.
    [[nodiscard]] Strings arguments(const std::string& command, const std::string& design,
                                    const Strings& settings);
    /// Runs it with `--out`, expects `status`, and returns the summary.
    Json run(const std::string& design, const Strings& settings = {}, int status = 0);
    /// Its summary alone, with no file written. It must finish.
    Json figures(const std::string& design, Strings settings = {});
    /// Checks it, expects `status`, and returns the report.
    Json check(const std::string& design, const Strings& settings = {}, int status = 0);
    /// Expects bad input, and returns the message.
    std::string refusal(const std::string& design, const Strings& settings = {});
    /// A table of the last `run`.
    [[nodiscard]] std::vector<Row> table(const std::string& name) const;

private:
    std::filesystem::path folder_;
};

}  // namespace aiestall::test
