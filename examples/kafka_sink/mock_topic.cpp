#include "mock_topic.hpp"

#include <librdkafka/rdkafka_mock.h>

#include <array>
#include <initializer_list>
#include <stdexcept>

namespace kafka {
namespace {

constexpr int timeout_ms = 20'000;

void check(rd_kafka_resp_err_t outcome) {
    if (outcome != RD_KAFKA_RESP_ERR_NO_ERROR) throw std::runtime_error{rd_kafka_err2str(outcome)};
}

owned<rd_kafka_t> make_client(rd_kafka_type_t type,
                              std::initializer_list<std::pair<const char*, const char*>> settings) {
    std::array<char, 512> cause{};
    owned<rd_kafka_conf_t> conf{rd_kafka_conf_new(), rd_kafka_conf_destroy};
    for (const auto& [key, value] : settings)
        if (rd_kafka_conf_set(conf.get(), key, value, cause.data(), cause.size()) !=
            RD_KAFKA_CONF_OK)
            throw std::runtime_error{cause.data()};
    // A client takes its configuration over only if it starts, so it gets a copy.
    rd_kafka_conf_t* const copy = rd_kafka_conf_dup(conf.get());
    if (rd_kafka_t* client = rd_kafka_new(type, copy, cause.data(), cause.size()))
        return {client, rd_kafka_destroy};
    rd_kafka_conf_destroy(copy);
    throw std::runtime_error{cause.data()};
}

} // namespace

std::vector<std::pair<std::string_view, std::string_view>> headers_of(const message& record) {
    std::vector<std::pair<std::string_view, std::string_view>> all;
    rd_kafka_headers_t* headers = nullptr;
    if (rd_kafka_message_headers(record.get(), &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return all;
    for (std::size_t i = 0; i < rd_kafka_header_cnt(headers); ++i) {
        const char* key = nullptr;
        const void* value = nullptr;
        std::size_t size = 0;
        check(rd_kafka_header_get_all(headers, i, &key, &value, &size));
        all.emplace_back(key, std::string_view{static_cast<const char*>(value), size});
    }
    return all;
}

mock_topic::mock_topic(std::string name, std::int32_t partitions)
    : name_(std::move(name)),
      producer_(
          make_client(RD_KAFKA_PRODUCER, {{"test.mock.num.brokers", "1"}, {"log_level", "4"}})),
      consumer_(nullptr, rd_kafka_destroy) {
    rd_kafka_mock_cluster_t* const cluster = rd_kafka_handle_mock_cluster(producer_.get());
    check(rd_kafka_mock_topic_create(cluster, name_.c_str(), partitions, 1));
    consumer_ = make_client(RD_KAFKA_CONSUMER,
                            {{"bootstrap.servers", rd_kafka_mock_cluster_bootstraps(cluster)},
                             {"group.id", "example-sink"},
                             {"enable.auto.commit", "false"},
                             {"fetch.wait.max.ms", "10"}});

    const owned<rd_kafka_topic_partition_list_t> all{rd_kafka_topic_partition_list_new(partitions),
                                                     rd_kafka_topic_partition_list_destroy};
    for (std::int32_t partition = 0; partition < partitions; ++partition)
        rd_kafka_topic_partition_list_add(all.get(), name_.c_str(), partition)->offset = 0;
    check(rd_kafka_assign(consumer_.get(), all.get()));
}

void mock_topic::produce(std::int32_t partition, std::string_view value,
                         const std::string& traceparent) {
    std::vector<rd_kafka_vu_t> parts{
        {RD_KAFKA_VTYPE_TOPIC, {.cstr = name_.c_str()}},
        {RD_KAFKA_VTYPE_PARTITION, {.i32 = partition}},
        {RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY}},
        {RD_KAFKA_VTYPE_VALUE, {.mem = {const_cast<char*>(value.data()), value.size()}}}};
    if (!traceparent.empty())
        parts.push_back({RD_KAFKA_VTYPE_HEADER,
                         {.header = {"traceparent", traceparent.data(), std::ssize(traceparent)}}});
    const owned<rd_kafka_error_t> failure{
        rd_kafka_produceva(producer_.get(), parts.data(), parts.size()), rd_kafka_error_destroy};
    if (failure) throw std::runtime_error{rd_kafka_error_string(failure.get())};
    check(rd_kafka_flush(producer_.get(), timeout_ms));
}

message mock_topic::consume() {
    message record{rd_kafka_consumer_poll(consumer_.get(), timeout_ms), rd_kafka_message_destroy};
    check(record ? record->err : RD_KAFKA_RESP_ERR__TIMED_OUT);
    return record;
}

} // namespace kafka
