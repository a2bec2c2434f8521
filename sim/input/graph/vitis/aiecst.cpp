#include "sim/input/graph/vitis/aiecst.h"

#include <algorithm>
#include <cstdio>
#include <set>
#include <span>

#include "sim/input/graph/vitis/area_group.h"
#include "sim/input/graph/yaml/subjects.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;

class Translator {
public:
    Translator(const Node& file, const Design& design, bool moves, Diagnostics& diagnostics)
        : file_(file),
          design_(design),
          subjects_(design),
          moves_(moves),
          diagnostics_(diagnostics),
          result_{map({}, file.where)} {}

    TranslatedConstraints run() {
        for (const Node& part : file_.children) {
            for (const Node& entry : part.children)
                diagnostics_.attempt([&] { read_entry(part.key, entry); });
        }
        return std::move(result_);
    }

private:
    void read_entry(const std::string& part, const Node& entry) {
        if (part == "GlobalConstraints") {
            for (const Node& group : each_of(&entry))
                entry.key == "areaGroup" ? read_area_group(group) : read_stamps(group);
        } else if (entry.key == "fifo_locations_records") {
            read_fifo_records(entry);
        } else if (const std::optional<Subject> near_end =
                       subjects_.kernel_port_across(entry.key)) {
            // The compiler lists a kernel's buffers under the far end of their net as well.
            for (const Node& rule : entry.children) {
                rule.key == "buffers" && near_end->kind == Subject::Kind::memory
                    ? locate(subjects_.name_of(*near_end), rule, *near_end)
                    : warn(rule.key_where, fmt::format("'{}' of '{}'", rule.key, entry.key));
            }
        } else if (!is_left_out(entry.key, entry.key_where)) {
            for (const Subject& subject : subjects_.find(entry.key, entry.key_where)) {
                for (const Node& rule : entry.children)
                    read_rule(subject, rule, member(&entry, rule.key + "_src_info"));
            }
        }
    }

    void warn(const Location& where, const std::string& what) {
        warn_of_unchecked(where, what, diagnostics_);
    }

    // The compiler's own DMA nodes and packet switches appear in the files that it writes.
    bool is_left_out(const std::string& name, const Location& where) {
        const bool may_switch_packets =
            name.find('*') == std::string::npos && !subjects_.has(name) && !moves_ &&
            std::ranges::any_of(design_.nets,
                                [](const Net& net) { return net.packet.has_value(); });
        if (name.find("._dma[") == std::string::npos && !may_switch_packets) return false;
        warn(where, "the constraint on '" + name + "'");
        return true;
    }

    void constrain(std::vector<std::pair<std::string, Node>> members, const Location& where) {
        result_.constraints.push_back(map(std::move(members), where));
    }

    void move(const std::string& part, const std::string& name, const std::string& key,
              Node value) {
        Node& entries = section(result_.overlay, part);
        if (key.empty()) {
            add(entries, name, std::move(value));
        } else {
            const Location where = value.where;
            add(entries, name, map({{key, std::move(value)}}, where));
        }
    }

    /// An `offset` counts from the bank if there is a `bankId`, and otherwise from the tile's
    /// memory.
    [[nodiscard]] Node location_of(const Node& node, bool in_memory_tile) const {
        Node location = map({}, node.where);
        const Node* bank = member(&node, "bankId");
        const Node* offset = member(&node, "offset");
        if (in_memory_tile && bank != nullptr && offset == nullptr) {
            add(location, "memory_tile_bank", number(integer(*bank), bank->where));
            return location;
        }
        if (in_memory_tile) {
            const MemoryShape& memory = design_.device.memory_tile.memory;
            add(location, "address",
                hex((bank != nullptr ? integer(*bank) * (memory.bytes / memory.banks) : 0) +
                        (offset != nullptr ? integer(*offset) : 0),
                    node.where));
            return location;
        }
        if (member(&node, "column") != nullptr || member(&node, "row") != nullptr)
            add(location, "tile", tile(tile_at(node), node.where));
        if (bank != nullptr) add(location, "bank", number(integer(*bank), bank->where));
        if (offset != nullptr)
            add(location, bank != nullptr ? "offset" : "address",
                number(integer(*offset), offset->where));
        return location;
    }

    /// Only the first of a repeated key moves something. The others are held against it.
    bool moves(const std::string& name) { return moves_ && moved_.insert(name).second; }

