#pragma once

#include <fmt/format.h>

#include "testbench/support/assembler.h"
#include "testbench/support/mlir_cases.h"

namespace aiestall::test {

using assembly::Isa;

inline std::string nops(int count) {
    std::string lines;
    while (count-- > 0) lines += "nop\n";
    return lines;
}

/// A jump and its empty delay slots: six cycles.
inline std::string jump(const std::string& operation) { return operation + '\n' + nops(5); }

/// It takes six cycles more than its `body`.
inline std::string function(const std::string& body, const std::string& name = "f") {
    return fmt::format("{}:\n{}\n{}", name, body, jump("ret lr"));
}

/// Three cycles, and then `passes` of `first` and `last`. `passes` is `#N` or a register.
inline std::string hardware_loop(const std::string& passes, const std::string& first,
                                 const std::string& last, const std::string& label = "") {
    return fmt::format(
        "movxm ls, #.Lfirst{3}\nmovxm le, #.Llast{3}\n{4} lc, {0}\n"
        ".Lfirst{3}:\n{1}\n.Llast{3}:\n{2}\n",
        passes, first, last, label, passes.starts_with('#') ? "movxm" : "mov");
}

inline std::string code_case(const std::string& name) {
    return contents_of(source_path("testbench/cases/code/" + name));
}

class CodeWorkspace : public MlirWorkspace {
protected:
    /// `aiestall kernel FILE f`. An option that starts with `--` is passed as it is, and any other
    /// is an argument.
    static Reply kernel(const std::string& file, const Strings& options = {}) {
        Strings all{"kernel", file, "f"};
        for (const std::string& option : options)
            all.push_back(option.starts_with("--") ? option : "--arg=" + option);
        return invoke(all);
    }

    static Json study(const std::string& file, Strings options = {}) {
        options.emplace_back("--format=json");
        const Reply reply = kernel(file, options);
        EXPECT_EQ(reply.status, 0) << reply.err;
        return Json(reply.out);
    }

    /// The studies of `source` as text, as an object and as a linked ELF.
    std::vector<Json> in_every_form(const std::string& source, Strings options = {},
                                    Isa isa = Isa::aie2) {
        options.emplace_back(isa == Isa::aie2 ? "--set=device=npu1" : "--set=device=npu2");
        return {study(write("f.s", source), options),
                study(write("f.o", assemble_object(source, isa)), options),
                study(write("f.elf", link_elf(source, isa, {{".data", 0x7F000}})), options)};
    }

    /// Expects bad input, and returns the message.
    static std::string kernel_refusal(const std::string& file, const Strings& options = {}) {
        const Reply reply = kernel(file, options);
        EXPECT_EQ(reply.status, 2) << reply.out;
        EXPECT_THAT(reply.err, testing::AllOf(testing::StartsWith(file), HasSubstr("\n  hint: ")));
        return reply.err;
    }
};

}  // namespace aiestall::test
