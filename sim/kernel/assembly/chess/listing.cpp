#include "sim/kernel/assembly/chess/listing.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "sim/kernel/assembly/chess/aie_operations.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/peano/operations.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

namespace aiestall::assembly {
namespace {

constexpr const char* kHint = "give the core's .lst whole, and as Chess wrote it";

/// `f<128>` for `_Z1fILi128EEvPi`, which is how the reports and the profiles name it.
std::string source_name(const std::string& label) {
    if (label == "_main") return "main";
    if (!label.starts_with("_Z")) return label;
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(label.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!text) return label;
    std::string name;
    int depth = 0;
    for (const char letter : std::string_view(text.get())) {
        if (depth == 0 && letter == '(' && !name.empty()) break;
        depth += letter == '<' || letter == '(' ? 1 : letter == '>' || letter == ')' ? -1 : 0;
        name += letter;
        if (depth == 0 && letter == ' ') name.clear();  // That was the type of its result.
    }
    return name;
}

/// The comment that holds the disassembler's command line names the architecture's folder.
Isa find_generation(std::string_view text, const Location& file, std::optional<Isa> wanted) {
    std::optional<Isa> found;
    Location where = file;
    for_each_line(text.substr(0, text.find(".text_segment")), file,
                  [&](std::string_view line, const Location& at) {
                      for (const auto& [folder, isa] : {std::pair("versal_prod", Isa::aie),
                                                        {"aie_ml", Isa::aie2},
                                                        {"aie2p", Isa::aie2p}}) {
                          if (found || !line.starts_with("// darts") ||
                              line.find(folder) == std::string_view::npos)
                              continue;
                          found = isa;
                          where = at;
                      }
                  });
    if (!found && !wanted)
        throw InputError(file, "this listing does not say which generation it is for",
                         "choose one with --set device=NAME");
    if (found) need_generation(*found, wanted, where);
    return found ? *found : *wanted;
}

class ListingReader {
public:
    ListingReader(const Location& file, Isa isa) : linker_(file, isa, true), view_(isa) {
        linker_.code().is_chess_listing = true;
    }

    void read(std::string_view line, const Location& where) {
        where_ = where;
        if (line.starts_with("//")) return;
        const auto [word, rest] = first_word(line);
        if (word.starts_with('.')) return read_directive(word, rest);
        if (word.starts_with("0x")) return add_bytes(line);
        add_bundle(word, rest);
    }

    Code finish() {
        if (!linker_.code().stack_address || linker_.code().bundles.empty())
            fail("the listing ends here, before its code and its '.stack'; it is cut short");
        Code code = linker_.finish();
        for (auto& [bundle, name] : code.function_names) {
            name = source_name(name);
            code.functions.emplace(name, bundle);
        }
        return code;
    }

private:
    [[noreturn]] void fail(const std::string& problem) const {
        throw InputError(where_, problem, kHint);
    }

    [[nodiscard]] std::uint32_t number(std::string_view text, std::int64_t most) const {
        const std::optional<std::int64_t> value = parse_integer(text);
        if (!value || *value < 0 || *value > most) fail("this line is no part of a Chess listing");
        return static_cast<std::uint32_t>(*value);
    }

    [[nodiscard]] std::uint32_t data_address(std::string_view text) const {
        const std::uint32_t address = number(text, UINT32_MAX);
        if (!view_.contains(address) && !view_.contains(std::int64_t{address} - 1))
            fail(fmt::format("{} is no address of data on {}", address,
                             name_of(linker_.code().isa)));
        return address;
    }

    void read_directive(std::string_view name, std::string_view rest) {
        const auto [first, second] = first_word(first_word(rest).second);
        if (name.ends_with("_segment_name") || name == ".undef" || name == ".rela")
            throw InputError(where_,
                             "this is the listing of an object, whose addresses are not linked yet",
                             "give the .lst beside it that has no '.o' in its name");
        if (name == ".text_segment") {
            linker_.begin_text(".text");
            next_pc_ = number(first, 0xFFFFF);
            data_.reset();
        } else if (name.ends_with("data_segment") || name.ends_with("bss_segment")) {
            const std::uint32_t address = data_address(first);
            const Bytes bytes = name.ends_with("bss_segment")
                                    ? number(second, 4 * std::int64_t{view_.window_bytes()})
                                    : 0;
            data_ = linker_.add_section(
                {fmt::format("{:#x}", address), Section::Kind::linked_data, address, bytes});
            if (name == ".robss_segment") linker_.section(*data_).contents.resize(bytes);
            next_pc_.reset();
        } else if (name == ".stack") {
            const std::uint32_t low = data_address(first);
            linker_.code().stack_address = low;
            linker_.code().stack_bytes = std::max(data_address(second), low) - low;
        } else if (name == ".label") {
            label_ = rest;
            if (data_) name_data();
        } else if (name == ".function_start" && next_pc_) {
            linker_.add_label(label_, *next_pc_, true);
        }
    }

