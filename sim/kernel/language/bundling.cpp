#include "sim/kernel/language/bundling.h"

#include <map>

#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

struct Objection {
    std::string problem;
    std::string hint = "move it to a bundle of its own";
};

bool is_scalar_load(const Operation& op) {
    return op.is_load() && op.pointer_op.bytes <= kWordBytes;
}

/// Why `op` cannot join `bundle`, if it cannot.
std::optional<Objection> objection(const Bundle& bundle, const Operation& op,
                                   const Device& device) {
    const auto held = [&](auto predicate) {
        return static_cast<unsigned>(std::ranges::count_if(bundle, predicate));
    };
    if (op.is_load() && held(&Operation::is_load) >= device.load_units) {
        return {{"a core issues at most " + counted(device.load_units, "load") + " in a bundle"}};
    }
    if (is_scalar_load(op) && held(is_scalar_load) >= device.scalar_load_units) {
        return {{fmt::format("a core of {} issues at most {} (4 bytes or less) in a bundle",
                             device.name, counted(device.scalar_load_units, "scalar load"))}};
    }
    if (op.is_store() && held(&Operation::is_store) > 0) {
        return {{"a core issues at most 1 store in a bundle"}};
    }
    if (op.is_lock() && held(&Operation::is_lock) > 0) {
        return {{"a core issues at most 1 acquire or release in a bundle"}};
    }
    for (const Operation& other : bundle) {
        if (op.kind == Operation::Kind::mac && other.kind == op.kind) {
            return {{"a core issues at most 1 vector operation in a bundle"}};
        }
        if (op.is_stream() && other.is_stream() && other.port == op.port) {
            return {{"a core uses a stream or cascade port at most once in a bundle"}};
        }
        if (!op.resource.empty() && other.resource == op.resource) {
            return {{fmt::format("resource={} is used twice in one bundle", op.resource),
                     "accesses with one resource never share a cycle: split the bundle, or let "
                     "'schedule:' pack them"}};
        }
    }
    return {};
}

/// Remembers how far each chain of ordered ops has come.
class Scheduler {
public:
    explicit Scheduler(const Device& device) : device_(device) {}

    void add(const Operation& op) {
        std::size_t index = earliest(op);
        while (index < bundles_.size() && objection(bundles_[index], op, device_)) ++index;
        if (index >= bundles_.size()) bundles_.resize(index + 1);
        bundles_[index].push_back(op);

        if (op.kind == Operation::Kind::mac) {
            next_mac_ = index + 1;
            return;
        }
        if (op.is_lock()) after_lock_[op.port] = index + 1;
        if (op.is_access()) after_pointer_[op.pointer_op.pointer] = index + 1;
        if (!op.resource.empty()) after_resource_[op.resource] = index + 1;
        after_port_[op.port] = std::max(after_port_[op.port], index + 1);
    }

    [[nodiscard]] std::vector<Bundle> take() { return std::move(bundles_); }

private:
    std::size_t earliest(const Operation& op) {
        if (op.kind == Operation::Kind::mac) return next_mac_;
        if (op.is_lock() || op.is_stream()) return after_port_[op.port];
        const std::size_t after =
            std::max(after_pointer_[op.pointer_op.pointer], after_lock_[op.port]);
        // A move takes no slot: it joins the op that it follows.
        if (op.is_move()) return std::max<std::size_t>(after, 1) - 1;
        return op.resource.empty() ? after : std::max(after, after_resource_[op.resource]);
    }

    const Device& device_;
    std::vector<Bundle> bundles_;
    std::size_t next_mac_ = 0;
    std::map<PointerIndex, std::size_t> after_pointer_;
    std::map<std::string, std::size_t> after_resource_;
    std::map<PortIndex, std::size_t> after_lock_;
    std::map<PortIndex, std::size_t> after_port_;
};

}  // namespace

void check_bundle(const Bundle& bundle, const Device& device) {
    Bundle accepted;
    for (const Operation& op : bundle) {
        if (op.count && *op.count != 1 && bundle.size() > 1) {
            throw InputError(op.where, "a count stands for many bundles, so it cannot share one",
                             "make it an item of its own, or use a loop");
        }
        if (const std::optional<Objection> reason = objection(accepted, op, device)) {
            throw InputError(op.where, reason->problem, reason->hint);
        }
        accepted.push_back(op);
    }
}

std::vector<Bundle> schedule(const std::vector<Operation>& ops, const Device& device) {
    constexpr std::uint64_t kMostOps = 4096;
    Scheduler scheduler(device);
    std::uint64_t total = 0;
    for (Operation op : ops) {
        if (op.kind == Operation::Kind::nop) {
            throw InputError(op.where, "a schedule holds no 'nop'",
                             "pad the pass with 'cycles:' beside 'schedule:'");
        }
        const std::uint64_t copies = std::exchange(op.count, std::nullopt).value_or(1);
        if ((total += copies) > kMostOps) {
            throw InputError(op.where, fmt::format("a schedule holds at most {} ops", kMostOps),
                             "schedule the innermost loop only");
        }
        for (std::uint64_t copy = 0; copy < copies; ++copy) scheduler.add(op);
    }
    return scheduler.take();
}

}  // namespace aiestall
