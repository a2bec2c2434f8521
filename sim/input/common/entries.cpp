#include "sim/input/common/entries.h"

#include <deque>

#include "sim/input/common/overlay.h"
#include "sim/support/expression.h"
#include "sim/support/limits.h"

namespace aiestall {
namespace {

using limits::kEntries;

using Counters = std::map<std::string, std::int64_t>;

struct Expanded {
    std::string name;
    const Node* node;  // None once removed.
    Counters counters;
};

class Expander {
public:
    Expander(const Scope& scope, bool replace_whole)
        : outer_(scope), replace_whole_(replace_whole) {}

    void expand(const Node& node) {
        Counters counters;
        expand(node, members_of(node.is_map() ? node.find("for") : nullptr), counters);
    }
    [[nodiscard]] const std::vector<Expanded>& entries() const { return entries_; }

private:
    void expand(const Node& node, std::span<const Node> ranges, Counters& counters) {
        if (++steps_ > 4 * kEntries || std::cmp_greater(entries_.size(), kEntries)) {
            throw InputError(node.key_where,
                             fmt::format("'for' makes more than {} entries", grouped(kEntries)),
                             "check its counts");
        }
        Scope scope(&outer_);
        for (const auto& [name, value] : counters) scope.define(name, value);
        if (ranges.empty()) {
            if (is_kept(node, scope)) add({name_of(node, scope), &node, counters});
            return;
        }
        const Node& range = ranges.front();
        if (range.kind == Node::Kind::removal) return expand(node, ranges.subspan(1), counters);
        const std::string counter = read_identifier_key(range, scope);
        const std::int64_t count = read_integer(range, scope, {0, kEntries});
        for (std::int64_t value = 0; value < count; ++value) {
            counters[counter] = value;
            expand(node, ranges.subspan(1), counters);
        }
        counters.erase(counter);
    }

    static std::string name_of(const Node& node, const Scope& scope) {
        if (node.kind == Node::Kind::removal) return node.key;
        std::string name(trim(substitute(node.key, scope, node.key_where)));
        const auto is_control = [](char letter) {
            return (letter >= 0 && letter < ' ') || letter == 0x7F;
        };
        if (name.empty() || std::ranges::any_of(name, is_control)) {
            throw InputError(node.key_where, "a name must be one line of text", "choose another");
        }

        return name;
    }

    void add(Expanded entry) {
        const Node& node = *entry.node;
        if (node.kind == Node::Kind::removal) entry.node = nullptr;
        if (entry.name.find('*') != std::string::npos && !replace_whole_)
            return add_to_matches(entry.name, node);
        const auto [known, is_new] = positions_.try_emplace(entry.name, entries_.size());
        if (is_new) return entries_.push_back(std::move(entry));

        Expanded& earlier = entries_[known->second];
        if (earlier.node != nullptr && earlier.node->key_where.file == node.key_where.file) {
            throw InputError(
                node.key_where, fmt::format("the name '{}' is repeated", entry.name),
                earlier.node == &node
                    ? "put each counter of 'for' in the name, as in k_$(c)_$(r)"
                    : fmt::format("it is first given on line {}", earlier.node->key_where.line));
        }
        if (!replace_whole_ && earlier.node != nullptr && earlier.node->is_map() && node.is_map()) {
            merge_entry(merged_.emplace_back(*earlier.node), node);
            entry.node = &merged_.back();
            entry.counters.merge(earlier.counters);
        }
        earlier = std::move(entry);
    }

    /// What an overlay has said of one entry by name goes before what a pattern says of many.
    void add_to_matches(const std::string& pattern, const Node& node) {
        std::vector<std::string> names;
        bool any = false;
        for (Expanded& entry : entries_) {
            names.push_back(entry.name);
            if (entry.node == nullptr || !entry.node->is_map() || !matches(pattern, entry.name))
                continue;
            any = true;
            Node general = node;
            std::erase_if(general.children, [&](const Node& member) {
                const Node* own = entry.node->find(member.key);
                return own != nullptr && own->key_where.file != entry.node->key_where.file;
            });
            merge_entry(merged_.emplace_back(*entry.node), general);
            entry.node = node.is_absent() ? nullptr : &merged_.back();
        }
        if (!any)
            throw InputError(node.key_where, fmt::format("no name matches '{}'", pattern),
                             suggest(pattern, names, "names"));
    }

    const Scope& outer_;
    bool replace_whole_;
    std::int64_t steps_ = 0;
    std::vector<Expanded> entries_;
    std::map<std::string, std::size_t> positions_;
    std::deque<Node> merged_;
};

/// A setting with a misspelt name makes a new entry, which then lacks everything else.
void explain_new_entry(const Expanded& entry, const Node& section,
                       const std::vector<Expanded>& entries, Diagnostics& diagnostics) {
    if (!entry.node->is_map() || !is_in_setting(entry.node->key_where)) return;
    std::vector<std::string> names;
    for (const Expanded& other : entries) {
        if (other.node != nullptr && !is_in_setting(other.node->key_where))
            names.push_back(other.name);
    }
    diagnostics.error(
        entry.node->key_where,
        fmt::format("the design has no '{}' under '{}', so this is read as a new one", entry.name,
                    section.key),
        names.empty() ? "give all the keys that it needs" : suggest(entry.name, names, "names"));
}

}  // namespace

std::vector<std::string> read_entries(const Node* section, bool replace_whole, const Scope& scope,
                                      Diagnostics& diagnostics,
                                      const std::function<void(const Entry&)>& read) {
    std::vector<std::string> failed;
    Expander expander(scope, replace_whole);
    diagnostics.attempt([&] {
        for (const Node& node : members_of(section)) {
            if (!diagnostics.attempt([&] { expander.expand(node); })) failed.push_back(node.key);
        }
    });
    for (const Expanded& entry : expander.entries()) {
        if (entry.node == nullptr) continue;
        Scope own(&scope);
        for (const auto& [name, value] : entry.counters) own.define(name, value);
        if (diagnostics.attempt([&] { read({entry.name, *entry.node, own}); })) continue;
        failed.push_back(entry.name);
        if (!replace_whole) explain_new_entry(entry, *section, expander.entries(), diagnostics);
    }
    return failed;
}

}  // namespace aiestall
