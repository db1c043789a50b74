package env

import (
	"govm/runtime/class"
	"govm/runtime/thread"
)

// Loader is package loader, as this package calls up to it.
type Loader interface {
	// BootClass loads a class of the boot loader, or throws NoClassDefFoundError.
	BootClass(t *Thread, name string) *class.Class
	Initialize(t *Thread, c *class.Class)
	ArrayOf(t *Thread, element *class.Class) *class.Class
}

// Engine is package exec, as this package calls up to it.
type Engine interface {
	// Execute runs the top frame until control comes back to entry, and reports whether an exception brought it.
	Execute(t *Thread, entry thread.Frame) (threw bool)
}

// Class returns a class of the boot loader, by its internal name, without initialising it.
func (t *Thread) Class(name string) *class.Class { return t.VM.Loader.BootClass(t, name) }

// Initialize returns once c is initialised, or is being initialised by t.
func (t *Thread) Initialize(c *class.Class) {
	if !c.IsInitialized() {
		t.VM.Loader.Initialize(t, c)
	}
}

// ArrayOf returns the class of arrays of element.
func (t *Thread) ArrayOf(element *class.Class) *class.Class {
	if array := element.Array.Load(); array != nil {
		return array
	}
	return t.VM.Loader.ArrayOf(t, element)
}
