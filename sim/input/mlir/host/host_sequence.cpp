#include "sim/input/mlir/host/host_sequence.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/host/array_writes.h"
#include "sim/input/mlir/host/registers.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptor_limits.h"

namespace aiestall::mlir {
namespace {

class HostSequence final : public SequenceWalker {
public:
    HostSequence(ImageBuilder& builder, Flows& flows, const Blocks& body, const Launch& launch,
                 const Phase& phase)
        : SequenceWalker(builder, launch),
          hardware_(builder.image.device),
          flows_(flows),
          phase_(phase.number),
          program_(builder, flows),
          registers_(builder, flows, program_),
          writes_(builder, body, program_, registers_) {
        registers_.ddr_words = &ddr_words_;
        for (const Op& op : body.front().ops) {
            if (op.name == "aie.bdchain") bd_chains_[op.symbol()] = &op;
        }
        for (const auto& [place, set] : builder.descriptor_sets) {
            for (const unsigned id : set.ids) builder.resident_bds.emplace(place.first, id);
        }
    }

    std::vector<Observation> read(const Op& sequence) {
        program_.take_time(hardware_.host_launch_cycles, sequence);
        walk_launch();
        builder_.image.hosts.add(program_.finish(sequence));
        return std::move(program_.observations);
    }

private:
    struct Configured {
        StreamEnd end;
        std::vector<Task> tasks;
        std::vector<ControlTransfer> control;
        bool gives_token = false;
        bool is_started = false;
        std::vector<TakenDescriptors> descriptors;
        std::vector<unsigned> ids;  ///< Of its BDs, even once they are given back.

        void give_back() { std::ranges::for_each(descriptors, &TakenDescriptors::give_back); }
    };

    void loaded(const Op& /*op*/) override { ++loads_; }
    bool enters(const Op& /*sequence*/, const Values& /*arguments*/) override {
        free_all_tasks();
        return loads_ == phase_;
    }
    void start_again(const Op& sequence) override {
        free_all_tasks();
        if (loads_ == phase_) program_.start_again(sequence);
    }
    /// mlir-aie numbers the BDs of each sequence by themselves.
    void free_all_tasks() {
        for (; freed_ < configured_.size(); ++freed_) configured_[freed_].give_back();
    }

    void act(const Op& op) override {
        if (loads_ != phase_) return names_.define(op, {});
        spend(op, 3);
        if (transfer_or_wait(op)) return;
        if (writes_.read(op, names_, arguments())) return;
        const bool changes_nothing = op.name == "aiex.npu.createscratchpad" ||
                                     op.name == "aiex.syncscratchpadparametersfromhost" ||
                                     op.name == "aiex.npu.preempt" ||
                                     op.name.starts_with("aiex.dmabdpool");

        if (bind_declaration(builder_, op, names_)) return;
        if (!changes_nothing && !is_ignored(op)) builder_.meet_unknown(op, names_, true);
        names_.define(op, {});
    }

    bool transfer_or_wait(const Op& op) {
        const std::string& name = op.name;
        if (name == "aiex.npu.dmamemcpynd") {
            Configured transfer = read_memcpy(op);
            note_bd_of_memcpy(transfer, op);
            write_descriptor(op);
            start(transfer, op);
        } else if (name == "aiex.npu.dmawait") {
            program_.await_token(channel_named(op.attribute("symbol").value_or(op.terms), op), op);
        } else if (name == "aiex.npu.sync") {
            sync(op);
        } else if (name == "aiex.dmaconfiguretaskfor" || name == "aiex.dmaconfiguretask") {
            if (op.regions.size() != 1)
                op.malformed("%t = aiex.dma_configure_task_for @in { aie.dma_bd(...) aie.end }");
            configure(op, op.terms, op.regions.front(), names_);
        } else if (name == "aiex.dmastartbdchain" || name == "aiex.dmastartbdchainfor") {
            start_bd_chain(op);
        } else if (name == "aiex.dmastarttask") {
            start(task_in(op), op);
        } else if (name == "aiex.dmaawaittask") {
            Configured& task = task_in(op);
            if (!task.is_started)
                op.fail("this task is awaited before it is started",
                        "put aiex.dma_start_task first");
            program_.await_token(task.end, op);
            task.give_back();
        } else if (name == "aiex.dmafreetask") {
            task_in(op).give_back();
        } else if (name == "aiex.npu.pushqueue") {
            push_queue(op);
        } else {
            return false;
        }
        return true;
    }

