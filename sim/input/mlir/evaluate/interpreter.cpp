#include "sim/input/mlir/evaluate/interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/scope_exit.hpp>

namespace aiestall::mlir {
namespace {

using Edges = std::vector<std::vector<std::size_t>>;

/// The edges that lead back to a block on the way to them from the entry.
std::vector<std::pair<std::size_t, std::size_t>> back_edges(const Edges& successors) {
    enum class Seen : std::uint8_t { no, on_path, done };
    std::vector<Seen> seen(successors.size());
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    std::vector<std::pair<std::size_t, std::size_t>> path{{0, 0}};
    while (!path.empty()) {
        const auto [block, taken] = path.back();
        seen[block] = taken < successors[block].size() ? Seen::on_path : Seen::done;
        if (seen[block] == Seen::done) {
            path.pop_back();
            continue;
        }
        const std::size_t next = successors[block][path.back().second++];
        if (seen[next] == Seen::on_path) edges.emplace_back(block, next);
        if (seen[next] == Seen::no) path.emplace_back(next, 0);
    }
    return edges;
}

bool waits_or_calls(const Op& op) {
    bool found = false;
    for (const Blocks& region : op.regions)
        walk(region, [&](const Op& inner) {
            found = found || inner.name.starts_with("aie") || inner.name == "func.call";
        });
    return found;
}

}  // namespace

void Interpreter::spend(const Op& op, std::size_t evaluations) {
    const bool is_own = (evaluations_ += evaluations) > limits::kEvaluations;
    if ((builder_.evaluations += evaluations) <= limits::kFileEvaluations && !is_own) return;
    op.fail(fmt::format("evaluating this {} takes over {} operations", is_own ? "body" : "file",
                        grouped(is_own ? limits::kEvaluations : limits::kFileEvaluations)),
            "the host's loops are unrolled, and so are a core's whose passes do not repeat; "
            "shorten them");
}

const Interpreter::FlowGraph& Interpreter::graph_of(const Blocks& region) {
    const auto [known, is_new] = graphs_.try_emplace(&region);
    FlowGraph& graph = known->second;
    if (!is_new) return graph;
    for (std::size_t index = 0; index < region.size(); ++index)
        graph.blocks[region[index].label] = index;
    Edges successors(region.size());
    Edges predecessors(region.size());
    for (std::size_t index = 0; index < region.size(); ++index) {
        if (region[index].ops.empty()) continue;
        const Op& last = region[index].ops.back();
        walk(Terms(last.terms), [&](const Term& term) {
            const auto target = graph.blocks.find(term.text);
            if (term.kind != Term::Kind::block || target == graph.blocks.end()) return;
            successors[index].push_back(target->second);
            predecessors[target->second].push_back(index);
        });
    }
    for (const auto& [latch, header] : back_edges(successors)) {
        spend(region[latch].ops.back(), 1 + region.size() / 16);
        std::vector<bool>& members = graph.loops.try_emplace(header, region.size()).first->second;
        members[header] = true;
        for (std::vector<std::size_t> open{latch}; !open.empty();) {
            const std::size_t block = open.back();
            open.pop_back();
            if (!members[block])
                open.insert(open.end(), predecessors[block].begin(), predecessors[block].end());
            members[block] = true;
        }
    }
    return graph;
}

Values Interpreter::run(const Blocks& region, const Values& arguments) {
    if (region.size() == 1 && region[0].label.empty())
        return run_block(region, {0, arguments}).arguments;
    return run_blocks(region, {0, arguments}, kOut).arguments;
}

Values Interpreter::call(const Op& function, const Values& arguments, const Op& op) {
    if (depth_ == limits::kLoopNesting)
        op.fail(fmt::format("calls nest at most {} deep", limits::kLoopNesting),
                "a function that calls itself cannot be followed");
    Names callers = std::exchange(names_, Names(&builder_.names));
    ++depth_;
    BOOST_SCOPE_EXIT_ALL(&) {
        names_ = std::move(callers);
        --depth_;
    };
    const std::vector<Terms> parameters = function.arguments();
    for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index) {
        if (!parameters[index].empty())
            names_.define(parameters[index].front().text, arguments[index]);
    }
    return run(function.regions.front(), arguments);
}

