// Package native is the one table of the methods that Go implements. Each subpackage covers an area of the library.
package native

import (
	"govm/runtime/native/invoke"
	"govm/runtime/native/lang"
	"govm/runtime/native/misc"
	"govm/runtime/native/reflection"
	"govm/runtime/vm"
)

// Table returns all natives.
func Table() vm.Natives {
	table := make(vm.Natives, 256)
	lang.Register(table)
	reflection.Register(table)
	invoke.Register(table)
	misc.Register(table)
	return table
}
