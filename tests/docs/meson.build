metrics_page = executable('metrics_page', 'metrics_page.cpp', dependencies: icemetrics_dep)

test('docs', python,
     args: [files('test_docs.py'), meson.project_source_root(), get_option('otel_prefix'),
            metrics_page],
     suite: 'once', timeout: 300, priority: 10)
