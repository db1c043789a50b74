// Package native is the one table of the methods that Go implements. Each subpackage covers an area of the library.
package native

import (
	"govm/runtime/env"
	"govm/runtime/foreign"
	"govm/runtime/jni"
	"govm/runtime/native/file"
	"govm/runtime/native/invoke"
	"govm/runtime/native/lang"
	"govm/runtime/native/management"
	"govm/runtime/native/misc"
	"govm/runtime/native/process"
	"govm/runtime/native/reflection"
	"govm/runtime/native/socket"
	"govm/runtime/native/strictmath"
	"govm/runtime/native/timezone"
	"govm/runtime/native/zip"
)

// Table returns all natives.
func Table(beans *management.Beans) env.Natives {
	table := make(env.Natives, 256)
	lang.Register(table)
	reflection.Register(table)
	invoke.Register(table)
	misc.Register(table)
	jni.Register(table)
	foreign.Register(table)
	file.Register(table)
	process.Register(table)
	socket.Register(table)
	strictmath.Register(table)
	timezone.Register(table)
	zip.Register(table)
	beans.Register(table)
	followReleases(table)
	return table
}
