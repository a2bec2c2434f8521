#include "sim/input/mlir/evaluate/inline_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "sim/kernel/language/program_builder.h"

namespace aiestall::mlir {
namespace {

class InlineScheduler {
public:
    InlineScheduler(ImageBuilder& builder, const Core& core)
        : builder_(builder),
          image_(builder.image),
          core_(core),
          program_(code_.function, image_.device) {}

    InlineCode run(std::span<const Effect> effects) {
        add(effects);
        return std::move(code_);
    }

private:
    using Slopes = decltype(Affine::slopes);

    /// A pointer for each port and each way of moving through it.
    struct Walker {
        PointerIndex pointer = 0;
        std::int64_t bytes = 0;
    };

    void add(std::span<const Effect> effects) {
        for (const Effect& effect : effects) {
            note({effect.op->where.line, effect.op->where.column,
                  static_cast<std::int64_t>(effect.passes)});
            if (effect.kind == Effect::Kind::loop) {
                add_loop(effect);
            } else if (effect.kind == Effect::Kind::work) {
                emit({.kind = effect.op->name.starts_with("arith.") ? Operation::Kind::nop
                                                                    : Operation::Kind::mac},
                     effect);
            } else if (effect.kind == Effect::Kind::transfer) {
                const StreamPort& port = image_.stream_ports[effect.port];
                emit({.kind = port.is_output ? Operation::Kind::put : Operation::Kind::get,
                      .port = port_for({.stream = effect.port}, image_.labels[port.label].member,
                                       effect),
                      .on_cascade = port.is_cascade},
                     effect);
            } else {
                add_access(effect);
            }
        }
    }

    void note(std::initializer_list<std::int64_t> values) {
        code_.fingerprint.insert(code_.fingerprint.end(), values);
    }

    void emit(Operation op, const Effect& effect) {
        op.where = effect.op->where;
        note({static_cast<std::int64_t>(op.kind), op.port, op.pointer_op.pointer, op.pointer_op.at,
              op.pointer_op.step, op.pointer_op.bytes});
        program_.visit(&tokens_.emplace_back());
        program_.add_bundle({op}, effect.op->where);
    }

    PortIndex port_for(const Binding& binding, const std::string& name, const Effect& effect) {
        const auto [known, is_new] =
            ports_.try_emplace({binding.ring, binding.ahead, binding.stream}, code_.ports.size());
        if (is_new) {
            if (ports_.size() > limits::kInlineKernels)
                effect.op->fail("this inline code uses too many buffers",
                                "move it into a function");
            code_.ports.push_back(binding);
            code_.function.port_names.push_back(name);
        }
        return known->second;
    }

    void add_access(const Effect& effect) {
        const Place& place = effect.places.front();
        const Ring& ring = core_.program.rings[place.ring];
        const std::int64_t size = image_.regions[ring.regions.front()].bytes;
        const std::string& name = image_.labels[ring.port].member;
        const PortIndex port = port_for({place.ring, place.ahead}, name, effect);
        Affine offset = effect.offset.value_or(Affine{});
        Wide least = offset.constant;
        Wide most = offset.constant;
        for (std::size_t level = 0; level < offset.slopes.size(); ++level) {
            if (passes_[level] == 0) offset.slopes[level] = 0;
            (offset.slopes[level] < 0 ? least : most) +=
                Wide{offset.slopes[level]} * (passes_[level] - 1);
        }
        if (least < 0 || most + effect.bytes > size)
            builder_.diagnostics.warn(
                effect.op->where, "out_of_range",
                fmt::format("this access goes outside '{}'", name),
                fmt::format("that has {} bytes; here the address wraps", size));

        std::vector<Pointer>& pointers = code_.function.pointers;
        const auto [walker, is_new] = walkers_.try_emplace(
            {port, offset.slopes}, Walker{static_cast<PointerIndex>(pointers.size()), size});
        if (is_new) pointers.push_back({name, port, 0, true});
        if (pointers.size() > limits::kInlineKernels)
            effect.op->fail("this inline code has too many strides", "move it into a function");
        const PointerOp::Kind kind = effect.kind == Effect::Kind::store ? PointerOp::Kind::store
                                     : effect.offset                    ? PointerOp::Kind::load
                                                                        : PointerOp::Kind::gather;
        note({size});
        emit(
            {.kind = Operation::Kind::pointer,
             .pointer_op = {.kind = kind,
                            .pointer = walker->second.pointer,
                            .bytes = static_cast<Bytes>(std::min<std::int64_t>(effect.bytes, size)),
                            .at = static_cast<std::int32_t>(wrap(offset.constant, size))},
             .port = port},
            effect);
    }

    void move_pointers(const Effect& loop, Wide passes) {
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

    void add_loop(const Effect& loop) {
        passes_[loop.level] = loop.passes;
        program_.open_loop(loop.passes, loop.op->where);
        const std::size_t before = tokens_.size();
        add(loop.body);
        const bool is_empty = tokens_.size() == before;
        if (!is_empty) move_pointers(loop, 1);
        program_.close();
        note({-1});
        if (!is_empty) move_pointers(loop, -Wide{loop.passes});
        passes_[loop.level] = 0;
    }

    ImageBuilder& builder_;
    const Image& image_;
    const Core& core_;
    InlineCode code_;
    ProgramBuilder program_;
    std::deque<char> tokens_;  // Their addresses tell the builder's items apart.
    std::map<std::tuple<RingId, std::uint32_t, StreamPortId>, PortIndex> ports_;
    std::map<std::pair<PortIndex, Slopes>, Walker> walkers_;
    std::array<std::uint64_t, limits::kLoopNesting> passes_{};  // Of the loops that are open here.
};

}  // namespace

InlineCode schedule_inline(ImageBuilder& builder, const Core& core,
                           std::span<const Effect> effects) {
    return InlineScheduler(builder, core).run(effects);
}

}  // namespace aiestall::mlir
