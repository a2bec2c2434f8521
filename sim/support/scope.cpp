#include "sim/support/scope.h"

#include "sim/support/diagnostics.h"

namespace aiestall {

const Scope& Scope::element_types() {
    static const auto types = [] {
        auto scope = std::make_unique<Scope>();
        for (const char* name : {"int8", "uint8"}) scope->define(name, 1);
        for (const char* name : {"int16", "uint16", "bfloat16", "bf16"}) scope->define(name, 2);
        for (const char* name : {"int32", "uint32", "float", "cint16"}) scope->define(name, 4);
        for (const char* name : {"int64", "cint32", "cfloat"}) scope->define(name, 8);
        return scope;
    }();
    return *types;
}

void Scope::define_lazily(const std::string& name, std::function<std::int64_t()> compute) {
    names_[name] = {.compute = std::move(compute)};
}

bool Scope::knows(const std::string& name) const {
    return names_.contains(name) || (outer_ != nullptr && outer_->knows(name));
}

std::int64_t Scope::evaluate(Meaning& meaning, const Location& where) const {
    constexpr int kLongestChain = 200;
    meaning.used = true;
    if (meaning.value) return *meaning.value;
    if (depth_ == kLongestChain) {
        throw InputError(where, "parameters refer to one another too deeply",
                         "write each parameter after those that it uses");
    }
    meaning.computing = true;
    ++depth_;
    std::exception_ptr failure;
    try {
        meaning.value = meaning.compute();
    } catch (const InputError&) {
        failure = std::current_exception();
        meaning.compute = [failure]() -> std::int64_t { std::rethrow_exception(failure); };
    }
    meaning.computing = false;
    --depth_;
    if (failure) std::rethrow_exception(failure);
    return *meaning.value;
}

std::int64_t Scope::value(const std::string& name, const Location& where) const {
    bool circular = false;
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
        const auto found = scope->names_.find(name);
        if (found == scope->names_.end()) continue;
        if (!found->second.computing) return scope->evaluate(found->second, where);
        circular = true;
    }
    if (circular) {
        throw InputError(where, fmt::format("'{}' depends on itself", name),
                         "give one parameter of the circle a plain number");
    }
    std::vector<std::string> known;
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
        for (const auto& entry : scope->names_) known.push_back(entry.first);
    }
    const std::string match = nearest(name, known);
    throw InputError(where, fmt::format("unknown name '{}'", name),
                     match.empty() ? fmt::format("define it, as in params: {{{}: 1}}", name)
                                   : fmt::format("did you mean '{}'?", match));
}

}  // namespace aiestall