    Configured& task_in(const Op& op) {
        if (op.arguments().empty()) op.malformed("aiex.dma_start_task(%task)");
        return configured_
            [builder_.operand(op.arguments()[0], names_, Value::Kind::task, "a task", op).index];
    }

    /// All of a task but the write that pushes it.
    void write_descriptor(const Op& op) {
        program_.take_time(hardware_.host_task_cycles -
                               std::min(hardware_.host_task_cycles, hardware_.host_write_cycles),
                           op);
    }

    StreamEnd channel_named(Terms terms, const Op& op) {
        const Term* symbol = first_of(terms, Term::Kind::symbol);
        const std::string_view name = symbol != nullptr ? symbol->text : "";
        const auto found = builder_.shim_channels.find(name);
        if (found != builder_.shim_channels.end() && found->second.kind == StreamEnd::Kind::dma) {
            static_cast<void>(builder_.endpoint(found->second, op));
            return found->second;
        }
        std::vector<std::string> names;
        for (const auto& entry : builder_.shim_channels) names.push_back(entry.first);
        op.fail(fmt::format("'{}' is no shim allocation, and no FIFO with a shim DMA", name),
                suggest(name, names, "shim channels"));
    }

    /// The header that the allocation which `terms` name gives its transfers.
    [[nodiscard]] std::optional<unsigned> packet_named(Terms terms) const {
        const Term* symbol = first_of(terms, Term::Kind::symbol);
        const auto found = builder_.shim_packet_ids.find(symbol != nullptr ? symbol->text : "");
        return found != builder_.shim_packet_ids.end() ? std::optional(found->second)
                                                       : std::nullopt;
    }

    Configured read_memcpy(const Op& op) {
        const Term* brackets = group_in(op.terms, '(');
        const Terms all = brackets != nullptr ? Terms(brackets->children) : Terms();
        const Term* offsets = group_in(all, '[');
        const std::size_t at = offsets != nullptr ? offsets - all.data() : 0;
        if (at == 0 || at + 2 >= all.size() || !all[at + 1].is_group('[') ||
            !all[at + 2].is_group('['))
            op.malformed(
                "aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {metadata = @in} "
                ": memref<64xi32>");
        const std::vector<std::int64_t> starts = read_numbers(all[at], names_, op);
        const std::vector<std::int64_t> sizes = read_numbers(all[at + 1], names_, op);
        std::vector<std::int64_t> strides = read_numbers(all[at + 2], names_, op);
        if (strides.size() + 1 == sizes.size()) strides.push_back(1);
        if (starts.size() != 4 || sizes.size() != 4)
            op.fail("this transfer does not have four offsets and four sizes",
                    "fill up with 0 and 1 in front");

        Transfer transfer{builder_.operand(all.subspan(at - 1), names_, Value::Kind::ddr,
                                           "an argument of the sequence", op),
                          memref_in(op.types(), op).element_bits,
                          0,
                          0,
                          zip_levels(sizes, strides, op),
                          find_packet_id(all, op)};
        const Terms metadata = op.attribute("metadata").value_or(Terms());
        if (!transfer.packet) transfer.packet = packet_named(metadata);
        for (std::size_t level = 0; level < starts.size(); ++level)
            transfer.offset += starts[level] * strides[level] % (std::int64_t{1} << 40U);
        const StreamEnd end = channel_named(metadata, op);
        transfer.burst = read_burst(op);
        check_fields(builder_, end, transfer, op);
        // The outermost dimension repeats the descriptor, but only headers show where one ends.
        Transfer::Level iteration;
        if (transfer.packet || strides[0] == 0) {
            iteration = {sizes[0], strides[0] * transfer.element_bits / 32};
            transfer.levels.erase(transfer.levels.begin());
        }
        transfer.length = padded_size(transfer.levels);
        DescriptorWriter writer(builder_, flows_, end);
        const Descriptor descriptor = writer.write(transfer, op);
        return {end, iterated(descriptor, iteration, iteration.size, op), writer.control_transfers,
                op.flag("issue_token") || !end.is_source};
    }

