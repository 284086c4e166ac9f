kafka_sink = executable(
    'kafka-sink', 'main.cpp', 'mock_topic.cpp',
    dependencies: [icemetrics_otel_dep, otel_sdk_dep, dependency('rdkafka', kwargs: optional)],
    link_args: '-lopentelemetry_exporter_ostream_span',
    override_options: 'unity=on')
