#include "sim/input/mlir/host/arguments.h"

#include <fmt/format.h>

namespace aiestall::mlir {
namespace {

std::string_view bare_name(std::string_view key) {
    return key.substr(key.starts_with('%') || key.starts_with('@') ? 1 : 0);
}

}  // namespace

const Node* Arguments::find(std::string_view name) {
    asked_.emplace(name);
    for (const Node& entry : members_of(section_)) {
        if (bare_name(entry.key) == name && !entry.is_absent()) return &entry;
    }
    return nullptr;
}

Value Arguments::scalar(std::string_view name) {
    const Node* entry = find(name);
    if (entry != nullptr) return Value::of(read_integer(*entry, scope_, {INT64_MIN, INT64_MAX}));
    missing_.emplace(name);
    return {};
}

std::vector<std::uint32_t> Arguments::words(std::string_view name) {
    std::vector<std::uint32_t> words;
    for (const Node& item : items_of(find(name)))
        words.push_back(
            static_cast<std::uint32_t>(read_integer(item, scope_, {INT32_MIN, UINT32_MAX})));
    return words;
}

void Arguments::refuse_unused() const {
    for (const Node& entry : members_of(section_)) {
        if (entry.is_absent() || asked_.contains(std::string(bare_name(entry.key)))) continue;
        throw InputError(
            entry.key_where,
            fmt::format("'{}' is no argument of the sequence, and no scratchpad parameter",
                        entry.key),
            asked_.empty() ? "this design has neither"
                           : suggest(entry.key, {asked_.begin(), asked_.end()}, "arguments"));
    }
}

std::string Arguments::hint() const {
    std::string settings;
    for (const std::string& name : missing_) settings += fmt::format(" --set arguments.{}=N", name);
    return "only the host program knows its arguments; give them under 'arguments' in an overlay, "
           "or with" +
           settings;
}

}  // namespace aiestall::mlir
