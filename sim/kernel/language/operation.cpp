#include "sim/kernel/language/operation.h"

#include <bit>
#include <map>

#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

/// An op's words: a verb, operands, and `key=value` options.
class OperationParser {
public:
    OperationParser(std::string_view text, const Location& where, const KernelFunction& function,
                    const Device& device)
        : function_(function), device_(device), op_{.where = where} {
        split(text);
    }

    Operation parse() {
        if (verb_ == "load") return access(PointerOp::Kind::load);
        if (verb_ == "store") return access(PointerOp::Kind::store);
        if (verb_ == "gather") return access(PointerOp::Kind::gather);
        if (verb_ == "move") return move();
        if (verb_ == "acquire") return lock(Operation::Kind::acquire);
        if (verb_ == "release") return lock(Operation::Kind::release);
        if (verb_ == "mac") return idle(Operation::Kind::mac);
        if (verb_ == "nop") return idle(Operation::Kind::nop);
        if (verb_ == "get") return stream(Operation::Kind::get);
        if (verb_ == "put") return stream(Operation::Kind::put);
        fail(fmt::format("unknown op '{}'", verb_),
             suggest(verb_,
                     {"load", "store", "gather", "move", "get", "put", "acquire", "release", "mac",
                      "nop"},
                     "ops"));
    }

private:
    [[noreturn]] void fail(std::string problem, std::string hint) const {
        throw InputError(op_.where, std::move(problem), std::move(hint));
    }

    static std::string next_word(std::string_view& text) {
        const std::size_t end = std::min(text.find_first_of(" \t\n="), text.size());
        std::string word(text.substr(0, end));
        text = trim(text.substr(end));
        return word;
    }

    void split(std::string_view text) {
        text = trim(text);
        if (text.find(',') != std::string_view::npos) {
            fail("an op holds no comma",
                 "join the ops of a bundle with ';', as in: load a; load b");
        }
        verb_ = fold(next_word(text));
        while (!text.empty()) {
            std::string word = next_word(text);
            if (!text.starts_with('=')) {
                operands_.push_back(std::move(word));
                continue;
            }
            text = trim(text.substr(1));
            if (!options_.try_emplace(fold(word), next_word(text)).second) {
                fail(fmt::format("'{}=' is given twice", word), "keep one");
            }
        }
    }

    void expect(std::size_t operands, const std::vector<std::string>& options,
                std::string_view example) const {
        if (operands_.size() != operands) {
            fail(fmt::format("'{}' takes {}, not {}", verb_, counted(operands, "operand"),
                             operands_.size()),
                 fmt::format("write it as '{}', and join the ops of a bundle with ';'", example));
        }
        for (const auto& option : options_) {
            if (std::ranges::count(options, option.first) > 0) continue;
            fail(fmt::format("'{}' has no option '{}'", verb_, option.first),
                 suggest(option.first, options, "options"));
        }
    }

    [[nodiscard]] std::int64_t number(const std::string& what, const std::string& text,
                                      std::int64_t least, std::int64_t most) const {
        const std::optional<std::int64_t> value = parse_integer(text);
        if (!value) {
            fail(fmt::format("{} must be a whole number, not '{}'", what, text),
                 "an expression goes in $(...)");
        }
        if (*value < least || *value > most) {
            fail(fmt::format("{} is out of range: {}", what, *value),
                 fmt::format("it runs from {} to {}", least, most));
        }
        return *value;
    }

    [[nodiscard]] std::int32_t option(const std::string& key, std::int64_t fallback,
                                      std::int64_t least = -kMaxPointerStep,
                                      std::int64_t most = kMaxPointerStep) const {
        const auto found = options_.find(key);
        return static_cast<std::int32_t>(
            found == options_.end() ? fallback : number(key + '=', found->second, least, most));
    }

    void resolve_pointer() {
        const std::vector<Pointer>& pointers = function_.body.pointers;
        const auto found = std::ranges::find(pointers, operands_[0], &Pointer::name);
        if (found == pointers.end() && function_.find_port(operands_[0])) {
            fail(fmt::format("'{}' has no memory, so '{}' cannot use it", operands_[0], verb_),
                 "a stream or a cascade takes 'get' or 'put'");
        }
        if (found == pointers.end()) {
            fail(fmt::format("unknown pointer '{}'", operands_[0]),
                 suggest(operands_[0], names_of(pointers), "pointers"));
        }
        op_.kind = Operation::Kind::pointer;
        op_.port = found->port;
        op_.pointer_op.pointer = static_cast<PointerIndex>(found - pointers.begin());
    }

