#pragma once

#include <icemetrics/reporters/rest/detail/http_text.hpp>
#include <icemetrics/reporters/rest/detail/sending_rules.hpp>
#include <icemetrics/support/detail/properties.hpp>

#include <curl/curl.h>

#include <string>
#include <utility>

#if defined(__unix__) || defined(__APPLE__)
#include <fcntl.h>
#endif

static_assert(LIBCURL_VERSION_NUM >= 0x074200, "icemetrics/rest.hpp needs libcurl 7.66 or later");

namespace icemetrics::detail {

struct basic_login {
    std::string user;
    std::string password;
};

/// What is the same for all of a transport's requests: TLS, the proxy, the user agent, a login.
class curl_options {
public:
    explicit curl_options(property_reader& in)
        : user_agent_(in.text("rest.client.user-agent", "icemetrics")),
          ca_file_(in.text("rest.tls.ca-file")), proxy_(in.text("rest.client.proxy.hostname")),
          proxy_user_(in.text("rest.client.proxy.username")),
          proxy_password_(in.text("rest.client.proxy.password")),
          proxy_port_(static_cast<long>(in.number("rest.client.proxy.port", 1, 65535).value_or(0))),
          connect_timeout_(static_cast<long>(
              in.number("rest.client.connection-timeout-ms", 0, milliseconds_a_day).value_or(0))),
          verifies_(!in.flag("rest.tls.skip-verify").value_or(false)) {
        if (!is_header_value(user_agent_))
            in.refuse("rest.client.user-agent", "must hold no control character");
        if (!is_made_of(proxy_, "-._:/[]"))
            in.refuse("rest.client.proxy.hostname", "must be a host's name, with no credentials");
    }

    void log_in_as(basic_login login) { login_ = std::move(login); }

    void apply_to(CURL* easy) const {
        curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, &close_on_exec);
        curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
        curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent_.c_str());
        curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, connect_timeout_);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, verifies_ ? 1L : 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, verifies_ ? 2L : 0L);
        if (!ca_file_.empty()) {
            curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file_.c_str());
            curl_easy_setopt(easy, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        }
        if (!login_.user.empty()) {
            curl_easy_setopt(easy, CURLOPT_USERNAME, login_.user.c_str());
            curl_easy_setopt(easy, CURLOPT_PASSWORD, login_.password.c_str());
        }
        if (proxy_.empty()) return; // curl then follows the environment's proxy variables
        curl_easy_setopt(easy, CURLOPT_PROXY, proxy_.c_str());
        curl_easy_setopt(easy, CURLOPT_PROXYPORT, proxy_port_);
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
        if (proxy_user_.empty()) return;
        curl_easy_setopt(easy, CURLOPT_PROXYUSERNAME, proxy_user_.c_str());
        curl_easy_setopt(easy, CURLOPT_PROXYPASSWORD, proxy_password_.c_str());
    }

private:
    /// So that a program that the host starts does not inherit the connection.
    static int close_on_exec(void*, [[maybe_unused]] curl_socket_t socket, curlsocktype) noexcept {
#if defined(__unix__) || defined(__APPLE__)
        fcntl(socket, F_SETFD, FD_CLOEXEC);
#endif
        return CURL_SOCKOPT_OK;
    }

    basic_login login_;
    std::string user_agent_;
    std::string ca_file_;
    std::string proxy_;
    std::string proxy_user_;
    std::string proxy_password_;
    long proxy_port_;
    long connect_timeout_;
    bool verifies_;
};

} // namespace icemetrics::detail
