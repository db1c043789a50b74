// Package saved turns quickly compiled code into a record that a later run can use, and back.
//
// # Method
//
// A record has the code, and the Evidence on which the compiler made it: all that it looked at in the VM. A later run
// looks at the same things. If it sees the same, its compiler could have made that very code, and so it installs it. If
// not, it tries again later, since it may only be too early. Nothing is loaded, linked or initialised for the sake of
// saved code, so a program cannot tell but by its speed.
//
// A class is named by its fingerprint, which covers its bytes and its supertypes' (identity.go). So a record serves any
// loader and any program that has those classes. An object is named by the reads that lead to it from a class.
//
// The machine code has nothing in it that differs between runs: it reads records and keys from a table, as it does
// objects (abi.Word), and its calls of stubs are listed.
//
// # Invariants
//
//   - In the run that saves a record and in one that restores it, each class that it names, and each supertype of one,
//     is the one that its fingerprint stands for. So all those relate to each other alike.
//   - A record has no value of the program's but those in its class files: see front's mayFold.
//   - A record has been checked against damage, and is from this very build. Its format is thus no interface.
//
// Nothing here reaches a safepoint.
package saved
