#pragma once

#include <type_traits>

namespace icemetrics::detail {

// A variable, not a concept: its first answer stays when the class is defined later. `Asker` only
// puts the question off until there is one.
template <class T, class Asker = T>
inline constexpr bool only_declared = std::is_class_v<T> && !requires { sizeof(T); };

} // namespace icemetrics::detail
