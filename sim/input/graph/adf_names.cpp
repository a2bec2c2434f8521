#include "sim/input/graph/adf_names.h"

#include <fmt/format.h>

namespace aiestall {
namespace {

/// One member of a name as a legal identifier, with its indices. No two members give the same.
std::string as_identifier(std::string_view member) {
    std::size_t end = member.size();
    while (end > 0 && member[end - 1] == ']') {
        const std::size_t open = member.find_last_not_of("0123456789", end - 2);
        if (end < 4 || open == 0 || open >= end - 2 || member[open] != '[') break;
        end = open;
    }
    const std::string_view stem = member.substr(0, end);
    constexpr std::string_view kKeywords =
        " alignas alignof and asm auto bitand bitor bool break case catch char class compl concept "
        "const constexpr continue decltype default delete do double else enum explicit export "
        "extern false float for friend goto if inline int long mutable namespace new noexcept not "
        "nullptr operator or private protected public register requires return short signed sizeof "
        "static struct switch template this throw true try typedef typeid typename union unsigned "
        "using virtual void volatile while xor ";
    const bool needs_a_lead = stem.empty() ||
                              std::isdigit(static_cast<unsigned char>(stem.front())) != 0 ||
                              kKeywords.find(fmt::format(" {} ", stem)) != std::string_view::npos;
    std::string code = needs_a_lead ? "x_x_" : "";
    for (std::size_t at = 0; at < stem.size(); ++at) {
        const auto letter = static_cast<unsigned char>(stem[at]);
        const bool looks_escaped =
            stem.substr(at).starts_with("_x") && at + 2 < stem.size() &&
            (std::isdigit(static_cast<unsigned char>(stem[at + 2])) != 0 ||
             std::string_view("ABCDEF_").find(stem[at + 2]) != std::string_view::npos);
        code += std::isalnum(letter) != 0 || (letter == '_' && !looks_escaped)
                    ? std::string(1, stem[at])
                    : fmt::format("_x{:02X}", letter);
    }
    return code + std::string(member.substr(end));
}

}  // namespace

std::string as_code(std::string_view name) {
    const std::size_t dot = name.find('.');
    return as_identifier(name.substr(0, dot)) +
           (dot == std::string_view::npos ? "" : '.' + as_code(name.substr(dot + 1)));
}

const char* location_function(BufferSet::Kind kind) {
    return kind == BufferSet::Kind::system  ? "location<stack>"
           : kind == BufferSet::Kind::table ? "location<parameter>"
           : kind == BufferSet::Kind::fifo  ? "location<fifo>"
                                            : "location<buffer>";
}

}  // namespace aiestall
