<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>invalid.irscope.irscope</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>irscope</name>
  <summary>Time-travel debugger for ML compilers</summary>
  <description>
    <p>
      Opens a TFLite model, a TensorFlow model, MLIR or a compiler's IR dump, and draws its op graph.
      You step through fusion and quantization passes one rewrite at a time, in either direction.
      It says why an op was not fused, where accuracy was lost, and which pass broke a model.
    </p>
  </description>
  <launchable type="desktop-id">irscope.desktop</launchable>
  <provides>
    <binary>irscope</binary>
    <binary>irscope-opt</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
