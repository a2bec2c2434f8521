#include "sim/input/mlir/evaluate/host_sequence.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "sim/input/mlir/evaluate/interpreter.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptors.h"

namespace aiestall::mlir {
namespace {

bool writes_registers(const Op& op) {
    const auto names = {"aiex.npu.write32",    "aiex.npu.maskwrite32",
                        "aiex.npu.writebd",    "aiex.npu.writebdshimtile",
                        "aiex.npu.blockwrite", "aiex.npu.addresspatch"};
    return std::ranges::count(names, op.name) > 0;
}

class HostSequence final : public Interpreter {
public:
    HostSequence(ImageBuilder& builder, Flows& flows)
        : Interpreter(builder, false), device_(builder.image.device), flows_(flows) {}

    Host read(const Op& op) {
        Values arguments;
        for (const Terms parameter : op.arguments()) {
            const std::optional<ShapedType> type = find_type(parameter, "memref", op);
            arguments.push_back(type ? builder_.add_ddr_buffer(*type) : Value{});
        }
        if (op.regions.empty()) op.malformed("aie.runtime_sequence(%a: memref<64xi32>) { ... }");
        take_time(device_.host_launch_cycles, op);
        call(op, arguments, op);
        for (const auto& [channel, queue] : queues_) {
            if (queue.last != nullptr)
                program_.steps.push_back({step::AwaitTasks{channel},
                                          {},
                                          builder_.add_label(Host::kEndSite, queue.last->where)});
        }
        if (first_skipped_ != nullptr)
            builder_.diagnostics.warn(
                first_skipped_->where, "skipped",
                fmt::format("'{}' is skipped, as are all {} to registers", first_skipped_->spelling,
                            counted(skipped_, "direct write")),
                "they mostly set tracing up; a transfer that they start is not simulated");
        return {builder_.add_label("host", op.where), std::move(program_), !queues_.empty()};
    }

private:
    struct Configured {
        StreamEnd end;
        std::vector<Task> tasks;
        bool gives_token = false;
        std::size_t position = 0;  ///< In its channel's queue, from 1, when it was last started.
    };
    /// What a channel has been given, counted in the Image's tasks.
    struct Queue {
        std::size_t length = 0;
        std::size_t awaited = 0;
        std::deque<std::size_t> tokens;
        const Op* last = nullptr;
    };

    void execute(const Op& op) override {
        const std::string& name = op.name;
        if (name == "aiex.npu.dmamemcpynd") {
            Configured transfer = read_memcpy(op);
            write_descriptor(op);
            start(transfer, op);
        } else if (name == "aiex.npu.dmawait") {
            await_token(channel_named(op.attribute("symbol").value_or(op.terms), op), op);
        } else if (name == "aiex.npu.sync") {
            sync(op);
        } else if (name == "aiex.dmaconfiguretaskfor" || name == "aiex.dmaconfiguretask") {
            configure(op);
        } else if (name == "aiex.dmastarttask" || name == "aiex.dmaawaittask") {
            if (op.arguments().empty()) op.malformed("aiex.dma_start_task(%task)");
            Configured& task =
                configured_[builder_
                                .operand(op.arguments()[0], names_, Value::Kind::task, "a task", op)
                                .index];
            name == "aiex.dmastarttask" ? start(task, op) : await_task(task, op);
        } else if (name == "aiex.npu.rtpwrite") {
            write_rtp(op);
        } else if (name == "aiex.setlock") {
            if (op.arguments().size() != 2) op.malformed("aiex.set_lock(%lock, 1)");
            const LockId lock{
                builder_.operand(op.arguments()[0], names_, Value::Kind::lock, "a lock", op).index};
            const std::int64_t value = names_.integer(op.arguments()[1], 0, device_.lock_max_value,
                                                      "this lock's value", op);
            take_time(device_.host_write_cycles, op);
            add(step::Release{{{lock}, static_cast<int>(value)}}, op);
        } else if (writes_registers(op)) {
            if (skipped_++ == 0) first_skipped_ = &op;
            take_time(device_.host_write_cycles, op);
        } else if (name != "aiex.dmafreetask" && !is_ignored(op) &&
                   !bind_declaration(builder_, op, names_)) {
            if (name != "memref.getglobal") builder_.meet_unknown(op, names_, true);
            names_.define(op, {});
        }
    }

