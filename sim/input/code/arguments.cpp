#include "sim/input/code/arguments.h"

#include <fmt/format.h>

#include "sim/input/common/values.h"
#include "sim/support/expression.h"

namespace aiestall {

std::vector<ArgumentEntry> read_argument_entries(const Node* arguments) {
    constexpr std::int64_t kWordsOfAMemory = 0x4000;
    std::vector<ArgumentEntry> entries;
    for (const Node& member : members_of(arguments)) {
        if (member.is_absent()) continue;
        const std::size_t bracket =
            member.key.ends_with(']') ? member.key.find('[') : std::string::npos;
        const std::optional<assembly::ArgumentPlace> place =
            assembly::ArgumentPlace::named(trim(member.key.substr(0, bracket)));
        const std::int64_t word =
            bracket == std::string::npos
                ? 0
                : parse_integer(member.key.substr(bracket + 1, member.key.size() - bracket - 2))
                      .value_or(-1);
        if (!place || word < 0 || word >= kWordsOfAMemory)
            throw InputError(member.key_where,
                             fmt::format("'{}' is no place for an argument", member.key),
                             "pointers go in p0 to p5, numbers in r0 to r7, and further ones at "
                             "sp-4, sp-8 and so on; "
                             "p2[3] is the fourth 32-bit word that p2 points to");
        entries.push_back(
            {*place,
             bracket == std::string::npos ? std::nullopt : std::optional<std::uint32_t>(word),
             &member});
    }
    return entries;
}

std::int32_t read_word(const Node& node, const Scope& scope) {
    return static_cast<std::int32_t>(read_integer(node, scope, {INT32_MIN, UINT32_MAX}));
}

void apply_argument(const ArgumentEntry& entry, const Scope& scope,
                    assembly::CallRequest& request) {
    const std::int32_t value = read_word(*entry.value, scope);
    assembly::Argument& argument = request.arguments[entry.place];
    const bool has_buffer = argument.buffer && *argument.buffer != assembly::Argument::kStack;
    if (!entry.word && !argument.buffer) {
        argument.number = value;
    } else if (entry.word && has_buffer) {
        assembly::Area& buffer = request.buffers[*argument.buffer];
        buffer.is_tracked = true;
        buffer.words[*entry.word * kWordBytes + argument.number.value_or(0)] = value;
    } else {
        throw InputError(
            entry.value->key_where,
            fmt::format("{} holds {}", entry.place.name(),
                        entry.word ? "no pointer to a buffer" : "a pointer, not a number"),
            "pointers and numbers are counted apart: p0, p1 and so on, and r0, r1 and so on");
    }
}

}  // namespace aiestall
