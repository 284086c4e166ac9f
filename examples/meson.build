subdir('plan')
subdir('duckdb')
subdir('cxx11')
subdir('kafka_sink')
