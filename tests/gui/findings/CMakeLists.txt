irscope_test(FindingsTest QT LINK irscope_ui_findings)
add_dependencies(FindingsTest irscope-engine)
