// Package redefine replaces the code of loaded classes, for agents and debuggers.
//
// A redefinition cannot change a class's shape, so the class, its fields, its methods and all of their records stay.
// Whatever names them stays good: linked instructions, virtual tables, method handles, reflection and JNI's ids. What
// changes is the class file, with which come a new class.Pool and a new body for each method.
//
//  1. Each file passes through the agents, and is parsed, compared with the class (shape.go) and verified. Nothing has
//     changed yet, so any failure just returns.
//  2. One pause translates the bodies, which can still fail, and then switches all of the classes (switch.go).
//  3. The same pause finds the older versions in which no frame runs any more, and they are freed (sweep.go).
//
// Invariants:
//   - A body's constants are resolved in the pool of the file that it was translated from.
//   - A class's first version is never freed. Its pool is the one that the library reads annotations against.
//   - The members of every version are in the order of the first.
package redefine
