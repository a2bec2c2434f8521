#include "sim/formats/tree_builder.h"

#include <gmock/gmock.h>

namespace aiestall::test {
namespace {

using testing::HasSubstr;

std::string repeated(const std::string& part, std::size_t times) {
    std::string text;
    for (; times > 0; --times) text += part;
    return text;
}

/// The message of the early count, or nothing if it lets the text pass.
std::string refusal_of(const std::string& text) {
    try {
        refuse_many_values(text, Location::of_file("big"));
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(ManyValues, TheRefusalPointsAtTheFirstOneTooMany) {
    // Each "[[1]]," is three values in six columns, so value 2,000,001 is the 1 of the 666,667th.
    EXPECT_THAT(refusal_of("# 5\" wide\r\n[" + repeated("[[1]],", 700'000)),
                HasSubstr("big:2:4000000:"));
    // Each "k:1," is two values in four columns.
    EXPECT_THAT(refusal_of("{" + repeated("k:1,", 1'000'001)), HasSubstr("big:1:4000002:"));
}

TEST(ManyValues, EmptyBracketsLastCommasAndQuotedTextAddNothing) {
    EXPECT_EQ(refusal_of("[" + repeated("[ ],", limits::kValues) + " ]"), "");
    EXPECT_EQ(refusal_of("[\"\\\"" + repeated("1,", limits::kValues + 1) + "\"]"), "");
}

TEST(ManyValues, ThoseOutsideBracketsAreCountedAsTheTreeIsBuilt) {
    TreeBuilder builder;
    for (std::size_t count = 0; count < limits::kValues; ++count) builder.add({});
    EXPECT_THROW(builder.add({}), InputError);
}

}  // namespace
}  // namespace aiestall::test
