#pragma once

#include <icemetrics/delivery.hpp>

namespace iceberg {

/// Stands for the HTTP client with which an engine already talks to its catalog.
struct curl_client {
    static icemetrics::http_response send(const icemetrics::http_request& request);
};

} // namespace iceberg
