#pragma once

#include <concepts>
#include <type_traits>

namespace icemetrics {

/// Any smart pointer to one of OpenTelemetry's providers: the API's pointer or a standard one, to
/// the interface or to the SDK's class.
template <class Pointer, class Provider>
concept provider_pointer = std::is_class_v<Pointer> && requires(Pointer held) {
    { held.get() } -> std::convertible_to<Provider*>;
};

} // namespace icemetrics
