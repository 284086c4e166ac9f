benchmark_dep = declare_dependency(
    dependencies: [icemetrics_dep, dependency('benchmark', include_type: 'system')],
    include_directories: '../tests',
    link_with: static_library('benchmark_main', 'main.cpp'))

folly_prefix = get_option('folly_prefix')
folly_dep = []
if folly_prefix != ''
  folly_dep = declare_dependency(
      link_whole: static_library(
          'folly_peer', 'folly.cpp', dependencies: benchmark_dep,
          cpp_args: ['-isystem' + folly_prefix / 'include', '-DGLOG_USE_GLOG_EXPORT']),
      # -L also selects the prefix's own libstdc++, which folly needs.
      link_args: ['-L' + folly_prefix / 'lib', '-Wl,-rpath,' + folly_prefix / 'lib', '-lfolly',
                  '-lglog', '-lfmt'])
endif

# benchmarks/measure.py runs every program whose name ends in _benchmarks.
executable('counting_benchmarks', 'add.cpp', 'scan.cpp', 'task.cpp',
           link_with: shared_library('add_in_shared_library', 'shared_library.cpp',
                                     dependencies: benchmark_dep),
           dependencies: [benchmark_dep, dependency('tbb'), prometheus_dep, folly_dep])
executable('c_benchmarks', 'c_events.cpp', dependencies: [benchmark_dep, icemetrics_c_dep])
executable('memory_benchmarks', 'memory.cpp', '../tests/harness/allocations.cpp',
           dependencies: benchmark_dep)
executable('wire_benchmarks', 'wire.cpp',
           dependencies: [benchmark_dep, icemetrics_json_dep,
                          dependency('simdjson', required: false, include_type: 'system')])
executable('usual_report', 'usual_report.cpp', dependencies: benchmark_dep)
executable('bare_server', 'bare_server.cpp', http_server_source,
           dependencies: [icemetrics_dep, common_dep, microhttpd_dep])
executable('delivery_benchmarks', 'delivery.cpp',
           dependencies: [benchmark_dep, icemetrics_rest_dep,
                          dependency('cpp-httplib', include_type: 'system')])

# Two programs, since the SDK's prefix may hold another prometheus-cpp.
executable('prometheus_benchmarks', 'export_prometheus.cpp',
           dependencies: [benchmark_dep, icemetrics_prometheus_dep])
executable('otel_benchmarks', 'export_otel.cpp', 'export_traces.cpp',
           dependencies: [benchmark_dep, icemetrics_otel_dep, otel_sdk_dep],
           override_options: 'unity=on')
