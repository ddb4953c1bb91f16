irscope_test(AgreementTest MLIR LINK irscope_catalog irscope_formats)
irscope_test(TextTest MLIR LINK irscope_catalog irscope_formats)
