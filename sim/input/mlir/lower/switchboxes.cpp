#include "sim/input/mlir/lower/switchboxes.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {

SwitchPort read_port(Terms terms, const Op& op) {
    static const std::vector<std::string> names{"North",       "South", "East", "West",
                                                "DMA",         "Core",  "FIFO", "PLIO",
                                                "TileControl", "Trace", "Ctrl", "NOC"};
    if (terms.size() != 3 || !terms[1].is_mark(":"))
        op.fail("cannot read this port", "it is written as in: DMA : 0");
    const auto name = std::ranges::find_if(
        names, [&](const std::string& known) { return terms[0].is_word(known); });
    if (name == names.end())
        op.fail(fmt::format("unknown bundle '{}'", terms[0].text),
                suggest(terms[0].text, names, "bundles"));
    // What comes straight from the NoC is, like a PLIO, a supply that never runs dry.
    const Bundle bundle =
        *name == "NOC"    ? Bundle::plio
        : *name == "Ctrl" ? Bundle::control
                          : std::min(static_cast<Bundle>(name - names.begin()), Bundle::ignored);
    return {bundle,
            static_cast<unsigned>(integer_in(terms.subspan(2), 0, 15, "a port's number", op))};
}

std::optional<StreamEnd> end_of(Tile tile, SwitchPort port, bool is_source) {
    if (port.bundle == Bundle::dma)
        return StreamEnd{tile, StreamEnd::Kind::dma, port.number, is_source};
    if (port.bundle == Bundle::core)
        return StreamEnd{tile, StreamEnd::Kind::core, port.number, is_source};
    if (tile.is_shim() && (port.bundle == Bundle::plio || port.bundle == Bundle::south))
        return StreamEnd{tile, StreamEnd::Kind::plio, port.number, is_source};
    return {};
}

bool Switchboxes::read(const Op& op) {
    const bool is_mux = op.name == "aie.shimmux";
    if (!is_mux && op.name != "aie.switchbox") return false;
    if (op.arguments().size() != 1 || op.regions.size() != 1)
        op.malformed("aie.switchbox(%t) { aie.connect<DMA : 0, North : 1> }");
    const Tile tile = builder_.tile_in(op.arguments()[0], op);
    const std::vector<Op>& ops = op.regions[0][0].ops;
    std::map<std::string_view, std::vector<Exit>> masters;  // By the name of their aie.amsel.
    std::map<std::string_view, std::optional<unsigned>> arbiters;  // Likewise.
    for (const Op& inner : ops) {
        if (inner.name == "aie.amsel") {
            const Term* number = group_in(inner.terms, '<');
            if (number == nullptr || inner.results.empty())
                inner.malformed("%a = aie.amsel<0> (0)");
            arbiters[inner.results.front()] =
                integer_in(number->children, 0, kSwitchArbiters - 1, "an arbiter", inner);
        } else if (inner.name == "aie.connect") {
            const Term* brackets = group_in(inner.terms, '<');
            const std::vector<Terms> ports =
                split(brackets != nullptr ? Terms(brackets->children) : Terms());
            if (ports.size() != 2) inner.malformed("aie.connect<DMA : 0, North : 1>");
            circuits_[{tile, is_mux, read_port(ports[0], inner)}].push_back(
                {read_port(ports[1], inner), &inner});
        } else if (inner.name == "aie.masterset") {
            const std::vector<Terms> arguments = inner.arguments();
            for (std::size_t index = 1; index < arguments.size(); ++index) {
                if (!arguments[index].empty())
                    masters[arguments[index].front().text].push_back(
                        {read_port(arguments[0], inner), &inner,
                         arbiters[arguments[index].front().text]});
            }
        } else if (inner.name != "aie.packetrules" && !is_ignored(inner)) {
            builder_.meet_unknown(inner, builder_.names, true);
        }
    }
    for (const Op& inner : ops) {
        if (inner.name == "aie.packetrules") read_rules(inner, tile, masters);
    }
    return true;
}

void Switchboxes::read_rules(const Op& op, Tile tile,
                             const std::map<std::string_view, std::vector<Exit>>& masters) {
    constexpr const char* kExample = "aie.packet_rules(DMA : 0) { aie.rule(31, 3, %amsel) }";
    constexpr std::size_t kMostRules = kLastPacketId + 1;
    if (op.arguments().size() != 1 || op.regions.size() != 1) op.malformed(kExample);
    std::vector<PacketRule>& rules = rules_[{tile, false, read_port(op.arguments()[0], op)}];
    walk(op.regions.front(), [&](const Op& rule) {
        if (is_ignored(rule)) return;
        const std::vector<Terms> parts = rule.arguments();
        if (rule.name != "aie.rule" || parts.size() != 3 || parts[2].empty() ||
            rules.size() == kMostRules)
            rule.malformed(kExample);
        const auto exits = masters.find(parts[2].front().text);
        rules.push_back({integer_in(parts[0], 0, kLastPacketId, "a mask", rule),
                         integer_in(parts[1], 0, kLastPacketId, "a packet id", rule)});
        if (exits == masters.end()) return;
        if (exits->second.size() > kMostRules)
            rule.fail("this rule has too many outputs", "name each once");
        rules.back().exits = exits->second;
    });
}

