<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-irscope-workspace">
    <comment>irscope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="irscope"/>
    <glob pattern="*.irscope"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TFLite model</comment>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
    <glob pattern="*.tflite"/>
  </mime-type>
  <mime-type type="text/x-mlir">
    <comment>MLIR text</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="application/x-mlir-bytecode">
    <comment>MLIR bytecode</comment>
    <magic><match type="string" offset="0" value="ML\xefR"/></magic>
    <glob pattern="*.mlirbc"/>
  </mime-type>
</mime-info>
