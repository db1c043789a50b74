// Package testbuild has what every test that builds govmd passes to the build.
package testbuild

// StrictCompiler is the linker's flag for a govmd that dies of a panic in its compiler. A user's goes on interpreting.
const StrictCompiler = "-X=govm/runtime/jit.panics=fatal-in-tests"

// Tags are the Makefile's. With others, much of the program would be compiled again.
const Tags = "urfave_cli_no_docs,grpcnotrace"
