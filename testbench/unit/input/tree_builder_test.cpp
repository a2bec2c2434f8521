#include "sim/support/tree_builder.h"

#include <gmock/gmock.h>

#include "sim/support/text_file.h"

namespace aiestall::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string json_fault_in(const std::string& text) {
    try {
        std::ignore = parse_json(text, Location::of_file("report.json"));
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(Tree, AValueTooManyIsRefusedAsTheTreeIsBuilt) {
    TreeBuilder builder;
    for (std::size_t count = 0; count < limits::kValues; ++count) builder.add({});
    EXPECT_THROW(builder.add({}), InputError);
}

TEST(Tree, EachJsonValueKnowsItsLineAndColumn) {
    const Node root =
        parse_json("{\"a\\\"\": [12,\n  true, \"x\"],\n \"b\": {}}", Location::of_file("f"));
    EXPECT_EQ(root.children[0].children[0].where.text(), "f:1:10");
    EXPECT_EQ(root.children[0].children[2].where.text(), "f:2:9");
    EXPECT_EQ(root.children[1].key_where.text(), "f:3:2");
    EXPECT_EQ(root.children[1].where.text(), "f:3:7");
}

TEST(Tree, ATypoInAReportOfAnySizeIsAFaultOfJsonAtItsLine) {
    const std::string large = "{\"a\": \"" + std::string(limits::kYamlBytes, 'x') + "\",\n";
    EXPECT_THAT(json_fault_in(large + "\"b\": 1\n\"c\": 2}"),
                HasSubstr("report.json:3:1: error: this is not valid JSON"));
    EXPECT_THAT(json_fault_in("{\"a\": [1,"), HasSubstr("is the file whole?"));
}

TEST(Text, ReadsAlikeInEveryEncodingThatHasAMark) {
    for (const std::string& bytes :
         {"\xEF\xBB\xBFk\xC3\xA9\r\n"s, "\xFF\xFEk\0\xE9\0\r\0\n\0"s, "\xFE\xFF\0k\0\xE9\0\n"s})
        EXPECT_EQ(text_of(bytes, "f", {}), "k\xC3\xA9\n");
    EXPECT_THROW(std::ignore = text_of("\xFF\xFEk\0\0\xDC"s, "f", {}), InputError);
}

}  // namespace
}  // namespace aiestall::test
