#include "samples.hpp"

TEST_CASE("pruning efficiency is the share that was skipped") {
    const auto cost = im::cost_of(scan_with({{scanned_data_manifests, 200},
                                             {skipped_data_manifests, 800},
                                             {result_data_files, 30},
                                             {skipped_data_files, 0},
                                             {total_file_size_in_bytes, 45},
                                             {result_delete_files, 15}})
                                      .metrics);
    CHECK(cost.data_manifests.efficiency() == 0.8);
    CHECK(cost.data_files.efficiency() == 0.0);
    CHECK(cost.mean_file_size == 1.5);
    CHECK(cost.delete_files_per_data_file == 0.5);
}

TEST_CASE("a figure is undefined, not zero, where the report cannot show it") {
    const im::scan_report empty = scan_with({{scanned_data_manifests, 0},
                                             {skipped_data_manifests, 0},
                                             {result_data_files, 0},
                                             {skipped_data_files, 0},
                                             {total_file_size_in_bytes, 0},
                                             {result_delete_files, 0}});
    const im::scan_report partial =
        scan_with({{scanned_data_manifests, 5}, {result_data_files, 5}});
    const im::scan_report negative = scan_with({{scanned_data_manifests, 5},
                                                {skipped_data_manifests, -1},
                                                {result_data_files, -2},
                                                {total_file_size_in_bytes, -8}});
    for (const im::scan_report& report : {empty, partial, negative}) {
        const im::scan_cost cost = im::cost_of(report.metrics);
        CHECK(!cost.data_manifests.efficiency());
        CHECK(!cost.data_files.efficiency());
        CHECK(!cost.mean_file_size);
        CHECK(!cost.delete_files_per_data_file);
    }
}

TEST_CASE("the total stands in for a missing count of manifests") {
    const auto manifests = [](im::scan_metric known, std::int64_t count) {
        return im::cost_of(scan_with({{total_data_manifests, 10}, {known, count}}).metrics)
            .data_manifests;
    };
    CHECK(manifests(scanned_data_manifests, 4) == im::pruning{4, 6});
    CHECK(manifests(skipped_data_manifests, 4) == im::pruning{6, 4});
    CHECK(manifests(skipped_data_manifests, 11) == im::pruning{});
}
