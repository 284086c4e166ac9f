#include "curl_client.hpp"

#include <curl/curl.h>

#include <cstddef>
#include <memory>
#include <string>

namespace iceberg {

std::string curl_client::capture(const icemetrics::table_identifier&) const {
    duckdb::Value token;
    connection->TryGetCurrentSetting(token_setting, token);
    return token.IsNull() ? "" : token.ToString();
}

icemetrics::http_response curl_client::send(const icemetrics::http_request& request,
                                            const std::string& token) {
    if (token.find_first_of("\r\n") != std::string::npos)
        return {.failure = icemetrics::http_failure::interrupted,
                .failure_text = "the token has a line break"};

    const std::unique_ptr<CURL, void (*)(CURL*)> curl{curl_easy_init(), curl_easy_cleanup};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};
    for (const auto& [name, value] : request.headers)
        headers.reset(curl_slist_append(headers.release(), (name + ": ").append(value).c_str()));

    icemetrics::http_response response;
    const curl_write_callback keep_start = [](char* text, std::size_t, std::size_t size, void* to) {
        auto& body = *static_cast<std::string*>(to);
        if (body.size() < 4096) body.append(text, size);
        return size;
    };
    curl_easy_setopt(curl.get(), CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
    if (!token.empty()) {
        curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, token.c_str());
    }
    curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, request.body.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
    curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, keep_start);
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &response.body);

    if (const CURLcode failed = curl_easy_perform(curl.get())) {
        const bool never_sent =
            failed == CURLE_COULDNT_RESOLVE_HOST || failed == CURLE_COULDNT_CONNECT;
        return {.failure = never_sent ? icemetrics::http_failure::unreachable
                                      : icemetrics::http_failure::interrupted,
                .failure_text = curl_easy_strerror(failed)};
    }
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    return response;
}

} // namespace iceberg
