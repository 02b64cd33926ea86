packages:
  - packages/*
  - apps/*
  - tooling/*

# No dependency needs a native build step.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - protobufjs
  - ssh2
