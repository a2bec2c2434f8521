#pragma once

#include <algorithm>
#include <pugixml.hpp>

#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {

inline constexpr const char* kProfileHint = "is the file whole, and as aiesimulator wrote it?";

/// One of the profiles that aiesimulator writes as XML. Its faults are thrown with their line.
class ProfileXml {
public:
    /// `text` outlives this.
    ProfileXml(std::string_view text, Location file) : text_(text), file_(std::move(file)) {
        const pugi::xml_parse_result result = document_.load_buffer(
            text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata,
            pugi::encoding_utf8);
        if (!result)
            fail(result.offset, std::string("this is not valid XML: ") + result.description());
        if (!root()) fail(0, "this is not a profile");
    }

    [[nodiscard]] pugi::xml_node root() const { return document_.child("profile"); }

    /// The count in the element at `path` under `parent`; `if_absent` if there is none.
    [[nodiscard]] std::uint64_t count(pugi::xml_node parent, const char* path,
                                      std::optional<std::uint64_t> if_absent = {}) const {
        const pugi::xml_node element = parent.first_element_by_path(path);
        if (!element && if_absent) return *if_absent;
        const std::int64_t value = parse_integer(element.child_value()).value_or(-1);
        if (value < 0)
            fail((element ? element : parent).offset_debug(),
                 fmt::format("this <{}> has no count in <{}>", parent.name(), path));
        return value;
    }

private:
    [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& problem) const {
        const auto line = static_cast<int>(std::ranges::count(text_.substr(0, offset), '\n')) + 1;
        throw InputError({file_.file, line, 1}, problem, kProfileHint);
    }

    std::string_view text_;
    Location file_;
    pugi::xml_document document_;
};

}  // namespace aiestall
