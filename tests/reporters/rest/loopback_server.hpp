#pragma once

#include <arpa/inet.h>
#include <httplib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

namespace harness {

/// The server's end of a request's connection, or -1. httplib does not show it, so it is looked
/// for.
inline int socket_of(const httplib::Request& request) {
    for (int socket = 0; socket < 1024; ++socket) {
        sockaddr_in peer{};
        socklen_t size = sizeof peer;
        if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
            peer.sin_family == AF_INET && ntohs(peer.sin_port) == request.remote_port)
            return socket;
    }
    return -1;
}

/// Sends a TCP reset, as a load balancer does to an idle connection.
inline void reset_connection(const httplib::Request& request) {
    sockaddr nowhere{};
    nowhere.sa_family = AF_UNSPEC;
    // The socket's own thread is meant to be reading it, which ThreadSanitizer would take for a
    // race in `connect`.
    syscall(SYS_connect, socket_of(request), &nowhere, sizeof nowhere);
}

/// Serves one handler on a port that stays its own while it is stopped, and then refuses
/// connections. It takes the proxy variables out of the environment, for its clients' sake.
class loopback_server {
public:
    explicit loopback_server(httplib::Server::Handler handler) : handler_(std::move(handler)) {
        for (const char* name : {"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY",
                                 "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"})
            unsetenv(name);
        share_port(reservation_);
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (bind(reservation_, generic, size) != 0 ||
            getsockname(reservation_, generic, &size) != 0)
            throw std::runtime_error{"no port on loopback"};
        port_ = ntohs(address.sin_port);
    }

    loopback_server(const loopback_server&) = delete;
    loopback_server& operator=(const loopback_server&) = delete;

    ~loopback_server() {
        stop();
        close(reservation_);
    }

    [[nodiscard]] std::string port() const { return std::to_string(port_); }
    [[nodiscard]] std::string uri() const { return "http://127.0.0.1:" + port(); }

    void start(std::unique_ptr<httplib::Server> server = std::make_unique<httplib::Server>()) {
        server_ = std::move(server);
        server_->Get(".*", handler_).Post(".*", handler_);
        // Each stalled connection holds a thread.
        server_->new_task_queue = [] { return new httplib::ThreadPool{40}; };
        server_->set_socket_options(share_port).set_tcp_nodelay(true);
        server_->set_keep_alive_max_count(1'000'000).set_keep_alive_timeout(1);
        if (!server_->bind_to_port("127.0.0.1", port_)) throw std::runtime_error{"cannot listen"};
        thread_ = std::thread{[this] { server_->listen_after_bind(); }};
        while (!server_->is_running()) std::this_thread::yield();
    }

    void stop() {
        if (!thread_.joinable()) return;
        server_->stop();
        thread_.join();
    }

private:
    static void share_port(int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &yes, sizeof yes);
    }

    httplib::Server::Handler handler_;
    int reservation_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int port_ = 0;
    std::unique_ptr<httplib::Server> server_;
    std::thread thread_;
};

} // namespace harness
