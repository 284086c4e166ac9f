#pragma once

#include "manifests/avro_value.hpp"

#include <functional>
#include <string_view>

namespace plan {

/// Calls `visit` with each record of the Avro file in `bytes`. Safe on several threads at once.
void for_each_avro_record(std::string_view bytes, const std::function<void(avro_value)>& visit);

} // namespace plan
