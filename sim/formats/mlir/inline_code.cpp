#include "sim/formats/mlir/inline_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "sim/design/program_builder.h"

namespace aiestall::mlir {
namespace {

class InlineScheduler {
public:
    InlineScheduler(Chip& chip, const Core& core)
        : chip_(chip), image_(chip.image), core_(core), builder_(code_.function, image_.device) {}

    InlineCode run(std::span<const Deed> deeds) {
        add(deeds);
        return std::move(code_);
    }

private:
    using Slopes = decltype(Affine::slopes);

    /// A pointer for each port and each way of moving through it.
    struct Walker {
        PointerIndex pointer = 0;
        std::int64_t bytes = 0;
    };

    void add(std::span<const Deed> deeds) {
        for (const Deed& deed : deeds) {
            note({deed.op->where.line, deed.op->where.column,
                  static_cast<std::int64_t>(deed.passes)});
            if (deed.kind == Deed::Kind::loop) {
                add_loop(deed);
            } else if (deed.kind == Deed::Kind::work) {
                emit({.kind = deed.op->name.starts_with("arith.") ? Operation::Kind::nop
                                                                  : Operation::Kind::mac},
                     deed);
            } else if (deed.kind == Deed::Kind::transfer) {
                const StreamPort& port = image_.stream_ports[deed.port];
                emit({.kind = port.is_output ? Operation::Kind::put : Operation::Kind::get,
                      .port =
                          port_for({.stream = deed.port}, image_.labels[port.label].member, deed),
                      .on_cascade = port.is_cascade},
                     deed);
            } else {
                add_access(deed);
            }
        }
    }

    void note(std::initializer_list<std::int64_t> values) {
        code_.fingerprint.insert(code_.fingerprint.end(), values);
    }

    void emit(Operation op, const Deed& deed) {
        op.where = deed.op->where;
        note({static_cast<std::int64_t>(op.kind), op.port, op.pointer_op.pointer, op.pointer_op.at,
              op.pointer_op.step, op.pointer_op.bytes});
        builder_.visit(&tokens_.emplace_back());
        builder_.add_bundle({op}, deed.op->where);
    }

    PortIndex port_for(const Binding& binding, const std::string& name, const Deed& deed) {
        const auto [known, is_new] =
            ports_.try_emplace({binding.ring, binding.ahead, binding.stream}, code_.ports.size());
        if (is_new) {
            if (ports_.size() > limits::kInlineKernels)
                deed.op->fail("this inline code uses too many buffers", "move it into a function");
            code_.ports.push_back(binding);
            code_.function.port_names.push_back(name);
        }
        return known->second;
    }

    void add_access(const Deed& deed) {
        const Place& place = deed.places.front();
        const Ring& ring = core_.program.rings[place.ring];
        const std::int64_t size = image_.regions[ring.regions.front()].bytes;
        const std::string& name = image_.labels[ring.port].member;
        const PortIndex port = port_for({place.ring, place.ahead}, name, deed);
        Affine offset = deed.offset.value_or(Affine{});
        Wide least = offset.constant;
        Wide most = offset.constant;
        for (std::size_t level = 0; level < offset.slopes.size(); ++level) {
            if (passes_[level] == 0) offset.slopes[level] = 0;
            (offset.slopes[level] < 0 ? least : most) +=
                Wide{offset.slopes[level]} * (passes_[level] - 1);
        }
        if (least < 0 || most + deed.bytes > size)
            chip_.diagnostics.warn(deed.op->where, "out_of_range",
                                   fmt::format("this access goes outside '{}'", name),
                                   fmt::format("that has {} bytes; here the address wraps", size));

        std::vector<Pointer>& pointers = code_.function.pointers;
        const auto [walker, is_new] = walkers_.try_emplace(
            {port, offset.slopes}, Walker{static_cast<PointerIndex>(pointers.size()), size});
        if (is_new) pointers.push_back({name, port, 0, true});
        if (pointers.size() > limits::kInlineKernels)
            deed.op->fail("this inline code has too many strides", "move it into a function");
        const PointerOp::Kind kind = deed.kind == Deed::Kind::store ? PointerOp::Kind::store
                                     : deed.offset                  ? PointerOp::Kind::load
                                                                    : PointerOp::Kind::gather;
        note({size});
        emit({.kind = Operation::Kind::pointer,
              .pointer_op = {.kind = kind,
                             .pointer = walker->second.pointer,
                             .bytes = static_cast<Bytes>(std::min<std::int64_t>(deed.bytes, size)),
                             .at = static_cast<std::int32_t>(wrap(offset.constant, size))},
              .port = port},
             deed);
    }

    void move_pointers(const Deed& loop, Wide passes) {
        for (const auto& [key, walker] : walkers_) {
            const auto step =
                static_cast<std::int32_t>(key.second[loop.level] * passes % walker.bytes);
            if (step == 0) continue;
            emit({.kind = Operation::Kind::pointer,
                  .pointer_op = {.kind = PointerOp::Kind::move_by,
                                 .pointer = walker.pointer,
                                 .step = step},
                  .port = key.first},
                 loop);
        }
    }

    void add_loop(const Deed& loop) {
        passes_[loop.level] = loop.passes;
        builder_.open_loop(loop.passes, loop.op->where);
        const std::size_t before = tokens_.size();
        add(loop.body);
        const bool is_empty = tokens_.size() == before;
        if (!is_empty) move_pointers(loop, 1);
        builder_.close();
        note({-1});
        if (!is_empty) move_pointers(loop, -Wide{loop.passes});
        passes_[loop.level] = 0;
    }

    Chip& chip_;
    const Image& image_;
    const Core& core_;
    InlineCode code_;
    ProgramBuilder builder_;
    std::deque<char> tokens_;  // Their addresses tell the builder's items apart.
    std::map<std::tuple<RingId, std::uint32_t, StreamPortId>, PortIndex> ports_;
    std::map<std::pair<PortIndex, Slopes>, Walker> walkers_;
    std::array<std::uint64_t, limits::kLoopNesting> passes_{};  // Of the loops that are open here.
};

}  // namespace

InlineCode schedule_inline(Chip& chip, const Core& core, std::span<const Deed> deeds) {
    return InlineScheduler(chip, core).run(deeds);
}

}  // namespace aiestall::mlir
