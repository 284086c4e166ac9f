if otel_prefix == ''
  subdir_done()
endif

# One program with the topics of reporters/otel, since the SDK's headers are slow to compile.
otel_topics += files('commit_spans.cpp', 'ingest_spans.cpp', 'operation_spans.cpp',
                     'tracer_switch.cpp')

# Not under ThreadSanitizer, which cannot see the SDK's spin locks in libraries built without it.
test('otel', executable('otel_tests', otel_topics, link_args: otel_libraries,
                        dependencies: [suite_dep, icemetrics_otel_dep, otel_sdk_dep],
                        override_options: as_one_file),
     env: suite_env)

if is_variable('kafka_sink') and not is_disabler(kafka_sink)
  test('otel_kafka_sink', python, args: [files('test_kafka_sink.py'), kafka_sink], timeout: 120)
endif
