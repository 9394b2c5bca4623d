appId: app.credence.workbench
productName: Credence
artifactName: credence-${version}-${os}-${arch}.${ext}
icon: resources/icon.svg
directories:
  output: release
# node-llama-cpp must keep its files as they are, outside any archive, and worker threads load the other native modules.
asar: false
# All of them are prebuilt for Node-API, which Electron shares with Node.
npmRebuild: false
files:
  - out
  - resources
  - "!node_modules/node-llama-cpp/llama/gitRelease.bundle"
  # Electron brings its own Node.
  - "!node_modules/node"
mac:
  target: dmg
  category: public.app-category.productivity
  # Signed ad hoc, which Apple silicon needs to start it at all. Set your own identity to distribute it.
  identity: "-"
  hardenedRuntime: false
  files: [out, resources, "!node_modules/onnxruntime-node/bin/*/{linux,win32}"]
win:
  target: nsis
  files: [out, resources, "!node_modules/onnxruntime-node/bin/*/{linux,darwin}"]
linux:
  target: AppImage
  category: Science
  executableName: credence
  files: [out, resources, "!node_modules/onnxruntime-node/bin/*/{darwin,win32}"]
