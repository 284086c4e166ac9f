#pragma once

#include "harness/sample_reports.hpp"

#include <icemetrics/prometheus.hpp>

#include <doctest/doctest.h>
#include <prometheus/text_serializer.h>

#include <map>
#include <sstream>
#include <string>

namespace im = icemetrics;

/// Values by the text between the braces.
using samples = std::map<std::string, double>;

/// The samples of one name, as a scrape shows them.
inline samples scrape(const prometheus::Registry& registry, const std::string& name) {
    std::istringstream text{prometheus::TextSerializer{}.Serialize(registry.Collect())};
    samples found;
    for (std::string line; std::getline(text, line);) {
        const std::size_t value = line.rfind(' ');
        if (line.starts_with(name + ' ')) found[""] = std::stod(line.substr(value));
        if (line.starts_with(name + '{'))
            found[line.substr(name.size() + 1, value - name.size() - 2)] =
                std::stod(line.substr(value));
    }
    return found;
}

inline std::string table_label(const std::string& name) {
    return "iceberg_table_name=\"" + name + '"';
}
