#pragma once

#include <icemetrics/reporters/otel/provider_pointer.hpp>
#include <icemetrics/support/version.hpp>

#include <opentelemetry/common/attribute_value.h>
#include <opentelemetry/common/key_value_iterable.h>
#include <opentelemetry/nostd/shared_ptr.h>
#include <opentelemetry/nostd/string_view.h>
#include <opentelemetry/version.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#if OPENTELEMETRY_VERSION_MAJOR * 1000 + OPENTELEMETRY_VERSION_MINOR < 1013
#error "icemetrics/otel.hpp needs the API of opentelemetry-cpp 1.13 or later"
#endif

// Between the standard library's types and those of the OpenTelemetry API.
namespace icemetrics::detail {

namespace otel = ::opentelemetry;

template <class T>
using otel_ptr = otel::nostd::shared_ptr<T>;

template <class Provider, provider_pointer<Provider> Pointer>
otel_ptr<Provider> shared(Pointer provider) {
    // A unique_ptr to the SDK's class, as its factories give, would otherwise be ambiguous.
    if constexpr (std::convertible_to<Pointer, std::shared_ptr<Provider>>)
        return std::shared_ptr<Provider>{std::move(provider)};
    else
        return otel_ptr<Provider>{std::move(provider)};
}

inline otel::nostd::string_view otel_text(std::string_view text) noexcept {
    return {text.empty() ? "" : text.data(), text.size()};
}

/// The instrumentation scope of every series and span.
inline constexpr const char* scope_name = "icemetrics";

inline std::string scope_version() {
    return std::to_string(ICEMETRICS_VERSION_MAJOR) + '.' +
           std::to_string(ICEMETRICS_VERSION_MINOR) + '.' +
           std::to_string(ICEMETRICS_VERSION_PATCH);
}

/// Up to `Capacity` attributes, without an allocation. Keys and texts are borrowed.
template <std::size_t Capacity>
class attribute_list final : public otel::common::KeyValueIterable {
public:
    void add(std::string_view key, const otel::common::AttributeValue& value) noexcept {
        entries_[size_++] = {otel_text(key), value};
    }

    void add_text(std::string_view key, std::string_view text) noexcept {
        add(key, otel_text(text));
    }

    bool ForEachKeyValue(
        otel::nostd::function_ref<bool(otel::nostd::string_view, otel::common::AttributeValue)>
            visit) const noexcept override {
        for (std::size_t i = 0; i < size_; ++i)
            if (!visit(entries_[i].first, entries_[i].second)) return false;
        return true;
    }

    [[nodiscard]] std::size_t size() const noexcept override { return size_; }

private:
    std::array<std::pair<otel::nostd::string_view, otel::common::AttributeValue>, Capacity>
        entries_{};
    std::size_t size_ = 0;
};

} // namespace icemetrics::detail
