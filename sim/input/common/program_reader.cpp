#include "sim/input/common/program_reader.h"

#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/kernel/language/program_builder.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

class ProgramReader {
public:
    ProgramReader(const Device& device, KernelFunction& function, Diagnostics& diagnostics)
        : device_(device),
          function_(function),
          diagnostics_(diagnostics),
          builder_(function.body, device) {}

    /// Returns whether all the items were good.
    bool read_items(const Node* list, const Scope& scope) {
        const std::size_t before = diagnostics_.error_count();
        for (const Node& item : items_of(list)) {
            builder_.visit(&item);
            diagnostics_.attempt([&] {
                if (!item.is_map()) return builder_.add_bundle(read_ops(item, scope), item.where);
                if (is_kept(item, scope)) read_block(item, scope);
            });
        }
        return diagnostics_.error_count() == before;
    }

private:
    std::vector<Operation> read_ops(const Node& item, const Scope& scope) {
        std::vector<Operation> ops;
        const std::string_view text = item.text;
        const std::size_t before = diagnostics_.error_count();
        for (std::size_t start = 0; start < text.size();) {
            const std::size_t end = std::min(text.find(';', start), text.size());
            const std::string_view op = trim(text.substr(start, end - start));
            start = end + 1;
            if (op.empty()) continue;
            const Location where = shifted(text_start(item), op.data() - text.data());
            diagnostics_.attempt([&] {
                ops.push_back(
                    parse_operation(substitute(op, scope, where), where, function_, device_));
            });
        }
        if (diagnostics_.error_count() != before) throw InputError();
        if (ops.empty()) {
            throw InputError(item.where, "expected ops here",
                             "a bundle is one line of text, as in: load a; load b; mac");
        }
        return ops;
    }

    static void check_shape(const Node& item) {
        const auto fail = [&](const char* problem) {
            throw InputError(item.where, problem,
                             "an item is {loop: N, do: [...]}, {loop: N, schedule: [...]}, "
                             "{every: N, do: [...]} or {if: $(...), do: [...]}");
        };
        const bool scheduled = item.find("schedule") != nullptr;
        if (scheduled == (item.find("do") != nullptr))
            fail("this item needs one 'do' or 'schedule'");
        if (item.find("loop") == nullptr && item.find("as") != nullptr) fail("'as' needs 'loop'");
        if (!scheduled && item.find("cycles") != nullptr) fail("'cycles' needs 'schedule'");
    }

    void read_block(const Node& item, const Scope& scope) {
        Fields fields(item, "a program item", keywords::kProgramItem, scope, diagnostics_);
        const auto passes = fields.integer<std::uint64_t>("loop", {0, kMaxCallCycles});
        const auto every = fields.integer<std::uint64_t>("every", {1, kMaxCallCycles});
        const auto counter = fields.read("as", read_text);
        if (counter && !is_identifier(*counter)) {
            diagnostics_.error(item.find("as")->where, "'as' must be a name",
                               "write it as in as: i");
        }
        fields.abandon_if_faulty();
        check_shape(item);

        if (every) builder_.open_every(*every, item.where);
        diagnostics_.attempt([&] {
            if (counter && passes > 0U) return read_counted(item, scope, *counter, *passes);
            if (counter) return;
            builder_.open_loop(passes.value_or(1), item.where);
            diagnostics_.attempt([&] { read_pass(item, scope); });
            builder_.close();
        });
        if (every) builder_.close();
    }

    // The passes are written out one by one, unless the first never looks at its number.
    void read_counted(const Node& item, const Scope& outer, const std::string& counter,
                      std::uint64_t passes) {
        Scope scope(&outer);
        builder_.open_unrolled(passes, item.where);
        for (std::uint64_t pass = 0; pass < passes; ++pass) {
            scope.define(counter, static_cast<std::int64_t>(pass));
            const bool good = diagnostics_.attempt([&] {
                builder_.visit(&item);
                read_pass(item, scope);
            });
            if (!good) break;
            if (pass == 0 && !scope.was_used(counter)) {
                builder_.reroll();
                break;
            }
        }
        builder_.close();
    }

    void read_pass(const Node& item, const Scope& scope) {
        const Node* listed = item.find("schedule");
        if (listed == nullptr) {
            read_items(item.find("do"), scope);
            return;
        }
        std::vector<Operation> ops;
        bool good = true;
        for (const Node& entry : items_of(listed)) {
            builder_.visit(&item);
            good &= diagnostics_.attempt([&] {
                for (Operation& op : read_ops(entry, scope)) ops.push_back(std::move(op));
            });
        }
        const Node* cycles = item.find("cycles");
        std::optional<std::uint64_t> length;
        if (cycles != nullptr) length = read_integer(*cycles, scope, {1, kMaxCallCycles});
        if (good)
            builder_.add_schedule(ops, length, cycles != nullptr ? cycles->where : item.where);
    }

    const Device& device_;
    KernelFunction& function_;
    Diagnostics& diagnostics_;
    ProgramBuilder builder_;
};

}  // namespace

void read_program(const Node* program, const Scope& scope, const Device& device,
                  KernelFunction& function, Diagnostics& diagnostics) {
    ProgramReader(device, function, diagnostics).read_items(program, scope);
}

}  // namespace aiestall