    void note_bd_of_memcpy(Configured& transfer, const Op& op) {
        const std::optional<std::int64_t> id = op.integer("id", 0, INT32_MAX);
        if (!id || !check_descriptor_id(builder_, transfer.end, *id, op)) return;
        write_bd(transfer, static_cast<unsigned>(*id), op);
        note_chain(builder_, transfer.end.tile, transfer.ids.back(), transfer.tasks);
    }

    /// A channel reads a BD only when its task's turn comes.
    void write_bd(Configured& task, unsigned id, const Op& op) {
        task.ids.push_back(id);
        registers_.forget_bd(task.end.tile, id);
        const auto earlier = queued_bds_.extract({task.end.tile, id});
        if (earlier && earlier.mapped().second == program_.waits())
            builder_.diagnostics.warn(
                op.where, "bd_reused",
                fmt::format("this writes over the descriptor {}, which the transfer in line {} may "
                            "still be queued with",
                            id, earlier.mapped().first->where.line),
                "the device would then run this transfer twice; give it another id, or wait in "
                "between");
    }

    /// `channel` has the name of a shim's, or `(%tile, MM2S, 0)`.
    Configured& configure(const Op& op, Terms channel, const Blocks& chain, Names& scope) {
        const bool is_named = op.name.ends_with("for");
        const Term* brackets = group_in(channel, '(');
        const std::vector<Terms> parts =
            split(brackets != nullptr ? Terms(brackets->children) : Terms());
        if (!is_named && parts.size() < 3)
            op.malformed(
                "%t = aiex.dma_configure_task(%shim, MM2S, 0) { aie.dma_bd(...) aie.end }");
        const StreamEnd end = is_named
                                  ? channel_named(channel, op)
                                  : dma_end(builder_.tile_in(parts[0], op), parts[1], parts[2], op);
        const std::uint64_t passes =
            1 + number(op, after(op.terms, "repeat"), "repeat_count", INT32_MAX).value_or(0);
        check_passes(builder_, passes, op);
        DescriptorWriter writer(builder_, flows_, end,
                                is_named ? packet_named(channel) : find_packet_id(channel, op));
        writer.writes_a_task = true;
        Configured task{end, writer.read_chain(chain, 0, passes, scope), writer.control_transfers,
                        op.flag("issue_token")};
        walk(chain, [&](const Op& bd) {
            if (bd.name != "aie.dmabd") return;
            for (const unsigned id :
                 task.descriptors.emplace_back(take_descriptor(builder_, end, bd)).ids) {
                write_bd(task, id, bd);
                if (task.descriptors.size() == 1) note_chain(builder_, end.tile, id, task.tasks);
            }
        });
        for (const Task& part : task.tasks) spend(op, 3 * part.chain.size());
        write_descriptor(op);
        names_.define(op, {{.kind = Value::Kind::task,
                            .index = static_cast<std::uint32_t>(configured_.size())}});
        return configured_.emplace_back(std::move(task));
    }

    void start_bd_chain(const Op& op) {
        const auto chain = bd_chains_.find(op.symbol());
        const std::optional<Terms> channel =
            after(op.types(), op.name.ends_with("for") ? "for" : "on");
        if (chain == bd_chains_.end() || chain->second->regions.size() != 1 || !channel ||
            chain->second->arguments().size() != op.arguments().size())
            op.malformed("%t = aiex.dma_start_bd_chain_for @chain(%a) : (memref<64xi32>) for @in");
        Names scope(&builder_.names);
        const std::vector<Terms> parameters = chain->second->arguments();
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (!parameters[index].empty() && !op.arguments()[index].empty())
                scope.define(parameters[index].front().text,
                             names_.value(op.arguments()[index].front(), op));
        }
        start(configure(op, *channel, chain->second->regions.front(), scope), op);
    }

    void start(Configured& task, const Op& op) {
        program_.take_time(hardware_.host_write_cycles, op);
        for (const Task& part : task.tasks) spend(op, 3 * part.chain.size());
        registers_.start(task.end, task.tasks, task.control, task.gives_token, op);
        task.is_started = true;
        if (const auto last = last_pushes_.find(task.end);
            last != last_pushes_.end() && last->second == program_.waits()) {
            for (const unsigned id : task.ids)
                queued_bds_[{task.end.tile, id}] = {&op, program_.waits()};
        }
        last_pushes_[task.end] = program_.waits();
    }

