#include "sim/kernel/language/listing.h"

#include <fmt/format.h>
#include <utility>

#include <array>

namespace aiestall {
namespace {

std::string text_of(const Function& function, const PointerOp& op) {
    const std::string& pointer = function.pointers[op.pointer].name;
    if (!op.is_access())
        return fmt::format("move {} {}={}", pointer,
                           op.kind == PointerOp::Kind::move_by ? "by" : "to", op.step);
    std::string text = fmt::format(
        "{} {} bytes={}", std::array{"load", "store", "gather"}[static_cast<std::size_t>(op.kind)],
        pointer, op.bytes);
    if (op.kind != PointerOp::Kind::gather && std::cmp_not_equal(op.step, op.bytes))
        text += fmt::format(" step={}", op.step);
    if (op.at != 0) text += fmt::format(" at={}", op.at);
    return op.delay == 0 ? text : fmt::format("{} delay={}", text, op.delay);
}

std::string text_of(const Function& function, const Instruction& step) {
    if (step.kind == Instruction::Kind::idle)
        return fmt::format("{} {}", step.vector_work ? "mac" : "nop", step.count);
    std::vector<std::string> ops;
    if (step.acquires) ops.push_back("acquire " + function.port_names[*step.acquires]);
    for (const StreamOp& op : step.stream_ops) {
        ops.push_back(fmt::format("{} {}{}", op.is_put ? "put" : "get",
                                  function.port_names[op.port],
                                  op.words > 1 ? fmt::format(" words={}", op.words) : ""));
    }
    for (const PointerOp& op : step.pointer_ops) ops.push_back(text_of(function, op));
    if (step.vector_work) ops.emplace_back("mac");
    if (step.releases) ops.push_back("release " + function.port_names[*step.releases]);
    return ops.empty() ? "nop" : fmt::to_string(fmt::join(ops, "; "));
}

}  // namespace

std::vector<ListedLine> lines_of(const Function& function) {
    std::vector<ListedLine> lines;
    for (std::size_t index = 0; index < function.disassembly.size(); ++index) {
        const DisassembledBundle& bundle = function.disassembly[index];
        if (!bundle.function.empty())
            lines.push_back(
                {function.disassembly.size(), 0, {}, bundle.function + ':', bundle.where});
        lines.push_back({index, 1, bundle.pc, bundle.text, bundle.where});
    }
    if (!lines.empty()) return lines;
    std::vector<std::size_t> block_ends;
    for (std::size_t index = 0; index < function.code.size(); ++index) {
        while (!block_ends.empty() && block_ends.back() == index) block_ends.pop_back();
        const Instruction& step = function.code[index];
        if (step.kind == Instruction::Kind::end_loop) {
            block_ends.pop_back();
            continue;
        }
        ListedLine& line = lines.emplace_back(
            ListedLine{.instruction = index, .depth = block_ends.size(), .where = step.where});
        if (step.kind == Instruction::Kind::loop || step.kind == Instruction::Kind::every) {
            const bool is_loop = step.kind == Instruction::Kind::loop;
            line.text = fmt::format("{} {}:", is_loop ? "loop" : "every", step.count);
            block_ends.push_back(is_loop ? SIZE_MAX : step.jump);
        } else {
            line.text = text_of(function, step);
            if (step.kind != Instruction::Kind::moves) line.pc = step.pc;
        }
    }
    return lines;
}

std::vector<std::string> listing_of(const Function& function) {
    std::vector<std::string> listing;
    for (const ListedLine& line : lines_of(function))
        listing.push_back(fmt::format("{:>6}  {:{}}{}", line.pc ? std::to_string(*line.pc) : "", "",
                                      2 * line.depth, line.text));
    return listing;
}

}  // namespace aiestall
