plan_library = optional + {'required': get_option('examples').enabled()}
icemetrics_plan = executable(
    'icemetrics-plan',
    files('console.cpp', 'main.cpp', 'options.cpp', 'scan_request.cpp',
          'manifests/avro_container.cpp', 'manifests/avro_file.cpp', 'manifests/avro_value.cpp',
          'manifests/manifest.cpp', 'manifests/manifest_list.cpp',
          'pruning/bind.cpp', 'pruning/delete_index.cpp', 'pruning/evaluators.cpp',
          'pruning/expression.cpp', 'pruning/iso_time.cpp', 'pruning/literal.cpp',
          'pruning/project.cpp', 'pruning/pruner.cpp',
          'support/files.cpp', 'support/parallel.cpp',
          'table/load_table.cpp', 'table/metadata_file.cpp', 'table/projection.cpp',
          'table/schema.cpp', 'table/table.cpp', 'table/transform.cpp', 'table/type.cpp',
          'table/value.cpp'),
    dependencies: [icemetrics_fmt_dep, icemetrics_json_dep,
                   dependency('avro-c', kwargs: plan_library),
                   dependency('zlib', kwargs: plan_library)],
    override_options: ['unity=on', 'unity_size=100'],
    install: true)
