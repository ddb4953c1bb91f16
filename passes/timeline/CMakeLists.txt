irscope_library(irscope_timeline MLIR
  SOURCES Diagnostics.cpp DumpReader.cpp Identify.cpp Inputs.cpp Merges.cpp Pipeline.cpp PipelineText.cpp
    PipelineRun.cpp Process.cpp ProcessGroup.cpp Runner.cpp Skips.cpp State.cpp Timeline.cpp Tool.cpp
    UpstreamPass.cpp patterns/Captions.cpp patterns/Follower.cpp patterns/Halfway.cpp
    patterns/Hooks.cpp
    patterns/PatternRecorder.cpp patterns/Steadier.cpp patterns/Tracker.cpp
  LINK irscope_catalog irscope_cost irscope_diff irscope_dump irscope_formats irscope_interp)
