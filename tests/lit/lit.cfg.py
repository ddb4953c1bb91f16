"""Pass tests (.mlir) and command-line tests (.test)."""

import os

import lit.formats

config.name = "irscope"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([*config.tool_dirs, os.environ["PATH"]])
config.substitutions += [("%{project}", config.project_root), ("%{shared}", config.shared)]
config.substitutions.append(("%{plugin}", os.path.join(config.tool_dirs[0], "libDemoPlugin.so")))
if config.mlir_version >= 22:
    config.available_features.add("mlir-22")
if os.path.isdir(os.path.join(config.shared, "corpus")):
    config.available_features.add("corpus")
if os.path.exists("/usr/share/i18n/locales/de_DE"):
    config.available_features.add("locale-sources")
