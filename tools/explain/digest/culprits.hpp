#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace explain {

/// Finds the application that causes most of a cost, in constant memory, by Misra and Gries's
/// count. Its share is exact among up to eight applications, and never too high among more.
class culprits {
public:
    struct share {
        std::string app;
        double part; ///< From 0 to 1.
    };

    /// `app` is empty if the report names none.
    void add(std::string_view app, double cost) {
        total_ += cost;
        if (app.empty() || cost <= 0) return;
        if (const auto known = std::ranges::find(apps_, app, &share::app); known != apps_.end()) {
            known->part += cost;
            return;
        }
        apps_.push_back({std::string{app}, cost});
        if (apps_.size() <= most_apps) return;
        const double least = std::ranges::min_element(apps_, {}, &share::part)->part;
        for (share& each : apps_) each.part -= least;
        std::erase_if(apps_, [](const share& each) { return each.part <= 0; });
    }

    /// The one that stands out, if any does.
    [[nodiscard]] std::optional<share> chief() const {
        const auto most = std::ranges::max_element(apps_, {}, &share::part);
        if (most == apps_.end() || most->part < total_ * 2 / 3) return std::nullopt;
        return share{most->app, std::min(most->part / total_, 1.0)};
    }

private:
    static constexpr std::size_t most_apps = 8;

    std::vector<share> apps_; // with costs, not yet shares
    double total_ = 0;
};

} // namespace explain
