#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// The double nearest to a JSON number; infinite if it is too large. Boost's own conversion may
/// be off in the last digit, and libc++ 19 has no `from_chars` for doubles.
inline double exact_double(std::string_view number) {
    const std::size_t exponent_at = (std::min)(number.find_first_of("eE"), number.size());
    long long exponent = 0;
    if (exponent_at < number.size()) {
        constexpr long long beyond_any_text = 1LL << 40;
        const std::string digits{number.substr(exponent_at + 1)};
        exponent = std::clamp(std::strtoll(digits.c_str(), nullptr, 10), -beyond_any_text,
                              beyond_any_text);
    }
    // 1.25 is handed over as 125e-2, because the decimal point that strtod wants is the locale's.
    std::string plain{number.substr(0, exponent_at)};
    if (const std::size_t point = plain.find('.'); point != std::string::npos) {
        plain.erase(point, 1);
        exponent -= static_cast<long long>(plain.size() - point);
    }
    return std::strtod((plain + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

} // namespace icemetrics::detail
