#include "testbench/support/workspace.h"

#include <boost/tokenizer.hpp>
#include <fstream>
#include <sstream>

#include "sim/cli/command_line.h"

namespace aiestall::test {

Json::Json(const std::string& text)
    : node_(std::make_shared<Node>(parse_json(text, Location::of_file("output")))) {}

Json Json::operator[](const std::string& key) const {
    for (const Node& child : node_->children) {
        if (child.key == key) return Json({node_, &child});
    }
    throw std::out_of_range("no member " + key);
}

Json Json::operator[](std::size_t index) const { return Json({node_, &node_->children.at(index)}); }

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    all.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) all.push_back((*this)[index]);
    return all;
}

Strings Json::texts() const {
    Strings all;
    for (const Node& child : node_->children) all.push_back(child.text);
    return all;
}

Reply invoke(const Strings& arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = run_command_line(arguments, {out, err});
    return {status, out.str(), err.str()};
}

std::string source_path(const std::string& relative) { return AIESTALL_SOURCE_DIR "/" + relative; }

std::string case_path(const std::string& name) {
    return source_path("testbench/cases/" + name + ".yaml");
}

std::string contents_of(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    return {std::istreambuf_iterator<char>(file), {}};
}

double stall_cycles(const Json& summary, const std::string& kernel, const char* kind) {
    return summary["kernels"][kernel]["stall_cycles"][kind].number();
}

Workspace::Workspace() {
    std::string pattern = std::filesystem::temp_directory_path() / "aiestall-XXXXXX";
    folder_ = mkdtemp(pattern.data());
}

Workspace::~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Workspace::write(const std::string& name, const std::string& text) {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
}

Strings Workspace::arguments(const std::string& command, const std::string& design,
                             const Strings& settings) {
    Strings all{command,
                design.find('\n') == std::string::npos ? design : write("design.yaml", design)};
    for (const std::string& setting : settings) {
        if (!setting.starts_with("--")) all.emplace_back("--set");
        all.push_back(setting);
    }
    return all;
}

std::set<Strings> blocks_of(const Json& summary) {
    std::set<Strings> blocks;
    for (const Json& port : summary["buffers"].items()) {
        for (const Json& half : port.items()) {
            blocks.insert({half["tile"][0].text(), half["tile"][1].text(), half["address"].text(),
                           half["bytes"].text()});
        }
    }
    return blocks;
}

std::string findings_of(const Json& report) {
    std::string lines;
    for (const Json& finding : report["findings"].items()) {
        lines += finding["where"].text() + ' ' + finding["message"].text() + ' ' +
                 finding["hint"].text() + '\n';
    }
    return lines;
}

Json Workspace::figures(const std::string& design, Strings settings) {
    settings.emplace_back("--format=json");
    const Reply reply = invoke(arguments("run", design, settings));
    EXPECT_EQ(reply.status, 0) << reply.err;
    return Json(reply.out);
}

Json Workspace::check(const std::string& design, const Strings& settings, int status) {
    Strings all = arguments("check", design, settings);
    all.insert(all.end(), {"--format", "json"});
    const Reply reply = invoke(all);
    EXPECT_EQ(reply.status, status) << reply.out << reply.err;
    return Json(reply.out);
}

Json Workspace::run(const std::string& design, const Strings& settings, int status) {
    Strings all = arguments("run", design, settings);
    all.insert(all.end(), {"--format", "json", "--out", path("out")});
    const Reply reply = invoke(all);
    EXPECT_EQ(reply.status, status) << reply.err;
    return Json(reply.out);
}

std::string Workspace::refusal(const std::string& design, const Strings& settings) {
    const Reply reply = invoke(arguments("run", design, settings));
    EXPECT_EQ(reply.status, 2) << reply.err;
    EXPECT_EQ(reply.out, "");
    EXPECT_THAT(reply.err, HasSubstr("\n  hint: "));
    return reply.err;
}

std::vector<Row> Workspace::table(const std::string& name) const {
    std::istringstream lines(contents_of(path("out/" + name)));
    Strings header;
    std::vector<Row> rows;
    for (std::string line; std::getline(lines, line);) {
        const boost::tokenizer<boost::escaped_list_separator<char>> tokens(line);
        const Strings cells(tokens.begin(), tokens.end());
        if (header.empty()) {
            header = cells;
            continue;
        }
        EXPECT_EQ(cells.size(), header.size()) << line;
        Row& row = rows.emplace_back();
        for (std::size_t column = 0; column < header.size(); ++column)
            row[header[column]] = cells.at(column);
    }
    return rows;
}

}  // namespace aiestall::test
