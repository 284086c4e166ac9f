subdir('plan')
subdir('cxx11')
subdir('metrics_server')
subdir('kafka_sink')
