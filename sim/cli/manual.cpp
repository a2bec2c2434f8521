#include "sim/cli/manual.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "sim/input/lesson_reader.h"
#include "sim/report/traces/traces.h"
#include "sim/support/bundled.h"
#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

std::string roff(std::string text) {
    boost::replace_all(text, "\\", "\\e");
    boost::replace_all(text, "-", "\\-");
    boost::replace_all(text, "'", "\\(aq");
    return text;
}

void write_man_page(std::ostream& out, const CLI::App& app) {
    out << ".TH AIESTALL 1 \"\" \"aiestall " AIESTALL_VERSION "\"\n"
        << ".SH NAME\naiestall \\- a stall simulator for AMD AI Engines\n"
        << ".SH SYNOPSIS\n.B aiestall\n.I COMMAND\n.RI [ OPTIONS ]\n"
        << ".SH DESCRIPTION\n"
        << roff(app.get_description()) << "\n.SH COMMANDS\n";
    for (const CLI::App* command : app.get_subcommands({})) {
        out << ".SS " << command->get_name() << '\n' << roff(command->get_description()) << ".\n";
        for (const CLI::Option* option : command->get_options()) {
            if (option == command->get_help_ptr()) continue;
            const std::string type = option->get_expected_min() > 0 ? option->get_type_name() : "";
            out << fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                               roff(option->get_name(true, !option->get_positional())), roff(type),
                               roff(option->get_description()));
        }
    }
    out << ".SH EXAMPLES AND EXIT STATUS\n.nf" << roff(app.get_footer()) << "\n.fi\n"
        << ".SH SEE ALSO\nThe manual, in\n.IR share/doc/aiestall .\n";
}

/// What a command's first argument can be, beside a file.
std::vector<std::string> arguments_of(const CLI::App& command) {
    if (command.get_option_no_throw("DESIGN") != nullptr)
        return bundled_names(BundledKind::examples);
    if (command.get_name() == "list")
        return {"devices", "memories", "functions", "examples", "mlir"};
    std::vector<std::string> names;
    for (const Lesson& lesson :
         command.get_name() == "learn" ? read_lessons() : std::vector<Lesson>())
        names.push_back(lesson.name);
    return names;
}

void write_completion(std::ostream& out, const CLI::App& app) {
    std::string commands;
    std::string cases;
    for (const CLI::App* command : app.get_subcommands({})) {
        std::vector<std::string> words = arguments_of(*command);
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
        }
        commands += command->get_name() + ' ';
        cases += fmt::format("        {}:*) words='{}' ;;\n", command->get_name(),
                             fmt::join(words, " "));
    }
    std::string traces;
    for (const TraceFormat& format : kTraceFormats) traces += std::string(format.name) + ' ';
    out << fmt::format(R"sh(_aiestall_words() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
    case ${{COMP_WORDS[1]}}:$before in
        *:*aiestall) words='{}--help --version' ;;
        *:--format) words='text json' ;;
        *:--trace) words='{}' ;;
        *:--memory) words='{}' ;;
        *:--out | *:--with | *:--constraints | *:--check | *:--plot) ;;
{}    esac
    COMPREPLY=($(compgen -W "$words" -- "$word"))
    if ((COMP_CWORD > 1)) && [[ $before != --format && $before != --trace ]]; then
        local IFS=$'\n'
        COMPREPLY+=($(compgen -f -- "$word"))
    fi
}}
complete -o filenames -F _aiestall_words aiestall
)sh",
                       commands, traces, fmt::join(bundled_names(BundledKind::memories), " "),
                       cases);
}

}  // namespace

void describe_program(std::ostream& out, const CLI::App& app, const std::string& kind) {
    if (kind == "man") return write_man_page(out, app);
    if (kind != "bash")
        throw InputError({}, fmt::format("cannot describe the program for '{}'", kind),
                         "use man or bash");
    write_completion(out, app);
}

}  // namespace aiestall
