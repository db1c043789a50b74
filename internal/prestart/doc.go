// Package prestart runs before Go's runtime starts, in every program that imports it.
//
// It hides the variables that would steer the runtime and its libraries. They are meant for other programs, and can
// make this one die before main, hang or compute wrongly. It also notes which signals the parent left ignored, which
// the runtime is about to overwrite. A build with cgo has no such hook, and does neither.
package prestart
