#include "sim/cli/options.h"
#include "sim/serve/live_site.h"

namespace aiestall {
namespace {

class ServeCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_simulation(source_, run_);
        options.add_port(port_);
    }

    ExitStatus execute(Output& output) override {
        LiveSite site(source_, run_);
        serve_site(site, port_, output);
        return ExitStatus::fine;
    }

private:
    DesignSource source_;
    RunOptions run_;
    std::uint16_t port_ = 0;
};

}  // namespace

void serve_site(LiveSite& site, std::uint16_t port, Output& output) {
    serve_http(
        port, [&](const HttpRequest& request) { return site.answer(request); },
        [&](const std::string& url) {
            output.console.out << (output.json ? "{\"url\": " + json_string(url) + '}' : url)
                               << '\n'
                               << std::flush;
            if (!output.quiet)
                output.console.err << "Open that in a browser. Ctrl-C ends the server.\n";
        });
}

std::unique_ptr<Command> serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace aiestall
