#include "sim/support/tree_builder.h"

#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {

void TreeBuilder::open(Node::Kind kind, const Location& where) {
    if (open_.size() == limits::kNesting) {
        throw InputError(where, fmt::format("values nest more than {} deep", limits::kNesting),
                         "check for a bracket that is never closed");
    }
    open_.push_back({{kind, where}});
}

const Node& TreeBuilder::close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    return add(std::move(node));
}

const Node& TreeBuilder::add(Node node) {
    if (++values_ > limits::kValues)
        throw InputError(
            node.where,
            fmt::format("the file has over {} keys and values", grouped(limits::kValues)),
            "use 'for' to repeat entries");
    if (!is_utf8(node.text)) {
        throw InputError(node.where, "this text is not valid UTF-8", "save the file as UTF-8");
    }
    if (open_.empty()) return root_ = std::move(node);
    Level& level = open_.back();
    if (level.node.is_map() && !level.key) {
        if (!node.is_scalar()) {
            throw InputError(node.where, "a key must be plain text",
                             "put a name that holds brackets or braces, or is 'null', in quotes");
        }
        return level.key.emplace(std::move(node));
    }
    node.key.clear();
    if (level.key) {
        node.key = std::move(level.key->text);
        node.key_where = level.key->where;
        if (node.kind == Node::Kind::null) node.where = node.key_where;
        level.key.reset();
    }
    return level.node.children.emplace_back(std::move(node));
}

}  // namespace aiestall
