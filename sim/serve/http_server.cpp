#include "sim/serve/http_server.h"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <random>

#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::uint32_t kMostHeaderBytes = 16 * 1024;
constexpr std::uint64_t kMostBodyBytes = std::uint64_t{64} * 1024;
constexpr long kMostConnections = 64;
constexpr auto kTimeToTalk = 10s;
constexpr auto kLongestWait = 20s;
constexpr auto kTimeBetweenTries = 5ms;

struct GuardedSite {
    std::string prefix;  // The token between its slashes.
    const HttpHandler& handler;
};

HttpAnswer plain_answer(http::status status, const char* reason) {
    return {static_cast<unsigned>(status), "text/plain; charset=utf-8", std::string(reason) + '\n'};
}

/// Any port will do, since a tunnel's own end may have another.
bool is_loopback_name(std::string_view host) {
    const std::string name =
        fold(host.substr(0, host.ends_with(']') ? host.size() : host.rfind(':')));
    return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

std::optional<HttpAnswer> objection_to(const http::request<http::string_body>& request,
                                       std::string_view prefix) {
    const std::string host(request[http::field::host]);
    if (!is_loopback_name(host))
        return plain_answer(http::status::forbidden, "This server answers only to localhost.");
    if (request.count(http::field::origin) > 0 && request[http::field::origin] != "http://" + host)
        return plain_answer(http::status::forbidden, "This server answers only its own page.");
    if (!std::string_view(request.target()).starts_with(prefix))
        return plain_answer(http::status::forbidden,
                            "Open the whole URL that aiestall has printed.");
    if (request.method() != http::verb::get && request.method() != http::verb::post)
        return plain_answer(http::status::method_not_allowed, "Use GET or POST.");
    if (request.method() == http::verb::post &&
        !std::string_view(request[http::field::content_type]).starts_with("application/json"))
        return plain_answer(http::status::unsupported_media_type, "Send application/json.");
    return {};
}

/// One request and its answer.
class Exchange : public std::enable_shared_from_this<Exchange> {
public:
    Exchange(asio::ip::tcp::socket socket, std::shared_ptr<const GuardedSite> site)
        : socket_(std::move(socket)),
          site_(std::move(site)),
          deadline_(socket_.get_executor()),
          pause_(socket_.get_executor()) {
        parser_.header_limit(kMostHeaderBytes);
        parser_.body_limit(kMostBodyBytes);
    }

    void read() {
        close_after(kTimeToTalk);
        http::async_read(
            socket_, buffer_, parser_,
            [self = shared_from_this()](error_code error, std::size_t) { self->take(error); });
    }

private:
    void close_after(std::chrono::seconds time) {
        deadline_.expires_after(time);
        deadline_.async_wait([weak = weak_from_this()](error_code error) {
            if (const std::shared_ptr<Exchange> self = error ? nullptr : weak.lock())
                std::ignore = self->socket_.close(error);
        });
    }

    void take(error_code error) {
        if (error == http::error::body_limit || error == http::error::header_limit)
            return send(plain_answer(http::status::payload_too_large, "The request is too large."));
        if (error) return send(plain_answer(http::status::bad_request, "This is no HTTP request."));
        deadline_.cancel();
        if (std::optional<HttpAnswer> objection = objection_to(parser_.get(), site_->prefix))
            return send(std::move(*objection));
        request_ = {parser_.get().method() == http::verb::post,
                    std::string(parser_.get().target().substr(site_->prefix.size())),
                    parser_.get().body()};
        waits_until_ = std::chrono::steady_clock::now() + kLongestWait;
        answer();
    }

    void answer() {
        request_.may_wait = std::chrono::steady_clock::now() < waits_until_;
        if (std::optional<HttpAnswer> reply = site_->handler(request_))
            return send(std::move(*reply));
        pause_.expires_after(kTimeBetweenTries);
        pause_.async_wait([self = shared_from_this()](error_code) { self->answer(); });
    }

    void send(HttpAnswer reply) {
        response_.result(reply.status);
        response_.keep_alive(false);
        response_.set(http::field::content_type, reply.type);
        response_.set(http::field::cache_control, "no-store");
        response_.set(http::field::x_frame_options, "DENY");
        response_.set("X-Content-Type-Options", "nosniff");
        response_.set("Referrer-Policy", "same-origin");
        response_.body() = std::move(reply.body);
        response_.prepare_payload();
        close_after(kTimeToTalk);
        http::async_write(
            socket_, response_, [self = shared_from_this()](error_code error, std::size_t) {
                std::ignore = self->socket_.shutdown(asio::socket_base::shutdown_send, error);
                self->linger();
            });
    }

    // Closing on unread bytes would reset the connection, and the answer with it.
    void linger() {
        socket_.async_read_some(buffer_.prepare(kMostHeaderBytes),
                                [self = shared_from_this()](error_code error, std::size_t) {
                                    if (!error) self->linger();
                                });
    }

    asio::ip::tcp::socket socket_;
    std::shared_ptr<const GuardedSite> site_;
    asio::steady_timer deadline_;
    asio::steady_timer pause_;
    boost::beast::flat_buffer buffer_;
    http::request_parser<http::string_body> parser_;
    HttpRequest request_;
    std::chrono::steady_clock::time_point waits_until_;
    http::response<http::string_body> response_;
};

// Each exchange holds the site, so its owners count them.
void accept_next(asio::ip::tcp::acceptor& acceptor,
                 const std::shared_ptr<const GuardedSite>& site) {
    acceptor.async_accept([&](error_code error, asio::ip::tcp::socket socket) {
        if (!error && site.use_count() <= kMostConnections)
            std::make_shared<Exchange>(std::move(socket), site)->read();
        accept_next(acceptor, site);
    });
}

}  // namespace

void serve_http(std::uint16_t port, const HttpHandler& handler,
                const std::function<void(const std::string&)>& on_listening) {
    std::random_device chance;
    const auto site = std::make_shared<const GuardedSite>(GuardedSite{
        fmt::format("/{:08x}{:08x}{:08x}{:08x}/", chance(), chance(), chance(), chance()),
        handler});
    asio::io_context events;
    std::optional<asio::ip::tcp::acceptor> acceptor;
    try {
        acceptor.emplace(events, asio::ip::tcp::endpoint(asio::ip::address_v4::loopback(), port));
    } catch (const boost::system::system_error& failure) {
        throw InputError(
            {}, fmt::format("cannot listen on port {}: {}", port, failure.code().message()),
            "choose another with --port, or leave that out for a free one");
    }
    asio::signal_set signals(events, SIGINT, SIGTERM);
    signals.async_wait([&](error_code, int) { events.stop(); });
    accept_next(*acceptor, site);
    on_listening(
        fmt::format("http://127.0.0.1:{}{}", acceptor->local_endpoint().port(), site->prefix));
    events.run();
}

}  // namespace aiestall