    /// From `operand` if there is one, as since July 2026, and else from the attribute `key`.
    [[nodiscard]] std::optional<std::int64_t> number(const Op& op, std::optional<Terms> operand,
                                                     const char* key, std::int64_t most) const {
        return operand ? names_.integer(*operand, 0, most, key, op) : op.integer(key, 0, most);
    }
    void push_queue(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        const std::optional<std::int64_t> id =
            number(op, after(op.terms, "bd_id"), "bd_id", INT32_MAX);
        if (arguments.size() != 3 || arguments[2].size() != 3 || !id)
            op.malformed(
                "aiex.npu.push_queue(0, 1, MM2S : 0) {bd_id = 0 : i32, issue_token = false, "
                "repeat_count = 0 : i32}");
        const Tile tile = hardware_.tile_at(
            static_cast<int>(integer_in(arguments[0], 0, hardware_.columns - 1, "a column", op)),
            static_cast<int>(integer_in(arguments[1], 0,
                                        hardware_.memory_tile_rows + hardware_.rows, "a row", op)));
        const std::uint64_t passes =
            1 + number(op, after(op.terms, "repeat"), "repeat_count", INT32_MAX).value_or(0);
        check_passes(builder_, passes, op);
        program_.take_time(hardware_.host_write_cycles, op);
        registers_.push(dma_end(tile, arguments[2], arguments[2].last(1), op),
                        static_cast<unsigned>(*id), passes, op.flag("issue_token"), op);
    }

    void sync(const Op& op) {
        const auto field = [&](std::size_t position, const char* key, std::int64_t most,
                               std::optional<int> otherwise = {}) {
            if (const std::optional<std::int64_t> value =
                    number(op, op.argument(position), key, most))
                return static_cast<int>(*value);
            if (!otherwise)
                op.malformed(
                    "aiex.npu.sync {column = 0 : i32, row = 0 : i32, direction = 0 : i32, channel "
                    "= 0 : i32}");
            return *otherwise;
        };
        const int top = static_cast<int>(hardware_.memory_tile_rows + hardware_.rows);
        const int column = field(0, "column", hardware_.columns - 1);
        const int row = field(1, "row", top);
        const int rows = std::max(field(5, "row_num", top + 1 - row, 1), 1);
        const int tiles =
            rows *
            std::max(field(4, "column_num", static_cast<int>(hardware_.columns) - column, 1), 1);
        for (int index = 0; index < tiles; ++index) {
            const StreamEnd end{
                hardware_.tile_at(column + index / rows, row + index % rows), StreamEnd::Kind::dma,
                static_cast<unsigned>(field(3, "channel", 15)), field(2, "direction", 1) == 1};
            if (!registers_.is_unfed(end)) {
                program_.await_token(end, op);
            } else if (!flows_.is_for_tracing(end)) {
                builder_.omit(
                    op,
                    fmt::format("this waits for {}, to which no flow of data leads",
                                builder_.name_of(end)),
                    "add the flow, or give the file in which a trace or a control port feeds it",
                    Omission::Matters::always);
            }
        }
    }

    const Device& hardware_;
    Flows& flows_;
    std::size_t phase_;
    std::size_t loads_ = 0;
    HostProgram program_;
    Registers registers_;
    ArrayWrites writes_;
    std::map<std::string_view, const Op*> bd_chains_;
    std::vector<Configured> configured_;
    std::size_t freed_ = 0;
    // With the host's count of waits at that time: each channel's last push, and the BDs of
    // transfers that were pushed behind another.
    std::map<StreamEnd, std::size_t> last_pushes_;
    std::map<std::pair<Tile, unsigned>, std::pair<const Op*, std::size_t>> queued_bds_;
};

}  // namespace

std::vector<Observation> read_host_sequence(ImageBuilder& builder, Flows& flows, const Blocks& body,
                                            const Launch& launch, const Phase& phase) {
    return HostSequence(builder, flows, body, launch, phase).read(*launch.sequence);
}

}  // namespace aiestall::mlir
