cxx11_functions = static_library('cxx11_functions', 'icemetrics.cpp', dependencies: icemetrics_dep)
cxx11_engine = executable('cxx11-engine', 'engine.cpp', link_with: cxx11_functions,
                          dependencies: icemetrics_dep, override_options: 'cpp_std=c++11')
