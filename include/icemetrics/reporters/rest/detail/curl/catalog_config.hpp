#pragma once

#include <icemetrics/reporters/registry/detail/reporter_choice.hpp>
#include <icemetrics/reporters/rest/detail/catalog_route.hpp>
#include <icemetrics/reporters/rest/detail/curl/reply.hpp>
#include <icemetrics/reporters/rest/detail/http_text.hpp>
#include <icemetrics/reporters/rest/http.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/support/string_map.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace icemetrics::detail {

inline http_request config_request(const catalog_route& client, std::string_view warehouse) {
    const std::string query = warehouse.empty() ? "" : "?warehouse=" + percent_encoded(warehouse);
    return {"GET", client.uri() + "/v1/config" + query, client.headers()};
}

/// What `/v1/config` decides. The server has a say in the route, and may decline reports; it has
/// none in credentials, TLS, the proxy or the limits.
struct catalog_config {
    catalog_route route;
    const char* declined_because = nullptr;
};

/// A catalog that lists no endpoints has the usual ones, which include this.
inline bool offers_metrics(const boost::json::value* endpoints) {
    if (!endpoints || !endpoints->is_array() || endpoints->get_array().empty()) return true;
    const boost::json::array& listed = endpoints->get_array();
    return std::any_of(listed.begin(), listed.end(), [](const boost::json::value& endpoint) {
        return reply_text(&endpoint) ==
               "POST /v1/{prefix}/namespaces/{namespace}/tables/{table}/metrics";
    });
}

/// The server's `defaults`, then the client's properties, then the server's `overrides`.
inline result<catalog_config> read_config(std::string_view body, const string_map& client,
                                          bool needs_tls) {
    const boost::json::value reply = reply_in(body);
    if (!reply.is_object()) return error{{}, "the answer is not a JSON object"};
    const string_map overrides = reply_properties(reply_member(&reply, "overrides"));
    const string_map merged =
        overlaid(overlaid(reply_properties(reply_member(&reply, "defaults")), client), overrides);

    property_reader in{merged};
    catalog_config config{catalog_route{in}};
    if (needs_tls && !config.route.uses_tls())
        in.refuse("uri", "the catalog moves it from https to http");
    if (in.failure()) return *in.failure();

    property_reader overridden{overrides};
    if (!rest_switch(overridden).value_or(true))
        config.declined_because = "the catalog has switched metrics reports off";
    if (!offers_metrics(reply_member(&reply, "endpoints")))
        config.declined_because = "the catalog has no endpoint for metrics reports";
    return config;
}

} // namespace icemetrics::detail
