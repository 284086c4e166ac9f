if otel_prefix == ''
  test('otel', python, args: ['-c', '''import sys
print("SKIPPED: no OpenTelemetry SDK; give its prefix with -Dotel_prefix")
sys.exit(77)'''])
  subdir_done()
endif

otel_topics = files('cardinality.cpp', 'gauges.cpp', 'providers.cpp', 'series.cpp')
otel_libraries = []
# The SDK's own Prometheus exporter brings its own, newer prometheus-cpp.
if import('fs').is_dir(otel_prefix / 'include/opentelemetry/exporters/prometheus')
  otel_topics += files('same_as_prometheus.cpp')
  otel_libraries += ['-lopentelemetry_exporter_prometheus', '-lprometheus-cpp-core']
endif

test('otel_versions', python,
     args: [files('test_versions.py'), meson.project_source_root()],
     suite: 'matrix', timeout: 300)

test('otel_api_only', python,
     args: [files('test_api_only.py'), meson.project_source_root() / headers, otel_prefix],
     suite: 'matrix', timeout: 300)
