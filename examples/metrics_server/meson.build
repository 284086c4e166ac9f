metrics_server = executable(
    'metrics-server', 'main.cpp', 'workload.cpp',
    dependencies: [planner_dep, icemetrics_prometheus_dep,
                   dependency('prometheus-cpp-pull', kwargs: optional)],
    override_options: 'unity=on')
