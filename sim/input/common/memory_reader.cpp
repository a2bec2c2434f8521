#include "sim/input/common/memory_reader.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "sim/input/common/device_reader.h"
#include "sim/input/common/figures.h"
#include "sim/input/common/overlay.h"
#include "sim/support/bundled.h"

namespace aiestall {
namespace {

std::vector<Figure> figures_of(Memory& memory) {
    constexpr Range kClocks{1, 100'000};
    constexpr Range kOptional{0, 100'000};
    DramTiming& timing = memory.timing;
    return {{"tck_ps", memory.tck_ps, {100, 1'000'000}},
            {"channels", memory.channels, {1, 4}, true},
            {"bank_groups", memory.bank_groups, {1, 8}, true},
            {"banks_in_group", memory.banks_in_group, {1, 8}, true},
            {"rows", memory.rows, {2, 1 << 20}, true},
            {"row_bytes", memory.row_bytes, {256, 1 << 16}, true},
            {"bus_bytes", memory.bus_bytes, {1, 16}, true},
            {"column_bytes", memory.column_bytes, {16, 256}, true},
            {"queue_entries", memory.queue_entries, {1, 1024}},
            {"starvation_limit", memory.starvation_limit, kOptional},
            {"read_latency", timing.read_latency, kClocks},
            {"write_latency", timing.write_latency, kClocks},
            {"burst_clocks", timing.burst, kClocks},
            {"trcd", timing.rcd, kClocks},
            {"trp", timing.rp, kClocks},
            {"trp_all", timing.rp_all, kClocks},
            {"tras", timing.ras, kClocks},
            {"trc", timing.rc, kClocks},
            {"tccd_short", timing.ccd_short, kClocks},
            {"tccd_long", timing.ccd_long, kClocks},
            {"tccd_masked", timing.ccd_masked, kOptional},
            {"trrd_short", timing.rrd_short, kClocks},
            {"trrd_long", timing.rrd_long, kClocks},
            {"tfaw", timing.faw, kOptional},
            {"tppd", timing.ppd, kOptional},
            {"read_to_write", timing.read_to_write, kClocks},
            {"write_to_read_short", timing.write_to_read_short, kClocks},
            {"write_to_read_long", timing.write_to_read_long, kClocks},
            {"read_to_precharge", timing.read_to_precharge, kClocks},
            {"write_to_precharge", timing.write_to_precharge, kClocks},
            {"trfc", timing.rfc, kClocks},
            {"trefi", timing.refi, {1, 1'000'000'000}}};
}

/// PG313's notation, from the highest bit down: `16R-2B-1BG-7C-1BG-3C`.
AddressMap parse_map(const std::string& text, const Memory& memory, const Location& where,
                     const std::vector<std::string>& names) {
    AddressMap map;
    struct Field {
        std::string letters;
        DdrAddress& mask;
        int bits;
    };
    std::vector<Field> fields{
        {"r", map.row, std::countr_zero(memory.rows)},
        {"b", map.bank, std::countr_zero(memory.banks_in_group)},
        {"bg", map.group, std::countr_zero(memory.bank_groups)},
        {"c", map.column, std::countr_zero(memory.row_bytes / memory.bus_bytes)},
        {"ch", map.channel, std::countr_zero(memory.channels)}};
    const std::string hint = fmt::format(
        "give {} or fields from the highest bit down, joined by '-', with {} R, {} B, {} BG, {} C "
        "and {} CH bits in all",
        join(names, ", "), fields[0].bits, fields[1].bits, fields[2].bits, fields[3].bits,
        fields[4].bits);
    const auto fail = [&](std::string_view problem) {
        throw InputError(where, fmt::format("the address map '{}' {}", text, problem), hint);
    };
    const std::string folded = fold(text);
    int top = std::countr_zero(memory.capacity());
    for (std::size_t start = 0; start < folded.size();) {
        const std::size_t end = std::min(folded.find('_', start), folded.size());
        int bits = 1;
        const char* letters = std::from_chars(&folded[start], &folded[end], bits).ptr;
        const auto field =
            std::ranges::find(fields, std::string(letters, &folded[end]), &Field::letters);
        if (field == fields.end() || bits < 1) fail("is neither a name nor a list of fields");
        if (bits > field->bits) fail("has too many bits of one kind");
        field->bits -= bits;
        top -= bits;
        field->mask |= ((DdrAddress{1} << bits) - 1) << top;
        start = end + 1;
    }
    if (std::ranges::any_of(fields, [](const Field& field) { return field.bits > 0; }))
        fail("has too few bits");
    if (((map.row | map.bank | map.group | map.channel) & (memory.column_bytes - 1)) != 0)
        fail("splits the bytes of one column command");
    return map;
}

AddressMap read_map(const Node& chosen, const Node* named, const Memory& memory,
                    const Scope& scope) {
    std::string text = read_text(chosen, scope);
    std::vector<std::string> names;
    for (const Node& map : members_of(named)) {
        names.push_back(map.key);
        if (fold(map.key) == fold(text)) text = read_text(map, scope);
    }
    return parse_map(text, memory, chosen.where, names);
}

// Between two refreshes there must be time to open a row and use it, or no request would be served.
void check_timing(const DramTiming& timing, const Fields& fields, Diagnostics& diagnostics) {
    const unsigned least = timing.rfc + timing.rp_all + timing.rc + timing.ras + timing.rcd +
                           timing.faw + timing.rrd_long + timing.rp + timing.ppd + timing.ccd_long +
                           timing.ccd_masked + timing.write_to_precharge +
                           timing.read_to_precharge + timing.write_to_read_long +
                           timing.read_to_write;
    if (timing.refi <= least) {
        diagnostics.error(fields.find("trefi")->where, "'trefi' leaves no time between refreshes",
                          fmt::format("with these timings it must be over {}", least));
    }
    if (std::min({timing.ccd_short, timing.ccd_long, timing.read_to_write,
                  timing.write_to_read_short}) < timing.burst) {
        diagnostics.error(fields.find("burst_clocks")->where,
                          "bursts would overlap on the data bus",
                          "no gap between column commands may be below 'burst_clocks'");
    }
}

}  // namespace

Memory read_memory(const Node& entry, const Scope& scope, Diagnostics& diagnostics) {
    const Node* name = entry.is_map() ? entry.find("memory") : &entry;
    if (name == nullptr)
        throw InputError(entry.where, "the controller has no 'memory'",
                         "add it, as in memory: ddr4-3200");
    const std::filesystem::path path =
        locate(BundledKind::memories, read_text(*name, scope), name->where);
    Node tree = load_tree(path, name->where, diagnostics);
    if (tree.is_map() && entry.is_map()) merge_entry(tree, entry);

    Memory memory;
    std::vector<std::string> keys{"version", "name",        "description",
                                  "memory",  "address_map", "address_maps"};
    for (const Figure& figure : figures_of(memory)) keys.emplace_back(figure.key);
    Fields fields(tree, "a memory", keys, scope, diagnostics);
    check_version(tree, scope);
    memory.name = fields.read("name", read_text).value_or(path.stem().string());
    for (const Figure& figure : figures_of(memory))
        read_figure(figure, fields, "(see configs/memories)", diagnostics);
    const Node* map = fields.require("address_map", "16R-2B-2BG-10C");
    fields.abandon_if_faulty();
    check_timing(memory.timing, fields, diagnostics);
    memory.map = read_map(*map, fields.find("address_maps"), memory, scope);
    fields.abandon_if_faulty();
    return memory;
}

Memory load_memory(const std::string& name, const std::vector<std::string>& settings) {
    Diagnostics diagnostics;
    Memory memory;
    diagnostics.attempt([&] {
        Node entry{.kind = Node::Kind::map,
                   .children = {{.kind = Node::Kind::scalar, .text = name, .key = "memory"}}};
        for (const std::string& setting : settings) apply_setting(entry, setting, diagnostics);
        memory = read_memory(entry, Scope(), diagnostics);
    });
    diagnostics.throw_if_errors();
    return memory;
}

}  // namespace aiestall
