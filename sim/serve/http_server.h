#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace aiestall {

struct HttpRequest {
    bool is_post = false;
    std::string path;  ///< What follows the token and its slash.
    std::string body;
    bool may_wait = true;  ///< If not, it has waited long enough, and must be answered.
};

struct HttpAnswer {
    unsigned status = 200;
    const char* type = "application/json";
    std::string body;
};

/// Nothing has the request brought again shortly.
using HttpHandler = std::function<std::optional<HttpAnswer>(const HttpRequest&)>;

/// Serves on the loopback address until SIGINT or SIGTERM, on `port` or for 0 on a free one, and
/// gives `on_listening` its URL. `handler` gets only requests that know the URL's random token and
/// come from no other site. Throws an InputError if the port cannot be had.
void serve_http(std::uint16_t port, const HttpHandler& handler,
                const std::function<void(const std::string&)>& on_listening);

}  // namespace aiestall
