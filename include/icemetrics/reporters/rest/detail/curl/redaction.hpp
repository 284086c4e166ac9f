#pragma once

#include <icemetrics/reporters/rest/detail/curl/credentials.hpp>
#include <icemetrics/reporters/rest/detail/http_text.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/printable.hpp>
#include <icemetrics/support/string_map.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace icemetrics::detail {

/// The length of the word that `text` starts with, if it could be the login as libcurl encodes it.
inline std::size_t encoded_login_at(std::string_view text, const basic_login& login) noexcept {
    std::size_t length = 0;
    while (length < text.size() && is_alphanumeric_or("+/=", text[length])) ++length;
    return length >= (login.user.size() + 1 + login.password.size()) * 4 / 3 ? length : 0;
}

/// A server's words, fit for a warning: short, printable, and with `***` for each secret and for
/// whatever in the request's headers could be a key.
inline std::string redacted(std::string_view words, const credentials& client,
                            const string_map& headers) {
    constexpr std::size_t shortest_key = 6;
    constexpr std::size_t longest_quote = 200;
    std::vector<std::string> secrets = client.secrets;
    for (const auto& [name, value] : headers) {
        const std::string last_word = value.substr(value.rfind(' ') + 1);
        if (in_lower_case(name) == "authorization" ||
            (last_word.size() >= shortest_key && !last_word.starts_with("application/")))
            secrets.push_back(last_word);
    }

    // The text is cut only after the secrets are out, so that no half of one is left.
    std::string kept;
    while (!words.empty() && kept.size() <= longest_quote) {
        std::size_t hidden = client.login ? encoded_login_at(words, *client.login) : 0;
        for (const std::string& secret : secrets)
            if (words.starts_with(secret)) hidden = (std::max)(hidden, secret.size());
        kept += hidden > 0 ? "***" : words.substr(0, 1);
        words.remove_prefix((std::max)(hidden, std::size_t{1}));
    }
    return printable(clipped(kept, longest_quote));
}

} // namespace icemetrics::detail
