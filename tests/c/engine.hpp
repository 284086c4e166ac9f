#pragma once

#include <icemetrics/icemetrics.h>

#include <doctest/doctest.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

using strings = std::vector<std::string>;

inline constexpr auto str = icemetrics_str;

template <class Handle>
using owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// A host of the C functions, which keeps all that it is called back with.
struct engine {
    engine() {
        icemetrics_set_error_handler(keep<&engine::errors>, this);
        REQUIRE(open());
    }

    ~engine() { icemetrics_set_error_handler(nullptr, nullptr); }

    /// Replaces the context and the table.
    bool open(icemetrics_options options = {}) {
        options.struct_size = sizeof options;
        options.user_data = this;
        options.on_log = keep<&engine::logged>;
        options.on_report = [](void* self, const char* json, size_t size,
                               icemetrics_report* report) {
            keep<&engine::reports>(self, json, size);
            const std::string text = icemetrics_report_explain(report, nullptr);
            keep<&engine::explained>(self, text.c_str(), text.size());
        };
        context.reset(icemetrics_context_open(&options, &error));
        const icemetrics_text level{"sales and more", 5};
        table.reset(
            icemetrics_table_open(context.get(), str("prod"), &level, 1, str("orders"), nullptr));
        return context != nullptr;
    }

    [[nodiscard]] owned<icemetrics_scan> start_scan() const {
        return {icemetrics_scan_start(table.get()), icemetrics_scan_free};
    }

    owned<icemetrics_metric> declare(const char* name, int unit) {
        return {icemetrics_metric_declare(context.get(), str(name), unit, &error),
                icemetrics_metric_free};
    }

    /// Whether the latest report has that text.
    [[nodiscard]] bool reported(const std::string& part) const {
        REQUIRE(!reports.empty());
        CAPTURE(reports.back());
        return reports.back().find(part) != std::string::npos;
    }

    [[nodiscard]] std::string cause() const { return error.message; }

    template <strings engine::* List>
    static void keep(void* user_data, const char* line, size_t size) {
        auto& self = *static_cast<engine*>(user_data);
        const std::lock_guard lock{self.mutex};
        CHECK(line[size] == '\0');
        (self.*List).emplace_back(line, size);
    }

    std::mutex mutex;
    strings reports, explained, logged, errors;
    icemetrics_error error{};
    owned<icemetrics_context> context{nullptr, icemetrics_context_free};
    owned<icemetrics_table> table{nullptr, icemetrics_table_free};
};

inline constexpr icemetrics_scan_info any_scan{.struct_size = sizeof(icemetrics_scan_info)};

inline std::int64_t so_far(const icemetrics_scan* scan, const char* name) {
    const icemetrics_text text = str(name);
    std::int64_t value = 0;
    icemetrics_scan_so_far(scan, &text, &value, 1);
    return value;
}

inline icemetrics_filter* predicate(int op, const std::vector<icemetrics_literal>& values = {},
                                    icemetrics_error* error = nullptr) {
    return icemetrics_filter_predicate(op, str("a"), {}, values.data(), values.size(), error);
}