Interpreter::Jump Interpreter::run_blocks(const Blocks& region, Jump jump, std::size_t header) {
    const FlowGraph& graph = graph_of(region);
    do {
        jump = jump.block != header && graph.loops.contains(jump.block)
                   ? run_natural_loop(region, jump)
                   : run_block(region, jump);
    } while (jump.block != kOut && jump.block != header &&
             (header == kOut || graph.loops.at(header)[jump.block]));
    return jump;
}

Interpreter::Jump Interpreter::run_natural_loop(const Blocks& region, Jump entry) {
    Jump exit;
    folder_.run(region[entry.block].ops.front(), entry.arguments, kEndless, [&](Values& carried) {
        exit = run_blocks(region, {entry.block, carried}, entry.block);
        carried = exit.arguments;
        return exit.block == entry.block;
    });
    return folder_.has_halted ? Jump{} : exit;
}

Interpreter::Jump Interpreter::run_block(const Blocks& region, const Jump& entry) {
    const Block& block = region[entry.block];
    for (std::size_t index = 0; index < block.arguments.size(); ++index)
        names_.define(block.arguments[index],
                      index < entry.arguments.size() ? entry.arguments[index] : Value{});
    for (const Op& op : block.ops) {
        spend(op, 1 + op.terms.size() / 16);
        const std::string& name = op.name;
        if (is_arithmetic(op)) {
            const Value result = calculate(op, names_, folder_.passes());
            if (result.kind == Value::Kind::data && !name.ends_with(".constant")) note_work(op);
            names_.define(op, {result});
        } else if (name == "cf.br" || name == "cf.condbr" || name == "cf.switch") {
            return branch(region, op);
        } else if (name == "scf.yield" || name == "affine.yield" || name == "func.return" ||
                   name == "aie.end") {
            return {kOut, names_.values(op.terms, op)};
        } else if (name == "scf.condition") {
            Jump out{kOut, names_.values(op.terms, op)};
            if (op.arguments().size() != 1) op.malformed("scf.condition(%go) %a : i32");
            out.arguments.push_back(
                Value::of(names_.integer(op.arguments()[0], -1, 1, "this loop's condition", op)));
            return out;
        } else if (name == "scf.for" || name == "affine.for") {
            run_for(op);
        } else if (name == "scf.while") {
            run_while(op);
        } else if (name == "scf.if") {
            run_if(op);
        } else if (name == "scf.indexswitch") {
            run_switch(op);
        } else if (name == "scf.executeregion" && !op.regions.empty()) {
            names_.define(op, run(op.regions.front()));
        } else {
            execute(op);
        }
        if (folder_.has_halted) break;
    }
    return {};
}

Interpreter::Jump Interpreter::branch(const Blocks& region, const Op& op) {
    std::vector<Terms> ways = split(op.terms);
    if (ways.empty() || (op.name != "cf.br" && ways.size() < 2))
        op.malformed("cf.cond_br %c, ^then, ^else");
    Terms way = ways.front();
    if (op.name != "cf.br") {
        const std::int64_t choice = names_.integer(way, INT64_MIN, INT64_MAX, "this branch", op);
        way = choice != 0 ? ways[1] : ways.back();
        const Term* cases = op.name == "cf.switch" ? group_in(op.terms, '[') : nullptr;
        for (const Terms option :
             cases != nullptr ? split(cases->children) : std::vector<Terms>{}) {
            if (!option.empty() && (option[0].is_word("default") || literal(option[0]) == choice))
                way = option;
        }
    }
    const Term* label = first_of(way, Term::Kind::block);
    const FlowGraph& graph = graph_of(region);
    if (label == nullptr || !graph.blocks.contains(label->text))
        op.fail("this branch leads to no block", "check the label's spelling");
    const Term* arguments = group_in(way, '(');
    return {graph.blocks.at(label->text),
            arguments != nullptr ? names_.values(arguments->children, op) : Values{}};
}

std::pair<std::vector<std::string_view>, Values> Interpreter::assignments(const Term* brackets,
                                                                          const Op& op) const {
    std::pair<std::vector<std::string_view>, Values> found;
    for (const Terms entry :
         brackets != nullptr ? split(brackets->children) : std::vector<Terms>{}) {
        if (entry.size() < 3 || !entry[1].is_mark("=")) op.malformed("iter_args(%sum = %zero)");
        found.first.push_back(entry[0].text);
        found.second.push_back(names_.value(entry[2], op));
    }
    return found;
}

