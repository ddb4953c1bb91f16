foreach(test FormTest ScalesTest)
  irscope_test(${test} QT LINK irscope_test_user)
  add_dependencies(${test} irscope-engine)
endforeach()
