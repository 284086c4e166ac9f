#pragma once

#include <librdkafka/rdkafka.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kafka {

template <class T>
using owned = std::unique_ptr<T, void (*)(T*)>;

using message = owned<rd_kafka_message_t>;

/// Views into the message.
std::vector<std::pair<std::string_view, std::string_view>> headers_of(const message& record);

/// One topic on librdkafka's built-in mock cluster, which listens on loopback, with a producer and
/// a consumer of all its partitions. Every member throws on failure.
class mock_topic {
public:
    mock_topic(std::string name, std::int32_t partitions);
    mock_topic(const mock_topic&) = delete;
    mock_topic& operator=(const mock_topic&) = delete;

    /// Returns once the broker has the record. An empty `traceparent` gives no header.
    void produce(std::int32_t partition, std::string_view value, const std::string& traceparent);

    /// Waits for the next record.
    message consume();

private:
    std::string name_;
    owned<rd_kafka_t> producer_;
    owned<rd_kafka_t> consumer_;
};

} // namespace kafka