void Interpreter::run_for(const Op& op) {
    const std::optional<Terms> bound = after(op.terms, "to");
    if (op.terms.size() < 5 || !op.terms[1].is_mark("=") || !bound || bound->empty() ||
        op.regions.size() != 1)
        op.malformed("scf.for %i = %lo to %hi step %by { ... }");
    const std::optional<Terms> by = after(op.terms, "step");
    const std::int64_t step = by ? names_.integer(*by, 1, INT32_MAX, "this loop's step", op) : 1;
    const Value first = names_.value(op.terms[2], op);
    const Value end = names_.value(bound->front(), op);
    std::uint64_t count = kEndless;
    if (!end.is_constant() || end.number.constant < kForever) {
        const Wide length = constant_of(add(end, first, -1), "this loop's bound", op);
        count = static_cast<std::uint64_t>(divide_up<Wide>(std::max<Wide>(length, 0), step));
    }
    const std::optional<Terms> more = after(op.terms, "iter_args");
    auto variables = assignments(more ? group_in(*more, '(') : nullptr, op);
    const std::vector<std::string_view>& names = variables.first;
    Values& values = variables.second;
    values.push_back(first);
    folder_.run(op, values, count, [&](Values& carried) {
        spend(op, 1 + folder_.state.cells.size() / 4);
        const Value counter = carried.back();
        names_.define(op.terms[0].text, counter);
        for (std::size_t index = 0; index < names.size(); ++index)
            names_.define(names[index], carried[index]);
        carried = run(op.regions.front());
        carried.resize(names.size());
        carried.push_back(add(counter, Value::of(step)));
        return true;
    });
    names_.define(op, values);
}

void Interpreter::run_while(const Op& op) {
    if (op.regions.size() != 2)
        op.malformed("scf.while (%a = %x) : (i32) -> i32 { ... } do { ... }");
    auto variables = assignments(group_in(op.head(), '('), op);
    const std::vector<std::string_view>& names = variables.first;
    folder_.run(op, variables.second, kEndless, [&](Values& carried) {
        spend(op);
        carried.resize(names.size());
        for (std::size_t index = 0; index < names.size(); ++index)
            names_.define(names[index], carried[index]);
        carried = run(op.regions.front(), carried);
        if (folder_.has_halted) return false;
        if (carried.empty() || !carried.back().is_constant())
            op.fail("this loop has no condition", "end its first region with scf.condition");
        const bool goes_on = carried.back().number.constant != 0;
        carried.pop_back();
        if (goes_on) carried = run(op.regions.back(), carried);
        return goes_on;
    });
    names_.define(op, variables.second);
}

void Interpreter::run_if(const Op& op) {
    if (op.terms.empty() || op.regions.empty()) op.malformed("scf.if %c { ... } else { ... }");
    const Value condition = names_.value(op.terms.front(), op);
    if (condition.kind == Value::Kind::data && !waits_or_calls(op)) {
        note_guess();
        builder_.diagnostics.warn(
            op.where, "approximate",
            "this choice depends on data, so its first branch is taken every time",
            "only the timing of loads and stores rests on it");
        const MachineState before = folder_.state;
        run(op.regions.front());
        std::erase_if(folder_.state.cells, [&](const auto& cell) {
            return !before.cells.contains(cell.first) || before.cells.at(cell.first) != cell.second;
        });
        return names_.define(op, {});
    }
    const std::size_t taken = constant_of(condition, "this choice", op) != 0 ? 0 : 1;
    names_.define(op, taken < op.regions.size() ? run(op.regions[taken]) : Values{});
}

void Interpreter::run_switch(const Op& op) {
    const std::int64_t choice = names_.integer(op.terms, INT64_MIN, INT64_MAX, "this choice", op);
    std::optional<std::size_t> taken;
    std::size_t region = 0;
    for (std::size_t index = 0; index < op.terms.size(); ++index) {
        const bool is_case = op.terms[index].is_word("case") && index + 1 < op.terms.size();
        if (!is_case && !op.terms[index].is_word("default")) continue;
        if (is_case ? literal(op.terms[index + 1]) == choice : !taken) taken = region;
        ++region;
    }
    if (!taken || region != op.regions.size())
        op.malformed("scf.index_switch %i case 0 { ... } default { ... }");
    names_.define(op, run(op.regions[*taken]));
}

}  // namespace aiestall::mlir
