#include "sim/kernel/language/operation_count.h"

#include <algorithm>
#include <numeric>

namespace aiestall {

std::uint64_t sum_over_calls(const Function& function, std::uint64_t calls,
                             const std::function<std::uint64_t(const Instruction&)>& weight) {
    const auto capped = [](Wide value) {
        return static_cast<std::uint64_t>(std::min(value, Wide{1} << 62));
    };
    struct Block {
        std::uint64_t passes = 1;
        std::uint64_t interval = 1;  // It runs on every such call.
        std::size_t end = SIZE_MAX;  // Of an `every`, which has no closing instruction.
    };
    std::vector<Block> blocks(1);
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < function.code.size(); ++index) {
        while (blocks.back().end == index) blocks.pop_back();
        const Instruction& instruction = function.code[index];
        const Block outer = blocks.back();
        if (instruction.kind == Instruction::Kind::loop) {
            blocks.push_back({capped(Wide{outer.passes} * instruction.count), outer.interval});
        } else if (instruction.kind == Instruction::Kind::every) {
            const std::uint64_t factor =
                instruction.count / std::gcd(outer.interval, instruction.count);
            blocks.push_back(
                {outer.passes, capped(Wide{outer.interval} * factor), instruction.jump});
        } else if (instruction.kind == Instruction::Kind::end_loop) {
            blocks.pop_back();
        } else {
            const Wide times = capped(Wide{outer.passes} * (calls / outer.interval));
            sum = capped(sum + times * weight(instruction));
        }
    }
    return sum;
}

}  // namespace aiestall
