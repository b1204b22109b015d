"""A SPIR-V module as LLVM IR. `docs/llvm.md` gives the contract of the result."""