    [[nodiscard]] const Port& resolve_port() {
        const std::optional<PortIndex> port = function_.find_port(operands_[0]);
        if (!port) {
            fail(fmt::format("unknown port '{}'", operands_[0]),
                 suggest(operands_[0], names_of(function_.ports), "ports"));
        }
        op_.port = *port;
        return function_.ports[*port];
    }

    Operation access(PointerOp::Kind kind) {
        const bool gathers = kind == PointerOp::Kind::gather;
        std::vector<std::string> options{"bytes", "delay", "resource"};
        if (!gathers) options.insert(options.end(), {"step", "at"});
        expect(1, options, verb_ + " a bytes=16");
        resolve_pointer();
        PointerOp& op = op_.pointer_op;
        op.kind = kind;
        op.bytes = option("bytes", device_.vector_bytes, 1, device_.vector_bytes);
        if (!std::has_single_bit(op.bytes)) {
            fail(fmt::format("no access is {} bytes wide", op.bytes),
                 fmt::format("use a power of two up to {}", device_.vector_bytes));
        }
        op.step = option("step", gathers ? 0 : op.bytes);
        op.at = option("at", 0);
        op.delay = static_cast<std::uint8_t>(option("delay", 0, 0, kMaxDelay));
        if (const auto resource = options_.find("resource"); resource != options_.end()) {
            const std::vector<std::string> known{"a", "b", "c", "d", "stack"};
            op_.resource = fold(resource->second);
            if (std::ranges::count(known, op_.resource) == 0) {
                fail(fmt::format("unknown resource '{}'", resource->second),
                     "the resources are: " + join(known, ", "));
            }
        }
        return op_;
    }

    Operation move() {
        expect(1, {"by", "to"}, "move a by=32");
        if (options_.size() != 1) fail("'move' takes either by= or to=", "as in: move a by=32");
        resolve_pointer();
        const std::string& key = options_.begin()->first;
        op_.pointer_op.kind = key == "by" ? PointerOp::Kind::move_by : PointerOp::Kind::move_to;
        op_.pointer_op.step = option(key, 0);
        return op_;
    }

    Operation lock(Operation::Kind kind) {
        expect(1, {}, verb_ + " a");
        if (!resolve_port().async) {
            fail(fmt::format("'{}' is not an async buffer, so the program cannot {} it",
                             operands_[0], verb_),
                 "give the buffer port async: true, or leave its lock to the wrapper");
        }
        op_.kind = kind;
        return op_;
    }

    Operation stream(Operation::Kind kind) {
        expect(1, {"words"}, verb_ + " s");
        const Port& port = resolve_port();
        if (port.has_memory()) {
            fail(fmt::format("'{}' is neither a stream nor a cascade", port.name),
                 "memory takes 'load' or 'store'");
        }
        if (port.is_output != (kind == Operation::Kind::put)) {
            fail(fmt::format("'{}' is an {}, so the program cannot {} it", port.name,
                             port.is_output ? "output" : "input", verb_),
                 "an input takes 'get', and an output 'put'");
        }
        op_.kind = kind;
        op_.on_cascade = port.kind == Port::Kind::cascade;
        const unsigned burst = op_.on_cascade ? 1 : device_.core_stream_burst_words;
        const auto words = static_cast<unsigned>(option("words", 1));
        if (words != 1 && words != burst) {
            fail(fmt::format("{} cannot move {} words in one bundle",
                             op_.on_cascade ? "a cascade" : "a core of " + device_.name,
                             option("words", 1)),
                 burst == 1 ? "leave words= out, and repeat the op"
                            : fmt::format("use words=1 or words={}", burst));
        }
        op_.words = static_cast<std::uint8_t>(words);
        return op_;
    }

    Operation idle(Operation::Kind kind) {
        expect(operands_.empty() ? 0 : 1, {}, verb_ + " 8");
        if (!operands_.empty()) op_.count = number("the count", operands_[0], 0, kMaxCallCycles);
        op_.kind = kind;
        return op_;
    }

    const KernelFunction& function_;
    const Device& device_;
    Operation op_;
    std::string verb_;
    std::vector<std::string> operands_;
    std::map<std::string, std::string> options_;
};

}  // namespace

Operation parse_operation(std::string_view text, const Location& where,
                          const KernelFunction& function, const Device& device) {
    return OperationParser(text, where, function, device).parse();
}

}  // namespace aiestall
