// Package vm makes a VM from the runtime's packages, boots the class library, runs main and shuts down. It holds no
// logic of theirs. Its functions run Java code, and so reach safepoints.
package vm