    /// Where the design has that half now, under the name of either end of its net.
    [[nodiscard]] std::optional<Tile> tile_now(const std::string& name, std::size_t half) const {
        std::vector<std::string> names{name};
        for (const Net& net : design_.nets) {
            if (!net.dma && design_.name(net.from) == name) names.push_back(design_.name(net.to));
        }
        for (const std::string& wanted : names) {
            for (const Placement& placement : design_.placements) {
                if (design_.name(placement.of) != wanted) continue;
                const Tile now =
                    placement.requests[std::min(half, placement.requests.size() - 1)].tile.value_or(
                        design_.tile_of(placement.of));
                return now.column != kOpenColumn ? std::optional(now) : std::nullopt;
            }
        }
        return {};
    }

    void hold_in_memory_tile(const std::string& name, const Node& place, const Subject& subject) {
        const Tile wanted = tile_at(place);
        if (moves_ || design_.shared_buffers[subject.terminal.node].is_open)
            return move("shared_buffers", name, "memory_tile", tile(wanted, place.where));
        const Tile own = design_.shared_buffers[subject.terminal.node].tile;
        if (own.column != wanted.column) {
            constrain({{"inside", text(name, place.where)},
                       {"columns", list({number(wanted.column, place.where)}, place.where)}},
                      place.where);
        } else if (own.row != wanted.row) {
            diagnostics_.add({place.where,
                              fmt::format("'{}' is in {}, but must be in row {}", name,
                                          tile_phrase(own), wanted.row),
                              "change its 'memory_tile'", Severity::error, "constraint"});
        }
    }

    void locate(const std::string& name, const Node& rule, const Subject& subject) {
        const bool in_memory_tile = subject.terminal.kind == Terminal::Kind::shared;
        Node locations = list({}, rule.key_where);
        for (const Node& item : each_of(&rule)) {
            locations.children.push_back(location_of(item, in_memory_tile));
            if (moves_ && !in_memory_tile && member(&item, "column") == nullptr) {
                if (const auto now = tile_now(name, locations.children.size() - 1))
                    add(locations.children.back(), "tile", tile(*now, item.where));
            }
            if (!in_memory_tile || member(&item, "column") == nullptr) continue;
            hold_in_memory_tile(name, item, subject);
        }
        if (moves(name)) return move("place", name, "", std::move(locations));
        constrain({{"at", text(name, rule.key_where)}, {"locations", std::move(locations)}},
                  rule.key_where);
    }

    void read_shim(const std::string& name, const Node& rule) {
        const Node& column = required(rule, "column");
        const Node* channel = member(&rule, "channel");
        if (moves(name)) {
            move("io", name, "column", column);
            if (channel != nullptr) move("io", name, "channel", *channel);
            return;
        }
        constrain({{"inside", text(name, rule.key_where)}, {"columns", list({column}, rule.where)}},
                  rule.key_where);
        if (channel != nullptr) add(result_.constraints.back(), "channel", *channel);
    }

    void read_relation(const Subject& subject, const Node& self, const Node& rule) {
        const bool is_negative = rule.key.starts_with("not_");
        const Location& where = rule.key_where;
        if (rule.key == "exclusive_colocated_ports") {
            Node names = list({self}, where);
            for (const Node& other : each_of(&rule)) names.children.push_back(other);
            return constrain({{"together", std::move(names)}, {"exclusive", text("true", where)}},
                             where);
        }
        for (Node other : each_of(&rule)) {
            if (is_left_out(other.text, other.where)) continue;
            if (rule.key.ends_with("_nodes")) {
                constrain({{is_negative ? "outside" : "inside", self}, {"tile_of", other}}, where);
                continue;
            }
            if (rule.key.ends_with("_memories"))
                other.text =
                    subjects_.name_of(subjects_.find(other.text, other.where).front()) + ".system";
            if (subject.kind == Subject::Kind::kernel) {
                constrain({{is_negative ? "outside" : "inside", other}, {"tile_of", self}}, where);
            } else if (is_negative) {
                constrain({{"apart", list({self, other}, where)}, {"halves", text("warn", where)}},
                          where);
            } else {
                constrain({{"together", list({self, other}, where)}}, where);
            }
        }
    }

