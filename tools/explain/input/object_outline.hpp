#pragma once

#include <icemetrics/json.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace explain {

/// Which of a report's telling keys an object has as members of its own.
class report_keys {
public:
    void add(std::string_view key) noexcept;

    [[nodiscard]] bool has_type() const noexcept;
    [[nodiscard]] bool is_report() const noexcept;

    /// Reads the object that has these keys. Without `report-type`, they tell the type.
    [[nodiscard]] icemetrics::result<icemetrics::parsed_report> read(std::string_view json) const;

private:
    unsigned seen_ = 0;
};

/// A report within a JSON object: another object, or a string that holds one of either form.
struct inner_report {
    std::size_t begin = 0;
    std::optional<std::size_t> end{};  ///< Empty if it is cut short.
    std::optional<report_keys> keys{}; ///< Empty for a string.
};

struct object_outline {
    report_keys keys{};
    std::optional<std::size_t> end{};    ///< By its braces alone.
    std::optional<inner_report> first{}; ///< The outermost of those that begin first.
    bool has_more = false;               ///< Others follow it.
};

/// Whether an object begins with `report-type`, as nearly every report does.
bool begins_with_its_type(std::string_view object) noexcept;

/// One pass over the braces, quotes and keys of the object that begins the text, which may be cut
/// short or invalid.
object_outline outline_of(std::string_view object);

} // namespace explain
