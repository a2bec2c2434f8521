#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "sim/support/limits.h"
#include "sim/support/tree_builder.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// A long text counts for as many values as take the same memory.
std::size_t count_nodes(const Node& node, std::size_t depth) {
    if (depth > limits::kNesting)
        throw InputError(node.where,
                         fmt::format("the aliases nest more than {} deep", limits::kNesting),
                         "write the values out");
    std::size_t count = 1 + (node.text.size() + node.key.size()) / sizeof(Node);
    for (const Node& child : node.children) count += count_nodes(child, depth + 1);
    return count;
}

/// Replaces each `<<` member with those members of its maps that the map does not have itself.
void resolve_merge_keys(Node& node) {
    for (Node& child : node.children) resolve_merge_keys(child);
    const auto merge = std::ranges::find(node.children, "<<", &Node::key);
    if (merge == node.children.end()) return;
    const std::vector<Node> sources = merge->is_list() ? merge->children : std::vector{*merge};
    node.children.erase(merge);
    std::set<std::string> keys;
    for (const Node& child : node.children) keys.insert(child.key);
    for (const Node& source : sources) {
        if (!source.is_map()) {
            throw InputError(source.where, "'<<' takes a map", "name an anchored map: <<: *common");
        }
        for (const Node& member : source.children) {
            if (keys.insert(member.key).second) node.children.push_back(member);
        }
    }
}

/// yaml-cpp's own tree loses repeated keys, and its copies lose their lines; its events keep both.
class YamlHandler final : public YAML::EventHandler {
public:
    YamlHandler(Location file, std::string_view text) : file_(std::move(file)), text_(text) {}

    [[nodiscard]] Location at(const YAML::Mark& mark) const {
        return {file_.file, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
    }
    [[nodiscard]] Node take() { return builder_.take(); }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        // With no value written, the mark is at whatever comes next.
        const std::string_view rest =
            text_.substr(std::min<std::size_t>(std::max(mark.pos, 0), text_.size()));
        const std::string word =
            fold(rest.substr(0, std::min<std::size_t>(rest.find_first_of(" \t\n,]}"), 5)));
        const bool is_written =
            word == "null" || word == "~" || word.starts_with('!') || word.starts_with('&');
        remember(anchor, builder_.add({.where = at(mark), .is_blank = !is_written}));
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        remember(anchor, builder_.add({Node::Kind::scalar, at(mark), value, tag == "!"}));
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            throw InputError(at(mark), "an alias cannot be used inside its own anchor",
                             "remove it");
        }
        count_copy(found->second, at(mark));
        builder_.add(found->second);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Node::Kind::list, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Node::Kind::map, mark, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
        builder_.open(kind, at(mark));
        open_anchors_.push_back(anchor);
    }
    void close() {
        remember(open_anchors_.back(), builder_.close());
        open_anchors_.pop_back();
    }
    void remember(YAML::anchor_t anchor, const Node& node) {
        if (anchor == YAML::NullAnchor) return;
        count_copy(node, node.where);
        anchors_[anchor] = node;
    }
    void count_copy(const Node& node, const Location& where) {
        if ((copied_nodes_ += count_nodes(node, 0)) <= limits::kAliasedValues) return;
        throw InputError(
            where,
            fmt::format("the aliases expand to over {} values", grouped(limits::kAliasedValues)),
            "use 'for' to repeat entries");
    }

    Location file_;
    std::string_view text_;
    TreeBuilder builder_;
    std::vector<YAML::anchor_t> open_anchors_;
    std::map<YAML::anchor_t, Node> anchors_;
    std::size_t copied_nodes_ = 0;
};

// yaml-cpp reads ahead to a bracket's end, in time that grows with the square of the depth.
void refuse_deep_brackets(const std::string& text, Location where) {
    std::size_t depth = 0;
    where.line = where.column = 1;
    for (const char letter : text) {
        where.line += letter == '\n' ? 1 : 0;
        depth -= letter == ']' || letter == '}' ? std::min<std::size_t>(depth, 1) : 0;
        if ((letter == '[' || letter == '{') && ++depth > 10 * limits::kNesting)
            throw InputError(where, fmt::format("values nest more than {} deep", limits::kNesting),
                             "check for a bracket that is never closed");
    }
}

std::string hint_for(const std::string& text, const YAML::Mark& mark) {
    std::istringstream lines(text);
    std::string line;
    for (int number = 0; number <= mark.line; ++number) std::getline(lines, line);
    if (line.find('\t') != std::string::npos) return "indent with spaces, not tabs";
    return "check the brackets and the indentation, and quote text that holds ': ', '#' or "
           "brackets";
}

}  // namespace

Node parse_yaml(const std::string& text, const Location& file) {
    if (text.size() > limits::kYamlBytes) {
        throw InputError(file, fmt::format("YAML is limited to {} MB", limits::kYamlBytes >> 20U),
                         "use 'for' to repeat entries, or write it as JSON");
    }
    refuse_deep_brackets(text, file);
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    YamlHandler first(file, text);
    try {
        parser.HandleNextDocument(first);
        YamlHandler second(file, text);
        if (parser.HandleNextDocument(second)) {
            const Node extra = second.take();
            // yaml-cpp reads stray text after a flow collection as endless empty documents.
            if (!extra.is_absent() || parser) {
                throw InputError(extra.where, "there is more text after the end of the document",
                                 "keep one YAML document in a file, and check the brackets");
            }
        }
    } catch (const YAML::Exception& error) {
        throw InputError(first.at(error.mark), "this is not valid YAML: " + error.msg,
                         hint_for(text, error.mark));
    }
    Node tree = first.take();
    if (!tree.where.file) tree.where = {file.file, 1, 1};
    resolve_merge_keys(tree);
    return tree;
}

}  // namespace aiestall