    void read_rule(const Subject& subject, const Node& rule, const Node* origin) {
        const std::string name = subjects_.name_of(subject);
        const auto needs = [&](Subject::Kind kind, const char* what) {
            if (subject.kind == kind ||
                (kind == Subject::Kind::memory && subject.kind == Subject::Kind::fifo))
                return;
            throw InputError(rule.key_where,
                             fmt::format("'{}' is not {}, so it has no '{}'", name, what, rule.key),
                             "check the name");
        };
        if (rule.key == "tile" && subject.terminal.kind == Terminal::Kind::shared) {
            hold_in_memory_tile(name, rule, subject);
        } else if (rule.key == "tile") {
            needs(Subject::Kind::kernel, "a kernel");
            if (const Node* type = member(&rule, "tile_type");
                type != nullptr && type->text != "core")
                throw InputError(
                    type->where,
                    fmt::format("a kernel cannot run in a tile of type '{}'", type->text),
                    "write \"core\"");
            if (moves(name)) return move("kernels", name, "tile", tile(tile_at(rule), rule.where));
            constrain({{"inside", text(name, rule.key_where)},
                       {"tiles", list({tile(tile_at(rule), rule.where)}, rule.where)}},
                      rule.key_where);
            if (member(origin, "file") != nullptr && member(origin, "line") != nullptr) {
                add(result_.constraints.back(), "source",
                    text(text_at(*origin, "file") + ':' + text_at(*origin, "line"), origin->where));
            }
        } else if (rule.key == "shim") {
            needs(Subject::Kind::io, "an io");
            read_shim(name, rule);
        } else if (rule.key == "reserved_memory") {
            needs(Subject::Kind::kernel, "a kernel");
            locate(name + ".system", rule, subject);
        } else if (rule.key == "buffers" || rule.key == "memTileBufferInfo") {
            needs(Subject::Kind::memory, "a port with memory");
            locate(name, rule, subject);
        } else if (rule.key == "fifo_locations") {
            if (rule.children.size() != 1 || fifo_named_by(rule.children.front().text).empty())
                warn(rule.key_where, "the place of the FIFO at '" + name + "'");
        } else if (!rule.key.ends_with("_src_info")) {
            read_relation(subject, text(name, rule.key_where), rule);
        }
    }

    /// Our name for the DMA FIFO before the port that lists `record`; empty if the design has none.
    [[nodiscard]] std::string fifo_named_by(const std::string& record) const {
        for (const Node& entry : required(file_, "PortConstraints").children) {
            const std::span<const Node> records = each_of(member(&entry, "fifo_locations"));
            if (records.size() != 1 || records.front().text != record ||
                entry.key.find("._dma[") != std::string::npos)
                continue;
            const Terminal port = subjects_.find(entry.key, entry.key_where).front().terminal;
            for (const Net& net : design_.nets) {
                if (net.to == port && design_.has_dma_fifo(net))
                    return net.name + ".fifo." + design_.name(port);
            }
        }
        return {};
    }

    void read_fifo_records(const Node& records) {
        const Node* fifos = member(&records, "dma_fifos");
        if (member(&records, "stream_fifos") != nullptr)
            warn(required(records, "stream_fifos").key_where, "the place of switch FIFOs");
        if (fifos == nullptr) return;
        for (const Node& fifo : fifos->children) {
            const bool in_memory_tile =
                member(&fifo, "tile_type") != nullptr && text_at(fifo, "tile_type") == "mem";
            if (const std::string own = fifo_named_by(fifo.key); !own.empty() && !in_memory_tile) {
                locate(own, fifo, {Subject::Kind::fifo});
                continue;
            }
            Node location = location_of(fifo, in_memory_tile);
            const bool is_known =
                std::ranges::any_of(design_.reservations, [&](const Reservation& other) {
                    return other.requested.tile->column == tile_at(fifo).column &&
                           other.requested.tile->row == tile_at(fifo).row &&
                           other.bytes == integer_at(fifo, "size") * kWordBytes;
                });
            warn(fifo.key_where,
                 "the traffic of DMA FIFO '" + fifo.key + "', which keeps its memory,");
            if (is_known) continue;
            if (in_memory_tile) add(location, "memory_tile", tile(tile_at(fifo), fifo.where));
            add(location, "bytes", number(integer_at(fifo, "size") * kWordBytes, fifo.where));
            move("reserved", fifo.key, "", std::move(location));
        }
    }

    void read_area_group(const Node& group) {
        const auto is_unknown = [&](const Node& name) {
            return is_left_out(name.text, name.where);
        };
        for (Node& constraint :
             translate_area_group(group, design_, subjects_, is_unknown, diagnostics_))
            result_.constraints.push_back(std::move(constraint));
    }

    void read_stamps(const Node& group) {
        for (const Node& copy : each_of(&required(group, "stampedGraphs")))
            constrain({{"stamped", copy}, {"like", required(group, "referenceGraph")}}, copy.where);
    }

    const Node& file_;
    const Design& design_;
    Subjects subjects_;
    bool moves_;
    std::set<std::string> moved_;
    Diagnostics& diagnostics_;
    TranslatedConstraints result_;
};

}  // namespace

TranslatedConstraints translate_aiecst(const Node& file, const Design& design, bool moves,
                                       Diagnostics& diagnostics) {
    return Translator(file, design, moves, diagnostics).run();
}

}  // namespace aiestall
