#pragma once

#include <icemetrics/record/detail/recorder.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/support/concepts.hpp>
#include <icemetrics/support/detail/integers.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace icemetrics {

/// What a manifest lists, or what a file holds.
enum class content : std::uint8_t { data, deletes };

enum class delete_kind : std::uint8_t { position, equality, deletion_vector };

/// The data file of a planned task.
struct planned_file {
    std::int64_t size_in_bytes = 0;
    /// Feeds `result-data-records`.
    std::optional<std::int64_t> record_count{};
    /// Feeds `uncompacted-data-files`, by the engine's own measure.
    std::optional<bool> uncompacted{};
    /// In a changelog or incremental scan: the entry removes the file, which will not be read. It
    /// counts as a file, but adds no bytes and no records.
    bool removed = false;
};

/// A delete file that applies to a planned task.
struct planned_delete {
    std::int64_t size_in_bytes = 0;
    /// Feeds `result-delete-records`.
    std::optional<std::int64_t> record_count{};
    /// A deletion vector's own size, which counts instead of that of the file that holds it.
    std::optional<std::int64_t> content_size_in_bytes{};
};

namespace detail {

/// The events of scans and locals. Each moves the counters that Java moves at that point.
template <class Handle, metrics_context Context>
class scan_events : public recorder<Handle, Context, scan_metric> {
    using metric = scan_metric;

public:
    /// The manifest list has `count` more manifests, whether or not planning gets to them.
    template <integer Integer = int>
    constexpr void manifests_listed(content of, Integer count = 1) const noexcept {
        add_by(of, metric::total_data_manifests, metric::total_delete_manifests, count);
    }

    /// A manifest is opened.
    constexpr void manifest_scanned(content of) const noexcept {
        add_by(of, metric::scanned_data_manifests, metric::scanned_delete_manifests, 1);
    }

    /// A manifest is not opened: its partition summaries exclude the filter, or it has no added
    /// and no existing files. Its files count nowhere.
    constexpr void manifest_skipped(content of) const noexcept {
        add_by(of, metric::skipped_data_manifests, metric::skipped_delete_manifests, 1);
    }

    /// A live entry of an opened manifest fails the partition test or the statistics test.
    constexpr void file_skipped(content of) const noexcept {
        add_by(of, metric::skipped_data_files, metric::skipped_delete_files, 1);
    }

    /// A delete file passes both tests, whether or not it will apply to any data file.
    constexpr void delete_file_indexed(delete_kind kind) const noexcept {
        this->add(metric::indexed_delete_files);
        switch (kind) {
        case delete_kind::position: return this->add(metric::positional_delete_files);
        case delete_kind::equality: return this->add(metric::equality_delete_files);
        case delete_kind::deletion_vector: return this->add(metric::dvs);
        }
    }

    /// A data file passes both tests, and `deletes` apply to it. A delete file counts again for
    /// every data file that it applies to.
    template <range_of<planned_delete> Deletes = std::initializer_list<planned_delete>>
    constexpr void task_planned(const planned_file& file, Deletes&& deletes = {}) const noexcept {
        task_planned(file, deletes, [](const planned_delete& each) { return each; });
    }

    /// The same for the engine's own type of delete file, which `describe` turns into a
    /// `planned_delete`. While the handle is not enabled, `deletes` is not touched.
    template <iterable Deletes, std::invocable<element_of<Deletes>> Describe>
    constexpr void task_planned(const planned_file& file, Deletes&& deletes,
                                Describe describe) const noexcept {
        if (!this->self().enabled()) return;
        const auto read = [&file](std::int64_t amount) { return file.removed ? 0 : amount; };
        this->add(metric::result_data_files);
        this->add(metric::total_file_size_in_bytes, read(file.size_in_bytes));
        if (file.record_count) this->add(metric::result_data_records, read(*file.record_count));
        if (file.uncompacted)
            this->add(metric::uncompacted_data_files, read(*file.uncompacted ? 1 : 0));

        if constexpr (Context::counts) {
            guarded("task_planned", [&] {
                for (const auto& each : deletes) {
                    const planned_delete one = describe(each);
                    this->add(metric::result_delete_files);
                    this->add(metric::total_delete_file_size_in_bytes,
                              read(one.content_size_in_bytes.value_or(one.size_in_bytes)));
                    if (one.record_count)
                        this->add(metric::result_delete_records, read(*one.record_count));
                }
            });
        }
    }

private:
    constexpr void add_by(content of, metric data, metric deletes, integer auto n) const noexcept {
        if (of == content::data)
            this->add(data, n);
        else
            this->add(deletes, n);
    }
};

} // namespace detail
} // namespace icemetrics
