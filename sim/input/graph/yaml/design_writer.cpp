#include "sim/input/graph/yaml/design_writer.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <map>

#include "sim/input/front_end.h"
#include "sim/support/bundled.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

/// One that holds wherever the design is saved. A bundled file goes by its name.
std::string path_of(const Node& node) {
    const std::filesystem::path own = beside(node.where, node.text);
    return own_or_bundled_code(own, node.text) == own ? std::filesystem::absolute(own).string()
                                                      : node.text;
}

constexpr std::size_t kWidth = 120;

const std::map<std::string, std::string> kComments{
    {"functions",
     "# No report says when a kernel touches what. Where a function has no 'program', a plain pass "
     "is\n# assumed; add one (docs/kernel-language.md), or give a kernel 'like: "
     "LIBRARY_FUNCTION'.\n"},
    {"kernels",
     "# 'system' is the size of a kernel's system memory: what 'stack' leaves of it is the "
     "heap.\n"},
    {"io", "# Inputs never run dry; 'file' paces one by a PLIO file.\n"},
    {"nets", "# A 'route' is the compiler's, and is dropped when one of its ends moves.\n"},
    {"place", "# Ping, then pong. Remove an entry to leave it to the allocator.\n"},
    {"reserved", "# Memory that is in use by something that aiestall does not simulate.\n"}};

std::string scalar(const std::string& text) {
    YAML::Emitter emitter;
    emitter << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
    return std::string(emitter.c_str()).substr(1, emitter.size() - 2);
}

std::string flow(const Node& node) {
    if (node.is_absent()) return "null";
    if (node.is_scalar())
        return scalar(node.key == "file" || node.key == "code" || node.key == "listing" ||
                              node.key == "profile"
                          ? path_of(node)
                          : node.text);
    std::string text;
    for (const Node& child : node.children) {
        if (node.is_map() && child.is_absent()) continue;
        text += (text.empty() ? "" : ", ") + (node.is_map() ? scalar(child.key) + ": " : "") +
                flow(child);
    }
    return node.is_map() ? '{' + text + '}' : '[' + text + ']';
}

/// On one line if it fits, unless it is one of the outer levels.
void write_value(std::ostream& out, const std::string& lead, const Node& node, std::size_t indent,
                 int open_levels) {
    const std::string line = flow(node);
    if (node.children.empty() ||
        (open_levels <= 0 && indent + lead.size() + line.size() < kWidth)) {
        out << std::string(indent, ' ') << lead << ' ' << line << '\n';
        return;
    }
    out << std::string(indent, ' ') << lead << '\n';
    for (const Node& child : node.children) {
        if (node.is_map() && child.is_absent()) continue;
        write_value(out, node.is_map() ? scalar(child.key) + ':' : "-", child, indent + 2,
                    child.key == "ports" ? 1 : open_levels - 1);
    }
}

}  // namespace

void write_design(std::ostream& out, const Node& root, const std::string& origin) {
    std::string one_line = origin;
    std::ranges::replace_if(
        one_line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    out << "# Imported by aiestall from " << one_line
        << ". docs/design-file.md explains the keys.\n";
    for (Node part : root.children) {
        if (part.is_absent()) continue;
        // The items of that list are paths, as the value of a function's `code` is.
        for (Node& file : part.children) {
            if (part.key == "code") file.key = part.key;
        }
        const auto comment = kComments.find(part.key);
        if (comment != kComments.end()) out << '\n' << comment->second;
        write_value(out, scalar(part.key) + ':', part, 0,
                    part.key == "functions"  ? 2
                    : part.key == "hardware" ? 0
                                             : 1);
    }
}

}  // namespace aiestall
