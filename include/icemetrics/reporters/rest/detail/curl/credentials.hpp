#pragma once

#include <icemetrics/reporters/rest/detail/catalog_route.hpp>
#include <icemetrics/reporters/rest/detail/curl/curl_options.hpp>
#include <icemetrics/reporters/rest/detail/http_text.hpp>
#include <icemetrics/reporters/rest/detail/sending_rules.hpp>
#include <icemetrics/reporters/rest/http.hpp>
#include <icemetrics/support/detail/properties.hpp>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// How the client proves who it is, by `rest.auth.type` and the properties of that type.
struct credentials {
    credentials(property_reader& in, const catalog_route& catalog) {
        std::string type = short_name(in.text(type_key));
        if (type.empty())
            type = in.text("token").empty() && in.text("credential").empty() ? "none" : "oauth2";
        if (in.flag("rest.sigv4-enabled").value_or(false))
            in.refuse("rest.sigv4-enabled", std::string{"sigv4"} + needs_hook);
        else if (type == "sigv4" || type == "google")
            in.refuse(type_key, type + needs_hook);
        else if (type == "basic")
            read_basic(in);
        else if (type == "oauth2")
            read_oauth(in, catalog);
        else if (type != "none")
            in.refuse(type_key, "must be none, basic or oauth2, not " + in_quotes(type));
        yield_to_header(catalog.headers());
    }

    std::string authorization; ///< The header to start with; may be empty.
    std::optional<basic_login> login;
    std::optional<http_request> token_request; ///< Set if the client can get itself a token.
    std::chrono::milliseconds token_lifetime{3'600'000}; ///< For a token that states none.
    std::vector<std::string> secrets;                    ///< As given, and as a form encodes them.

private:
    static constexpr std::string_view type_key = "rest.auth.type";
    static constexpr const char* needs_hook =
        " is not built in: sign the requests in a transport of your own, and give that to"
        " basic_rest_reporter<Transport>";

    /// Java also takes the name of the class that implements a type.
    static std::string short_name(std::string_view type) {
        if (type == "org.apache.iceberg.rest.auth.NoopAuthManager") return "none";
        if (type == "org.apache.iceberg.rest.auth.BasicAuthManager") return "basic";
        if (type == "org.apache.iceberg.rest.auth.OAuth2Manager") return "oauth2";
        if (type == "org.apache.iceberg.aws.RESTSigV4AuthManager") return "sigv4";
        if (type == "org.apache.iceberg.gcp.auth.GoogleAuthManager") return "google";
        return in_lower_case(type);
    }

    /// As in Java, the client's own `header.Authorization` wins; so no token is asked for.
    void yield_to_header(const string_map& headers) {
        const std::string_view own =
            headers.get(header_named(headers, "Authorization")).value_or("");
        if (own.empty() || (authorization.empty() && !token_request && !login)) return;
        authorization = own;
        token_request.reset();
        login.reset();
    }

    void read_basic(property_reader& in) {
        constexpr std::string_view user_key = "rest.auth.basic.username";
        constexpr std::string_view password_key = "rest.auth.basic.password";
        const std::string user{in.text(user_key)};
        const std::string password{in.verbatim(password_key).value_or("")};
        if (user.empty() || user.find(':') != std::string::npos)
            in.refuse(user_key, "must be set, and hold no colon");
        if (password.empty()) in.refuse(password_key, "must be set");
        secrets = {password};
        login = {user, password};
    }

    void read_oauth(property_reader& in, const catalog_route& catalog) {
        const std::string token{in.text("token")};
        if (!is_header_value(token)) in.refuse("token", "must hold no control character");
        if (!token.empty()) authorization = "Bearer " + secrets.emplace_back(token);
        if (const auto lifetime = in.number("token-expires-in-ms", 1, 365 * milliseconds_a_day))
            token_lifetime = std::chrono::milliseconds{*lifetime};
        if (in.text("credential").empty()) return;

        std::string url{
            in.text("oauth2-server-uri", in.text("rest.authorization-url", "v1/oauth/tokens"))};
        if (url.find("://") == std::string::npos)
            url = catalog.uri() + (url.starts_with('/') ? "" : "/") + url;
        check_url(in, "oauth2-server-uri", std::string_view{url}.substr(0, url.find('?')));
        token_request = {"POST", std::move(url), catalog.headers(), token_form(in)};
        set_header(token_request->headers, "Content-Type", "application/x-www-form-urlencoded");
    }

    std::string token_form(property_reader& in) {
        const std::string_view credential = in.text("credential");
        const std::size_t colon = credential.find(':');
        const bool has_id = colon != std::string_view::npos;
        const std::string_view secret = credential.substr(has_id ? colon + 1 : 0);
        secrets.insert(secrets.end(), {percent_encoded(secret), std::string{secret}});

        std::string form = "grant_type=client_credentials";
        const auto add = [&form](const char* field, std::string_view value) {
            if (!value.empty())
                form.append("&").append(field).append("=") += percent_encoded(value);
        };
        add("client_id", credential.substr(0, has_id ? colon : 0));
        add("client_secret", secret);
        add("scope", without_blanks(in.verbatim("scope").value_or("catalog")));
        add("audience", in.text("audience"));
        add("resource", in.text("resource"));
        return form;
    }
};

} // namespace icemetrics::detail
