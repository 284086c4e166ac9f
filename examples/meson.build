subdir('plan')
subdir('cxx11')