    void name_data() {
        Section& section = linker_.section(*data_);
        const auto offset = static_cast<std::uint32_t>(
            section.contents.size() == section.bytes ? section.bytes : 0);
        if (label_.ends_with("sync_buffer")) linker_.code().sync_address = section.address + offset;
        section.name =
            offset == 0 ? source_name(label_) : fmt::format("statics@{:#x}", section.address);
    }

    void add_bytes(std::string_view text) {
        if (!data_) fail("these bytes stand in no segment of data");
        Section& section = linker_.section(*data_);
        for (; !text.empty(); text = first_word(text).second)
            section.contents.push_back(
                static_cast<std::uint8_t>(number(first_word(text).first, 0xFF)));
        section.bytes = static_cast<Bytes>(section.contents.size());
        if (!view_.contains(std::int64_t{section.address} + section.bytes - 1))
            fail("this data does not fit the core's memories");
    }

    void add_bundle(std::string_view pc_text, std::string_view text) {
        const std::uint32_t pc = number(pc_text, 0xFFFFF);
        if (!next_pc_) fail("this bundle stands in no segment of code");
        if (pc != *next_pc_)
            fail(fmt::format("the bundle before this one ends at {}, so lines are missing",
                             *next_pc_));
        for (; text.starts_with("0x"); text = first_word(text).second) ++*next_pc_;
        if (*next_pc_ == pc || text.empty()) fail("this bundle lacks its bytes or its operations");
        const Isa isa = linker_.code().isa;
        Bundle bundle = isa == Isa::aie ? parse_aie_bundle(text)
                                        : parse_peano_bundle(text, isa, Scope()).bundle;
        bundle.pc = pc;
        bundle.line = where_.line;
        linker_.add_bundle(std::move(bundle));
    }

    mutable Linker linker_;
    CoreView view_;
    Location where_;
    std::string label_;
    std::optional<std::uint32_t> next_pc_;
    std::optional<std::size_t> data_;
};

}  // namespace

bool is_chess_listing(std::string_view text) {
    constexpr std::size_t kHeadBytes = 1 << 16;
    const std::string_view head = text.substr(0, kHeadBytes);
    return head.find("// File generated by darts") != std::string_view::npos ||
           head.find(".text_segment") != std::string_view::npos;
}

Code read_chess_listing(std::string_view text, const Location& file, std::optional<Isa> wanted) {
    ListingReader reader(file, find_generation(text, file, wanted));
    for_each_line(text, file,
                  [&](std::string_view line, const Location& where) { reader.read(line, where); });
    return reader.finish();
}

void add_source_lines(std::string_view table, Code& code) {
    std::map<std::string_view, Location> files;
    bool is_vendors = false;
    // The table has a row for each line that has a share in a bundle. The first of the user's is
    // kept.
    for (std::size_t start = 0; start < table.size();) {
        const std::size_t end = std::min(table.find('\n', start), table.size());
        const std::string_view line = trim(table.substr(start, end - start));
        start = end + 1;
        if (line.ends_with(':')) {
            is_vendors = line.find("aietools") != std::string_view::npos;
            continue;
        }
        if (is_vendors) continue;
        const auto [name, rest] = first_word(line);
        const auto [number, after] = first_word(rest);
        const std::optional<std::int64_t> line_number = parse_integer(number);
        const std::optional<std::int64_t> pc = parse_integer(first_word(after).first);
        const std::uint32_t bundle =
            pc ? code.bundle_at(static_cast<std::uint32_t>(*pc)) : Code::kNoBundle;
        if (line_number.value_or(0) <= 0 || bundle == Code::kNoBundle ||
            code.bundles[bundle].source.file)
            continue;
        Location& file = files[name];
        if (!file.file) file = Location::of_file(std::string(name));
        code.bundles[bundle].source = {file.file, static_cast<int>(*line_number)};
    }
    for (std::uint32_t index = 1; index < code.bundles.size(); ++index) {
        if (!code.bundles[index].source.file && !code.function_names.contains(index))
            code.bundles[index].source = code.bundles[index - 1].source;
    }
}

}  // namespace aiestall::assembly
