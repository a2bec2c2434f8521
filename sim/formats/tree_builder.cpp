#include "sim/formats/tree_builder.h"

#include "sim/design/wording.h"
#include "sim/formats/text_file.h"

namespace aiestall {
namespace {

InputError too_many_values(const Location& where) {
    return {where, fmt::format("the file has over {} keys and values", grouped(limits::kValues)),
            "use 'for' to repeat entries"};
}

}  // namespace

void refuse_many_values(std::string_view text, Location where) {
    if (text.size() <= limits::kValues) return;
    std::string brackets;
    std::size_t values = 0;
    std::size_t line_start = 0;
    bool awaits_entry = false;
    where.line = 1;
    for (std::size_t at = 0; at < text.size() && brackets.size() <= limits::kNesting; ++at) {
        const char letter = text[at];
        if (letter == '\n') {
            ++where.line;
            line_start = at + 1;
        }
        if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') continue;
        const bool opens = letter == '[' || letter == '{';
        const bool closes = letter == ']' || letter == '}';
        if (awaits_entry && !closes) values += brackets.back() == '{' ? 2 : 1;
        if (values > limits::kValues) {
            where.column = static_cast<int>(at - line_start) + 1;
            throw too_many_values(where);
        }
        if (opens) brackets.push_back(letter);
        if (closes && !brackets.empty()) brackets.pop_back();
        awaits_entry = opens || (letter == ',' && !brackets.empty());
        if (letter != '"') continue;
        at = end_of_quoted(text, at);
        // A quote that stays open ends with its line, which has yet to be counted.
        if (at < text.size() && text[at] == '\n') --at;
    }
}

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
    if (++values_ > limits::kValues) throw too_many_values(node.where);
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