std::map<StreamEnd, const Op*> Switchboxes::circuit_sources() const {
    std::map<StreamEnd, const Op*> sources;
    for (const auto& [input, exits] : circuits_) {
        const std::optional<StreamEnd> end = end_of(input.tile, input.port, true);
        if (!end) continue;
        // A shim's southern input is a PLIO, unless the multiplexer feeds it.
        bool is_fed = false;
        for (auto mux = circuits_.lower_bound({input.tile, true, {Bundle::north}});
             mux != circuits_.end() && mux->first.tile == input.tile; ++mux)
            is_fed = is_fed ||
                     std::ranges::count(mux->second, SwitchPort{Bundle::north, input.port.number},
                                        &Exit::port) > 0;
        if (input.port.bundle != Bundle::south || !is_fed) sources.emplace(*end, exits.front().op);
    }
    return sources;
}

Switchboxes::Input Switchboxes::input_of(const StreamEnd& source) const {
    const Bundle bundle = source.kind == StreamEnd::Kind::dma    ? Bundle::dma
                          : source.kind == StreamEnd::Kind::core ? Bundle::core
                                                                 : Bundle::plio;
    const Input in_mux{source.tile, true, {bundle, source.number}};
    if (circuits_.contains(in_mux)) return in_mux;
    return {source.tile, false, {bundle == Bundle::plio ? Bundle::south : bundle, source.number}};
}

bool Switchboxes::has_rules(const StreamEnd& source) const {
    const Input input = input_of(source);
    if (!input.is_mux) return rules_.contains(input);
    const std::optional<Input> above = beyond(input, circuits_.at(input).front().port);
    return above && rules_.contains(*above);
}

std::vector<Switchboxes::Exit> Switchboxes::exits_of(const Input& input,
                                                     std::optional<unsigned> id) const {
    if (const auto circuit = circuits_.find(input); circuit != circuits_.end())
        return circuit->second;
    const auto rules = rules_.find(input);
    if (!id || rules == rules_.end()) return {};
    for (const PacketRule& rule : rules->second) {
        if ((*id & rule.mask) == (rule.value & rule.mask)) return rule.exits;
    }
    return {};
}

std::optional<Switchboxes::Input> Switchboxes::beyond(const Input& from, SwitchPort port) const {
    const Tile tile = from.tile;
    if (port.bundle == Bundle::fifo) return Input{tile, false, port};
    if (port.bundle > Bundle::west) return {};
    const auto way = static_cast<std::size_t>(port.bundle);
    const SwitchPort facing{static_cast<Bundle>(way ^ 1U), port.number};
    if (from.is_mux) return Input{tile, false, facing};
    if (tile.is_shim() && port.bundle == Bundle::south) {
        const Input mux{tile, true, facing};
        return circuits_.contains(mux) ? std::optional(mux) : std::nullopt;
    }
    return Input{builder_.image.device.tile_at(tile.column + std::array{0, 0, 1, -1}[way],
                                               tile.written_row + std::array{1, -1, 0, 0}[way]),
                 false, facing};
}

std::vector<Switchboxes::Arrival> Switchboxes::trace(const StreamEnd& source,
                                                     std::optional<unsigned> id) const {
    std::vector<Arrival> arrivals;
    std::set<Input> seen;
    std::vector<std::pair<Input, Arrival>> open{{input_of(source), {}}};
    while (!open.empty()) {
        const auto [input, so_far] = std::move(open.back());
        open.pop_back();
        if (!seen.insert(input).second) continue;
        for (const Exit& exit : exits_of(input, id)) {
            Arrival onward = so_far;
            if (!input.is_mux) {
                onward.keeps_header = exit.op->flag("keep_pkt_header");
                onward.exits.resize(onward.path.size());
                onward.exits.push_back({input.tile, exit.port.number, exit.arbiter});
            }
            if (const std::optional<Input> next = beyond(input, exit.port)) {
                if (next->tile != input.tile)
                    onward.path += "nsew"[static_cast<std::size_t>(exit.port.bundle)];
                open.emplace_back(*next, std::move(onward));
            } else if (const std::optional<StreamEnd> sink = end_of(input.tile, exit.port, false)) {
                onward.sink = *sink;
                arrivals.push_back(std::move(onward));
            } else if (exit.port.bundle == Bundle::control) {
                arrivals.push_back({.sink = {input.tile}, .is_control = true});
            }
        }
    }
    return arrivals;
}

}  // namespace aiestall::mlir
