subdir('plan')
subdir('cxx11')
subdir('explain')
