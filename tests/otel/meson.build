if otel_prefix == ''
  test('otel', python, args: ['-c', '''import sys
print("SKIPPED: no OpenTelemetry SDK; give its prefix with -Dotel_prefix")
sys.exit(77)'''])
  subdir_done()
endif

otel_topics = files('commit_spans.cpp', 'gauges.cpp', 'ingest_spans.cpp', 'operation_spans.cpp',
                    'providers.cpp', 'series.cpp', 'tracer_switch.cpp')
otel_libraries = []
# The SDK's own Prometheus exporter brings its own, newer prometheus-cpp.
if import('fs').is_dir(otel_prefix / 'include/opentelemetry/exporters/prometheus')
  otel_topics += files('same_as_prometheus.cpp')
  otel_libraries += ['-lopentelemetry_exporter_prometheus', '-lprometheus-cpp-core']
endif

# Not under ThreadSanitizer, which cannot see the SDK's spin locks in libraries built without it.
test('otel', executable('otel_tests', otel_topics, link_args: otel_libraries,
                        dependencies: [suite_dep, icemetrics_otel_dep, otel_sdk_dep],
                        override_options: as_one_file),
     env: suite_env)

test('otel_api_only', python,
     args: [files('test_api_only.py'), meson.project_source_root() / headers, otel_prefix],
     suite: 'once', timeout: 300)

if is_variable('kafka_sink') and not is_disabler(kafka_sink)
  test('otel_kafka_sink', python, args: [files('test_kafka_sink.py'), kafka_sink], timeout: 120)
endif
