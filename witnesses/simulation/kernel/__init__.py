"""The Euler kernel, compiled through LLVM."""
