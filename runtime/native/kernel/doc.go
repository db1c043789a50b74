// Package kernel is the root of the inner loops that the library's natives and intrinsics share. They work on slices,
// know nothing of the VM, allocate nothing and reach no safepoint.
//
// Each has a portable version in Go. Assembly adds only what takes instructions that Go cannot express, and is chosen
// by the processor's features at each call. Tests run both, by way of package kerneltest.
package kernel