    template <class Action>
    void add(Action action, const Op& op) {
        spend(op, 3);
        program_.steps.push_back({std::move(action), {}, builder_.site_of(op)});
    }

    /// The firmware runs the sequence one operation after another, while transfers go on.
    void take_time(Cycle cycles, const Op& op) {
        if (cycles == 0) return;
        auto* last = program_.steps.empty()
                         ? nullptr
                         : std::get_if<step::Delay>(&program_.steps.back().action);
        if (last == nullptr)
            return program_.steps.push_back({step::Delay{cycles}, {}, builder_.site_of(op)});
        last->cycles += cycles;
    }
    /// All of a task but the write that pushes it.
    void write_descriptor(const Op& op) {
        take_time(device_.host_task_cycles -
                      std::min(device_.host_task_cycles, device_.host_write_cycles),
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
        // The outermost dimension repeats the descriptor, but only headers show where one ends.
        Transfer::Level iteration;
        if (transfer.packet || strides[0] == 0) {
            iteration = {sizes[0], strides[0] * transfer.element_bits / 32};
            transfer.levels.erase(transfer.levels.begin());
        }
        transfer.length = padded_size(transfer.levels);
        const StreamEnd end = channel_named(metadata, op);
        const Descriptor descriptor = DescriptorWriter(builder_, flows_, end).write(transfer, op);
        return {end, iterated(descriptor, iteration, iteration.size, op),
                op.flag("issue_token") || !end.is_source};
    }

    void configure(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        const bool is_named = op.name.ends_with("for");
        if (op.regions.size() != 1 || (!is_named && arguments.size() < 3))
            op.malformed("%t = aiex.dma_configure_task_for @in { aie.dma_bd(...) aie.end }");
        const StreamEnd end =
            is_named ? channel_named(op.terms, op)
                     : dma_end(builder_.tile_in(arguments[0], op), arguments[1], arguments[2], op);
        const std::uint64_t passes = 1 + op.integer("repeat_count", 0, INT32_MAX).value_or(0);
        names_.define(op, {{.kind = Value::Kind::task,
                            .index = static_cast<std::uint32_t>(configured_.size())}});
        configured_.push_back({end,
                               DescriptorWriter(builder_, flows_, end,
                                                is_named ? packet_named(op.terms) : std::nullopt)
                                   .read_chain(op.regions.front(), 0, passes, names_),
                               op.flag("issue_token")});
        for (const Task& task : configured_.back().tasks) spend(op, 3 * task.chain.size());
        write_descriptor(op);
    }

    void start(Configured& configured, const Op& op) {
        take_time(device_.host_write_cycles, op);
        if (flows_.is_for_tracing(configured.end)) return;
        const AgentId channel = builder_.endpoint(configured.end, op).agent;
        Queue& queue = queues_[channel];
        for (const Task& task : configured.tasks) {
            spend(op, 3 * task.chain.size());
            add(step::QueueTask{channel, task}, op);
            // A chain that loops is no transfer whose end could be awaited.
            queue.last = task.passes == kEndless ? nullptr : &op;
        }
        configured.position = queue.length += configured.tasks.size();
        if (configured.gives_token) queue.tokens.push_back(queue.length);
    }

    void await(AgentId channel, std::size_t position, const Op& op) {
        Queue& queue = queues_[channel];
        std::erase_if(queue.tokens, [&](std::size_t token) { return token <= position; });
        queue.awaited = std::max(queue.awaited, position);
        add(step::AwaitTasks{channel, queue.length - position}, op);
        take_time(device_.host_wait_cycles, op);
    }

    void warn_of_no_token(const StreamEnd& end, const Op& op) {
        builder_.diagnostics.warn(
            op.where, "no_token",
            fmt::format("no transfer on {} issues the token that this waits for",
                        builder_.name_of(end)),
            "here it waits for the transfer, but on the device it may never "
            "end; add issue_token = true");
    }

    void await_task(const Configured& task, const Op& op) {
        if (flows_.is_for_tracing(task.end)) return;
        if (task.position == 0)
            op.fail("this task is awaited before it is started", "put aiex.dma_start_task first");
        if (!task.gives_token) warn_of_no_token(task.end, op);
        await(builder_.endpoint(task.end, op).agent, task.position, op);
    }

    void await_token(const StreamEnd& end, const Op& op) {
        if (flows_.is_for_tracing(end)) return;
        const AgentId channel = builder_.endpoint(end, op).agent;
        const Queue& queue = queues_[channel];
        if (!queue.tokens.empty()) return await(channel, queue.tokens.front(), op);
        if (queue.awaited < queue.length) warn_of_no_token(end, op);
        if (queue.awaited < queue.length || !builder_.tasks_of(channel).empty())
            return await(channel, queue.length, op);
        // Tokens are counted as by a lock, and this one never comes.
        const LabelId token = builder_.add_label("the token of " + builder_.name_of(end), op.where);
        add(step::Acquire{{{builder_.image.locks.add({end.tile, 0, {}, token})}, 1}}, op);
    }

    void sync(const Op& op) {
        const auto field = [&](const char* key, std::int64_t most) {
            if (const std::optional<std::int64_t> value = op.integer(key, 0, most))
                return static_cast<int>(*value);
            op.malformed(
                "aiex.npu.sync {column = 0 : i32, row = 0 : i32, direction = 0 : i32, channel = 0 "
                ": i32}");
        };
        const StreamEnd end{device_.tile_at(field("column", device_.columns - 1),
                                            field("row", device_.memory_tile_rows + device_.rows)),
                            StreamEnd::Kind::dma, static_cast<unsigned>(field("channel", 15)),
                            field("direction", 1) == 1};
        if (skipped_ == 0 || builder_.endpoints.contains(end)) return await_token(end, op);
        builder_.diagnostics.warn(
            op.where, "skipped", fmt::format("this wait for {} is skipped", builder_.name_of(end)),
            "only a direct write to a register can have started that channel");
    }

    void write_rtp(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.size() != 3) op.malformed("aiex.npu.rtp_write(@buffer, 0, 42)");
        const Value buffer =
            builder_.operand(arguments[0], names_, Value::Kind::buffer, "a buffer", op);
        const MachineState::Cell cell{
            Value::Kind::buffer, buffer.index,
            kWordBytes * names_.integer(arguments[1], 0, INT32_MAX, "an index", op)};
        const Value value = arguments[2].empty() ? Value{} : names_.value(arguments[2].front(), op);
        if (written_.insert(cell).second) {
            builder_.first_cells[cell] = value;
        } else if (builder_.first_cells[cell] != value) {
            builder_.diagnostics.warn(
                op.where, "approximate",
                "this parameter is written a second time, and keeps its first value",
                "if a loop's bound or a branch depends on it, a hang that follows may not be real");
        }
        add(step::Delay{std::max(device_.host_write_cycles, 1U)}, op);
    }

    const Device& device_;
    Flows& flows_;
    MainProgram program_;
    std::vector<Configured> configured_;
    std::map<AgentId, Queue> queues_;
    std::set<MachineState::Cell> written_;
    std::size_t skipped_ = 0;
    const Op* first_skipped_ = nullptr;
};

}  // namespace

bool is_host_sequence(const Op& op) {
    if (op.name == "aie.runtimesequence" || op.name == "aiex.runtimesequence") return true;
    bool commands = false;
    if (op.name == "func.func" && !op.regions.empty())
        walk(op.regions.front(),
             [&](const Op& inner) { commands = commands || inner.name.starts_with("aiex."); });
    return commands;
}

void read_host_sequence(ImageBuilder& builder, Flows& flows, const Op& op) {
    builder.image.hosts.add(HostSequence(builder, flows).read(op));
}

}  // namespace aiestall::mlir
