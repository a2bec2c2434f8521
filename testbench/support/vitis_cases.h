#pragma once

#include <boost/algorithm/string/replace.hpp>

#include "testbench/support/workspace.h"

namespace aiestall::test {

inline const char* const kReport = "Work/reports/compiler_report.json";

/// A copy of a two-kernel build for the first generation. The halves of the buffer between the
/// kernels are in different tiles.
class Vitis : public Workspace {
protected:
    Vitis() {
        std::filesystem::copy(source_path("testbench/cases/vitis"), project(),
                              std::filesystem::copy_options::recursive);
    }
    [[nodiscard]] std::string project(const std::string& file = "") const {
        return path("project/" + file);
    }
    std::string add(const std::string& file, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(project(file)).parent_path());
        return write("project/" + file, text);
    }
    std::string edit(const std::string& file, const std::string& from, const std::string& to) {
        const std::string text = contents_of(project(file));
        EXPECT_THAT(text, HasSubstr(from));
        return add(file, boost::replace_first_copy(text, from, to));
    }
    static double executing(const Json& summary, const std::string& kernel) {
        return summary["kernels"][kernel]["cycles_per_call"].number();
    }
};

inline const std::set<Strings> kBlocks{{"11", "0", "0", "1024"},     {"11", "0", "8192", "1024"},
                                       {"11", "0", "16640", "1024"}, {"11", "1", "0", "1024"},
                                       {"11", "1", "8192", "1024"},  {"11", "1", "16384", "1024"},
                                       {"11", "0", "24576", "2080"}, {"11", "2", "0", "2080"}};

}  // namespace aiestall::test
