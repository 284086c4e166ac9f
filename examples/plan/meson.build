planner_needs = [icemetrics_rest_dep, common_dep, dependency('avro-c', kwargs: program_library),
                 dependency('libmurmurhash', kwargs: program_library)]
planner = static_library(
    'planner',
    files('scan_request.cpp',
          'manifests/avro_container.cpp', 'manifests/avro_file.cpp', 'manifests/avro_value.cpp',
          'manifests/manifest.cpp', 'manifests/manifest_list.cpp',
          'pruning/bind.cpp', 'pruning/delete_index.cpp', 'pruning/evaluators.cpp',
          'pruning/expression.cpp', 'pruning/literal.cpp',
          'pruning/project.cpp', 'pruning/pruner.cpp', 'pruning/temporal.cpp',
          'support/files.cpp', 'support/parallel.cpp',
          'table/load_table.cpp', 'table/metadata_file.cpp', 'table/projection.cpp',
          'table/schema.cpp', 'table/table.cpp', 'table/transform.cpp', 'table/type.cpp',
          'table/value.cpp'),
    dependencies: planner_needs,
    override_options: ['unity=on', 'unity_size=100'])
planner_dep = declare_dependency(link_with: planner, include_directories: '.',
                                 dependencies: planner_needs)

icemetrics_plan = executable(
    'icemetrics-plan',
    files('console.cpp', 'main.cpp', 'options.cpp'),
    dependencies: planner_dep,
    override_options: ['unity=on', 'unity_size=100'],
    install: true)
